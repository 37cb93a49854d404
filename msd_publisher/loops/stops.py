"""When a controller stops and asks the user. A stop is a warning, and lasts until the work goes on."""

from collections.abc import Iterator

from msd_publisher.loops import queries
from msd_publisher.loops.model import Problem, State, Task

_BLOCKS_TO_STOP = 2
_GAP_ROUNDS_TO_STOP = 2
_FAILED_FIXES_TO_STOP = 3
_ASK = "Stop and ask the user"


def reached(state: State) -> Iterator[Problem]:
    if state["status"] != "active":
        return
    for index, task in enumerate(state.get("tasks", ())):
        if queries.status_of(task) == "blocked" and times_blocked(task) >= _BLOCKS_TO_STOP:
            yield Problem(f"tasks[{index}]", f"({task['id']}) has been BLOCKED {times_blocked(task)} times. {_ASK}")
    if gaps_keep_coming(state):
        yield Problem("verification.status", f"has been gaps_found {times_gaps_found(state)} times. {_ASK}")
    if fixes_keep_failing(state):
        yield Problem("fix_attempts", f"says that {state['fix_attempts']} fixes have failed. {_ASK}")


def times_blocked(task: Task) -> int:
    """Other writers keep no count, but a task that is blocked now has been so once."""
    return max(_count(task.get("times_blocked")), int(queries.status_of(task) == "blocked"))


def times_gaps_found(state: State) -> int:
    """A file without a count still has a setback for each past round of gaps."""
    if counted := _count(state.get("verification", {}).get("times_gaps_found")):
        return counted
    past_rounds = [each for each in state.get("setbacks", ()) if each.get("gaps") and each.get("to") != "aborted"]
    return len(past_rounds) + int(queries.verdict(state) == "gaps_found")


def gaps_keep_coming(state: State) -> bool:
    return queries.verdict(state) == "gaps_found" and times_gaps_found(state) >= _GAP_ROUNDS_TO_STOP


def fixes_keep_failing(state: State) -> bool:
    failed = state.get("fix_attempts", 0)
    has_resumed = _count(state.get("fix_attempts_resumed")) == failed
    a_fix_held = queries.verdict(state) in ("passed", "human_needed")
    return failed >= _FAILED_FIXES_TO_STOP and not has_resumed and not a_fix_held


def note_resumed(draft: State) -> None:
    """The work goes on, so the failed fixes so far are no longer a reason to stop."""
    if fixes_keep_failing(draft):
        draft["fix_attempts_resumed"] = draft["fix_attempts"]


def _count(stored: object) -> int:
    return stored if type(stored) is int else 0
