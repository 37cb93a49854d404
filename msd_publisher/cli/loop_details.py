"""The rows of `msd-loop show`."""

from collections.abc import Iterator
from typing import NamedTuple

from msd_publisher.loops import State, codec, facts
from msd_publisher.loops.model import Task

_LONGEST_VALUE = 300
_FIELD_LABELS = {
    "tier_reason": "tier",
    "impact_closure": "closure",
    "budget": "budget",
    "bug_signature": "bug",
    "red_evidence": "red",
    "fix_attempts": "fix_attempts",
}


class Detail(NamedTuple):
    label: str
    text: object


def rows(state: State) -> Iterator[Detail]:
    yield from _aim(state)
    yield from _findings(state)
    yield from _work(state)
    yield from _verification(state)


def _aim(state: State) -> Iterator[Detail]:
    yield Detail("goal", state.get("goal", "(none)"))
    for truth in facts.truths(state):
        yield Detail("truth", truth)
    must_haves = state.get("must_haves", {})
    for artifact in must_haves.get("artifacts", ()):
        yield Detail("artifact", _spelled(artifact))
    for link in must_haves.get("key_links", ()):
        yield Detail("key link", _spelled(link))


def _findings(state: State) -> Iterator[Detail]:
    for field, label in _FIELD_LABELS.items():
        if value := state.get(field):
            yield Detail(label, _spelled(value))
    for question in state.get("open_questions", ()):
        yield Detail("question", question)
    for label, claims in (("evidence", state.get("evidence", ())), ("hypothesis", state.get("hypotheses", ()))):
        for claim in claims:
            yield Detail(label, f"{claim['id']} {claim.get('status', 'open')}: {claim.get('claim', '')}")


def _work(state: State) -> Iterator[Detail]:
    review = state.get("review", {})
    if review.get("cycles"):
        counts = f"{review['cycles']} cycle(s), {review.get('stall_reentries', 0)} stall(s)"
        yield Detail("review", f"{review.get('current_high')} high after {counts}")
    for task in state.get("tasks", ()):
        yield Detail("task", _task(task))
    if setbacks := state.get("setbacks"):
        last = setbacks[-1]
        yield Detail("setback", f"{last.get('from')} to {last.get('to')}: {last.get('reason')}")
        for gap in last.get("gaps", ()):
            yield Detail("past gap", gap)


def _task(task: Task) -> str:
    line = f"{task['id']} {facts.status_of(task)}"
    if result := task.get("result"):
        line += f": {result}"
    if text := task.get("result_text"):
        line += f": {text}"
    if gap := task.get("gap"):
        line += f" (gap: {_spelled(gap)})"
    return line


def _verification(state: State) -> Iterator[Detail]:
    verdict = facts.verdict(state)
    signoff = state.get("verification", {}).get("signoff")
    if verdict and signoff:
        yield Detail("verdict", f"{verdict}, signed by {signoff['by']}")
    elif verdict:
        yield Detail("verdict", verdict)
    for gap in facts.gaps(state):
        yield Detail("gap", gap)


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_spelled(inner)}" for key, inner in value.items())
    if isinstance(value, str):
        return value[:_LONGEST_VALUE]
    return " ".join(codec.encode(value).decode().split())
