"""Git's view of a snapshot, and when the background may touch one.

A derived file that git tracks cannot be fresh and harmless at once: rewriting it breaks rebases,
pulls and switches. So the background never dirties a clean plan.
"""

import os
import shlex
import time

from msd_publisher.errors import Error
from msd_publisher.snapshot.build import Built, Context
from msd_publisher.system import files, processes
from msd_publisher.system.paths import is_inside
from msd_publisher.workspace import git
from msd_publisher.workspace.project import SNAPSHOT

# A pager or an editor keeps git alive for as long as a person looks at it, so old ones do not count.
_GIT_AGE = 10.0
_RUNNER_AGE = 1800.0


def is_tracked(context: Context, path: str) -> bool | None:
    """Remembered until the index changes. None when git gives no answer and none is remembered."""
    repository, facts = context.git.repository, context.memory.facts
    if repository is None:
        return False
    index = _index(repository)
    if facts.get("index") != index and (answer := context.git.tracked_snapshots()) is not None:
        facts.update(index=index, tracked=sorted(answer))
    tracked = facts.get("tracked")
    return repository.relative(path) in tracked if isinstance(tracked, list) else None


def index_is_changing(context: Context, repository: git.Repository) -> bool:
    """A checkout writes its files before its index, so an untracked snapshot may just be turning into a tracked one."""
    if os.path.exists(os.path.join(repository.folder, "index.lock")) and git_at_work(repository):
        return True
    return not context.git.problem and context.memory.facts.get("index") != _index(repository)


def _index(repository: git.Repository) -> list[int]:
    return list(files.stamp(os.path.join(repository.folder, "index")) or ())


def assume_untracked(context: Context) -> None:
    """We created the file ourselves while git was silent. Git is asked again next time."""
    context.memory.facts.update(index=None, tracked=[])


def runner_at_work(repository: git.Repository) -> bool:
    """pre-commit and prek stash unstaged edits while they run, so the plan on disk is not the user's."""
    return any(map(_is_runner, processes.commands_in(repository.top, ("pre-commit", "prek", "python"), _RUNNER_AGE)))


def _is_runner(words: list[str]) -> bool:
    """`prek`, `python -mpre_commit` or `python …/bin/pre-commit`; not a plain hook named pre-commit."""
    program = os.path.basename(words[0]).lower()
    names = (os.path.basename(word).removeprefix("-m") for word in words[1:4] if "hooks" not in word.split(os.sep)[-2:])
    return program.startswith(("prek", "pre-commit")) or (
        program.startswith("python") and not {"pre_commit", "pre-commit"}.isdisjoint(names)
    )


def git_at_work(repository: git.Repository) -> bool:
    commands = processes.commands_in(repository.top, ("git",), _GIT_AGE)
    return any(os.path.basename(words[0]).removesuffix(".exe") == "git" for words in commands)


def recently_used(repository: git.Repository) -> bool:
    stamp = files.stamp(repository.folder)
    return stamp is None or time.time() - stamp[0] / 1e9 < _GIT_AGE


def plan_has_changes(context: Context, repository: git.Repository, built: Built) -> bool:
    """Whether the snapshot, or a tracked document of its plan, has uncommitted changes."""
    status = context.git.status()
    if status is None:
        return False
    own = (
        path for path in (built.stored.path, *built.ledger.file_stamps()) if is_inside(path, context.project.planning)
    )
    phases = repository.relative(os.path.join(os.path.dirname(built.stored.path), "phases")) + "/"
    return not status.changed.isdisjoint(map(repository.relative, own)) or any(
        path.startswith(phases) for path in status.changed
    )


def hold_notice(path: str) -> Error:
    folder, name = os.path.split(path)
    return Error(
        f"git tracks {path}, so it is refreshed in the background only while the plan has uncommitted changes.",
        f"To keep it always fresh: git -C {shlex.quote(folder)} rm --cached {name}",
    )


def tracked_snapshots(context: Context) -> list[str]:
    paths = (os.path.join(root, SNAPSHOT) for root in context.project.roots())
    return [path for path in paths if is_tracked(context, path)]
