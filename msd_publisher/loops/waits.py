"""Why an active loop waits for a person."""

from collections.abc import Iterator
from typing import NamedTuple

from msd_publisher.loops import facts, stops
from msd_publisher.loops.model import Loop, State, Task

_LONGEST_QUOTE = 200


class Wait(NamedTuple):
    slug: str
    message: str
    file: str  # absolute


def wait_of(loop: Loop) -> Wait | None:
    reasons = "; ".join(_reasons(loop.state))
    if not reasons:
        return None
    slug = loop.state["slug"]
    return Wait(slug=slug, message=f"Loop {slug}: {reasons}", file=loop.path)


def _reasons(state: State) -> Iterator[str]:
    for task in facts.unfinished_tasks(state):
        if facts.status_of(task) == "blocked":
            yield _blocked(task)
    if facts.lacks_a_signature(state):
        yield "the work needs your check and sign-off"
    if stops.gaps_keep_coming(state):
        yield f"verification has found gaps {stops.times_gaps_found(state)} times"
    if stops.fixes_keep_failing(state):
        yield f"{state['fix_attempts']} fixes have failed"


def _blocked(task: Task) -> str:
    reason = f"task {task['id']} is blocked"
    if stops.times_blocked(task) > 1:
        reason += " again"
    if text := task.get("result_text"):
        reason += f" ({str(text)[:_LONGEST_QUOTE]})"
    return reason
