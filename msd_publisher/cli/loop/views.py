"""What msd-loop prints."""

from collections.abc import Iterator

from msd_publisher.cli import console
from msd_publisher.errors import Error
from msd_publisher.loops import Loop, LoopError, Problem, State, Store, codec, next_item, queries
from msd_publisher.loops.model import Task
from msd_publisher.loops.waiting import summary

PROGRAM = "msd-loop"
_WIDEST_SLUG = 40
_LONGEST_GOAL = 100
_LONGEST_VALUE = 300
_FIELD_LABELS = {
    "tier_reason": "tier",
    "impact_closure": "closure",
    "budget": "budget",
    "bug_signature": "bug",
    "red_evidence": "red",
    "fix_attempts": "fix_attempts",
}

_Row = tuple[str, object]  # a label and its text


def show_guide(guide: str, *, as_json: bool) -> None:
    if as_json:
        _say_json({"guide": guide})
    else:
        print(guide, end="")


def show_created(loop: Loop, *, as_json: bool) -> None:
    if not as_json:
        console.say(f"created {console.shown(loop.path)}")
    show_changed(loop, as_json=as_json)


def show_changed(loop: Loop, *, as_json: bool) -> None:
    _warn(loop)
    if as_json:
        _say_json(loop.state)
    else:
        console.say(f"{_headline(loop.state)} · next: {next_item(loop.state)}")


def show(loop: Loop, *, as_json: bool) -> None:
    _warn(loop)
    if as_json:
        _say_json(loop.state)
        return
    file = console.shown(loop.path)
    if loop.version == 1:
        file += " (version 1; the first change upgrades it)"
    console.say(f"{_headline(loop.state)} · iteration {loop.state.get('iteration', 1)}")
    for label, text in (("file", file), *_rows(loop.state)):
        console.say(f"  {label:<13}{text}")
    console.say(f"next: {next_item(loop.state)}")


def show_valid(loop: Loop, *, as_json: bool) -> None:
    if as_json:
        warnings = [problem._asdict() for problem in loop.warnings]
        _say_json({"valid": True, "path": loop.path, "version": loop.version, "errors": [], "warnings": warnings})
        return
    _warn(loop)
    console.say(f"{console.shown(loop.path)} is a valid version {loop.version} loop.")


def show_invalid(error: Error, *, as_json: bool) -> None:
    console.report(PROGRAM, error)
    problems = _problems_of(error)
    if as_json:
        _say_json({"valid": False, "errors": [problem._asdict() for problem in problems], "warnings": []})
        return
    for problem in problems[1:]:  # The error has named the first.
        console.warn(PROGRAM, f"{problem.field} {problem.message}.")


def show_refusal(error: Error, *, as_json: bool) -> None:
    console.report(PROGRAM, error)
    if as_json:
        _say_json({"error": {"field": _field_of(error), "message": str(error), "remedy": error.remedy}})


def list_loops(store: Store, *, of_all_projects: bool, as_json: bool) -> None:
    listing = store.listing()
    loops = [loop for loop in listing.loops if of_all_projects or store.owns(loop) is not False]
    if as_json:
        unreadable = [{"path": path, "message": str(error)} for path, error in listing.unreadable]
        _say_json({"loops": [summary(loop) for loop in loops], "unreadable": unreadable})
        return
    _say_table([loop.state for loop in loops])
    for _, error in listing.unreadable:
        console.warn(PROGRAM, f"skipped {error}")
    if left_out := len(listing.loops) - len(loops):
        console.warn(PROGRAM, f"{left_out} loop(s) of other projects are left out; --all lists them.")
    elif not loops:
        console.warn(PROGRAM, "there are no loops.", "To start one: msd-loop init SLUG --goal GOAL")


def _say_table(states: list[State]) -> None:
    longest_slug = max((len(state["slug"]) for state in states), default=0)
    width = min(longest_slug, _WIDEST_SLUG)
    for state in states:
        columns = f"{state['slug']:<{width}}  {state['status']:<7}  {state['phase']:<8}  {state['tier']:<9}"
        goal = state.get("goal", "")[:_LONGEST_GOAL]
        console.say(f"{columns}  {goal}".rstrip())


def _field_of(error: Error) -> str | None:
    return error.field if isinstance(error, LoopError) else None


def _problems_of(error: Error) -> tuple[Problem, ...]:
    if isinstance(error, LoopError) and error.problems:
        return error.problems
    return (Problem(field=_field_of(error) or "", message=str(error)),)


def _say_json(value: object) -> None:
    console.say_json_bytes(codec.encode(value))


def _warn(loop: Loop) -> None:
    for problem in loop.warnings:
        console.warn(PROGRAM, f"warning: {problem.field} {problem.message}.")


def _headline(state: State) -> str:
    return f"{state['slug']}: {state['status']} · {state['phase']} · {state['tier']}"


def _rows(state: State) -> Iterator[_Row]:
    """The rows of `msd-loop show`."""
    yield from _aim(state)
    yield from _findings(state)
    yield from _work(state)
    yield from _verification(state)


def _aim(state: State) -> Iterator[_Row]:
    yield "goal", state.get("goal", "(none)")
    for truth in queries.truths(state):
        yield "truth", truth
    must_haves = state.get("must_haves", {})
    for artifact in must_haves.get("artifacts", ()):
        yield "artifact", _spelled(artifact)
    for link in must_haves.get("key_links", ()):
        yield "key link", _spelled(link)


def _findings(state: State) -> Iterator[_Row]:
    for field, label in _FIELD_LABELS.items():
        if value := state.get(field):
            yield label, _spelled(value)
    for question in state.get("open_questions", ()):
        yield "question", question
    for label, claims in (("evidence", state.get("evidence", ())), ("hypothesis", state.get("hypotheses", ()))):
        for claim in claims:
            yield label, f"{claim['id']} {claim.get('status', 'open')}: {claim.get('claim', '')}"


def _work(state: State) -> Iterator[_Row]:
    review = state.get("review", {})
    if review.get("cycles"):
        counts = f"{review['cycles']} cycle(s), {review.get('stall_reentries', 0)} stall(s)"
        yield "review", f"{review.get('current_high')} high after {counts}"
    for task in state.get("tasks", ()):
        yield "task", _task(task)
    if setbacks := state.get("setbacks"):
        last = setbacks[-1]
        yield "setback", f"{last.get('from')} to {last.get('to')}: {last.get('reason')}"
        for gap in last.get("gaps", ()):
            yield "past gap", gap


def _task(task: Task) -> str:
    line = f"{task['id']} {queries.status_of(task)}"
    if result := task.get("result"):
        line += f": {result}"
    if text := task.get("result_text"):
        line += f": {text}"
    if gap := task.get("gap"):
        line += f" (gap: {_spelled(gap)})"
    return line


def _verification(state: State) -> Iterator[_Row]:
    verdict = queries.verdict(state)
    signoff = state.get("verification", {}).get("signoff")
    if verdict and signoff:
        yield "verdict", f"{verdict}, signed by {signoff['by']}"
    elif verdict:
        yield "verdict", verdict
    for gap in queries.gaps(state):
        yield "gap", gap


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_spelled(inner)}" for key, inner in value.items())
    if isinstance(value, str):
        return value[:_LONGEST_VALUE]
    return " ".join(codec.encode(value).decode().split())
