"""Plain questions about a valid state, in which nearly every field may be absent."""

from msd_publisher.loops.model import PHASES, Note, Phase, State, Task, Verdict


def is_before(phase: Phase, other: Phase) -> bool:
    return PHASES.index(phase) < PHASES.index(other)


def phases_between(start: Phase, end: Phase) -> tuple[Phase, ...]:
    """The phases that a move forward leaves behind: `start`, and those that it skips."""
    return PHASES[PHASES.index(start) : PHASES.index(end)]


def following(phase: Phase) -> Phase:
    return PHASES[PHASES.index(phase) + 1]


def may_debug(state: State) -> bool:
    """A file that names no skill may be either kind of loop."""
    return state.get("skill") != "loop-plan"


def lacks_red_evidence(state: State) -> bool:
    if state.get("skill") != "loop-debug":
        return False
    evidence = state.get("red_evidence")
    if isinstance(evidence, dict):
        return not any(evidence.values())
    return not evidence


def truths(state: State) -> list[str]:
    return state.get("must_haves", {}).get("truths", [])


def lacks_a_truth_for(state: State, phase: Phase) -> bool:
    return "clarify" in phases_between(state["phase"], phase) and not truths(state)


def status_of(task: Task) -> str:
    return task.get("status", "pending")


def unfinished_tasks(state: State) -> list[Task]:
    return [task for task in state.get("tasks", []) if status_of(task) != "done"]


def verdict(state: State) -> Verdict | None:
    return state.get("verification", {}).get("status")


def gaps(state: State) -> list[Note]:
    return state.get("verification", {}).get("gaps", [])


def lacks_a_signature(state: State) -> bool:
    signoff = state.get("verification", {}).get("signoff")
    is_signed = signoff and signoff["by"].strip()
    return verdict(state) == "human_needed" and not is_signed


def is_verified(state: State) -> bool:
    return verdict(state) in ("passed", "human_needed") and not lacks_a_signature(state)
