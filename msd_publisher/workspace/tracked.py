"""Whether git tracks a `state.json`, or has stashed it."""

import shlex
from pathlib import Path

from msd_publisher.errors import Error
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import SNAPSHOT


def is_tracked(context: Context, path: Path) -> bool | None:
    """Remembered until the index changes. None when git gives no answer and none is remembered."""
    repository, facts = context.project.repository, context.memory.facts
    if repository is None:
        return False
    index = list(context.git.index_stamp or ())
    if facts.index_stamp != index and (answer := context.git.tracked_snapshots()) is not None:
        facts.index_stamp, facts.tracked = index, sorted(answer)
    return None if facts.tracked is None else repository.relative(path) in facts.tracked


def assume_untracked(context: Context) -> None:
    """We create the file ourselves while git is silent. Git is asked again next time."""
    facts = context.memory.facts
    facts.index_stamp, facts.tracked = None, []


def tracked_snapshots(context: Context) -> list[Path]:
    snapshots = (root / SNAPSHOT for root in context.project.roots())
    return [path for path in snapshots if is_tracked(context, path)]


def is_in_a_stash(context: Context, path: Path) -> bool | None:
    """Whether a stash has taken the missing file along. None when git gives no answer.

    Work trees share their stashes. One that was made before this work tree cannot hold a file from here.
    """
    repository = context.project.repository
    if repository is None or not repository.may_have_stashes():
        return False
    # A stash takes them all along, so one git call answers for them all.
    missing = context.missing_snapshots if path in context.missing_snapshots else [path]
    since = None if context.memory.has_published(path) else repository.linked_at()
    return context.git.has_stashed_any(missing, since=since)


def hold_notice(path: Path) -> Error:
    return Error(
        f"git tracks {path}, so the background refreshes it only once something else has modified it.",
        f"To keep it always fresh: git -C {shlex.quote(str(path.parent))} rm --cached {path.name}",
    )
