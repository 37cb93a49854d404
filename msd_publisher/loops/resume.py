"""What a controller resumes from."""

from collections.abc import Callable, Iterator

from msd_publisher.loops import queries
from msd_publisher.loops.model import ImpactClosure, Phase, State


def next_item(state: State) -> str:
    """What to resume from, in words."""
    if state["status"] != "active":
        return f"nothing: the loop is {state['status']}"
    for item in _OPEN_ITEMS[state["phase"]](state):
        return item
    return f"the move to {queries.following(state['phase'])}"


def _in_seed(state: State) -> Iterator[str]:
    if queries.lacks_red_evidence(state):
        yield "red evidence"


def _in_explore(state: State) -> Iterator[str]:
    for hypothesis in state.get("hypotheses", []):
        if hypothesis.get("status", "open") == "open":
            yield f"hypothesis {hypothesis['id']}"
    for name in ImpactClosure.__annotations__:
        if not state.get("impact_closure", {}).get(name):
            yield f"impact_closure.{name}"


def _in_clarify(state: State) -> Iterator[str]:
    for question in state.get("open_questions", []):
        yield f"question: {question}"
    if not queries.truths(state):
        yield "a first truth"


def _in_research(state: State) -> Iterator[str]:
    for evidence in state.get("evidence", []):
        if evidence.get("status", "open") == "open":
            yield f"evidence {evidence['id']}"


def _in_plan(state: State) -> Iterator[str]:
    high = state.get("review", {}).get("current_high")
    if high is None:
        yield "a review"
    elif high > 0:
        yield f"the review's {high} high finding(s)"


def _in_gate(state: State) -> Iterator[str]:
    yield "the user's approval"


def _in_execute(state: State) -> Iterator[str]:
    for task in queries.unfinished_tasks(state):
        yield f"task {task['id']} ({queries.status_of(task)}, attempt {task.get('attempt', 0)})"


def _in_verify(state: State) -> Iterator[str]:
    yield from _in_execute(state)
    if queries.is_verified(state):
        yield "ship"
    elif queries.lacks_a_signature(state):
        yield "the user's sign-off"
    elif queries.verdict(state) == "gaps_found":
        yield "the gaps"
    else:
        yield "a verdict"


def _in_done(state: State) -> Iterator[str]:
    yield "a move back to execute or plan"


_OPEN_ITEMS: dict[Phase, Callable[[State], Iterator[str]]] = {
    "seed": _in_seed,
    "explore": _in_explore,
    "clarify": _in_clarify,
    "research": _in_research,
    "plan": _in_plan,
    "gate": _in_gate,
    "execute": _in_execute,
    "verify": _in_verify,
    "done": _in_done,
}
