"""What msd-loop prints."""

from collections.abc import Iterator

from msd_publisher.cli import console
from msd_publisher.errors import Error
from msd_publisher.loops import Loop, LoopError, Problem, State, Store, codec, next_item

_PROGRAM = "msd-loop"


def _say_json(value: object) -> int:
    console.say_json_bytes(codec.encode(value))
    return 0


def _warn(loop: Loop) -> None:
    for problem in loop.warnings:
        console.warn(_PROGRAM, f"warning: {problem.field} {problem.message}.")


def _headline(state: State) -> str:
    return f"{state['slug']}: {state['status']} · {state['phase']} · {state['tier']}"


def confirm(loop: Loop, *, as_json: bool, created: bool) -> int:
    _warn(loop)
    if as_json:
        return _say_json(loop.state)
    if created:
        console.say(f"created {console.shown(loop.path)}")
    console.say(f"{_headline(loop.state)} · next: {next_item(loop.state)}")
    return 0


def show(loop: Loop, *, as_json: bool) -> int:
    _warn(loop)
    if as_json:
        return _say_json(loop.state)
    console.say(f"{_headline(loop.state)} · iteration {loop.state.get('iteration', 1)}")
    version = " (version 1; the first change upgrades it)" * (loop.version == 1)
    for label, text in (("file", console.shown(loop.path) + version), *_details(loop.state)):
        console.say(f"  {label:<13}{text}")
    console.say(f"next: {next_item(loop.state)}")
    return 0


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_spelled(inner)}" for key, inner in value.items())
    return value[:300] if isinstance(value, str) else " ".join(codec.encode(value).decode().split())


def _details(state: State) -> Iterator[tuple[str, object]]:
    yield "goal", state.get("goal", "(none)")
    must_haves = state.get("must_haves", {})
    yield from (("truth", truth) for truth in must_haves.get("truths", ()))
    yield from (("artifact", _spelled(item)) for item in must_haves.get("artifacts", ()))
    yield from (("key link", _spelled(item)) for item in must_haves.get("key_links", ()))
    labels = {"tier_reason": "tier", "impact_closure": "closure", "bug_signature": "bug", "red_evidence": "red"}
    for key in ("tier_reason", "impact_closure", "budget", "bug_signature", "red_evidence", "fix_attempts"):
        if value := state.get(key):
            yield labels.get(key, key), _spelled(value)
    yield from (("question", question) for question in state.get("open_questions", ()))
    for label, claims in (("evidence", state.get("evidence", ())), ("hypothesis", state.get("hypotheses", ()))):
        yield from ((label, f"{c['id']} {c.get('status', 'open')}: {c.get('claim', '')}") for c in claims)
    review = state.get("review", {})
    if review.get("cycles"):
        counts = f"{review['cycles']} cycle(s), {review.get('stall_reentries', 0)} stall(s)"
        yield "review", f"{review.get('current_high')} high after {counts}"
    for task in state.get("tasks", ()):
        result = f": {task['result']}" if task.get("result") else ""
        yield "task", f"{task['id']} {task.get('status', 'pending')}{result}"
    for setback in state.get("setbacks", [])[-1:]:
        yield "setback", f"{setback.get('from')} to {setback.get('to')}: {setback.get('reason')}"
        yield from (("past gap", gap) for gap in setback.get("gaps", ()))
    verification = state.get("verification", {})
    if verification.get("status"):
        signoff = verification.get("signoff")
        yield "verdict", f"{verification['status']}" + (f", signed by {signoff['by']}" if signoff else "")
    yield from (("gap", gap) for gap in verification.get("gaps", ()))


def show_valid(loop: Loop, *, as_json: bool) -> int:
    if as_json:
        warnings = [problem._asdict() for problem in loop.warnings]
        return _say_json(
            {"valid": True, "path": loop.path, "version": loop.version, "errors": [], "warnings": warnings}
        )
    _warn(loop)
    console.say(f"{console.shown(loop.path)} is a valid version {loop.version} loop.")
    return 0


def summary(loop: Loop) -> dict[str, object]:
    fields = {key: loop.state.get(key) for key in ("slug", "skill", "status", "phase", "tier", "goal", "updated_at")}
    return fields | {"next": next_item(loop.state), "path": loop.path, "version": loop.version}


def list_loops(store: Store, *, everyones: bool, as_json: bool) -> int:
    listing = store.listing()
    loops = [loop for loop in listing.loops if everyones or store.owns(loop) is not False]
    if as_json:
        unreadable = [{"path": path, "message": str(error)} for path, error in listing.unreadable]
        return _say_json({"loops": [summary(loop) for loop in loops], "unreadable": unreadable})
    width = max((len(loop.state["slug"]) for loop in loops), default=0)
    for state in (loop.state for loop in loops):
        columns = f"{state['slug']:<{min(width, 40)}}  {state['status']:<7}  {state['phase']:<8}  {state['tier']:<9}"
        console.say(f"{columns}  {state.get('goal', '')[:100]}".rstrip())
    for _, error in listing.unreadable:
        console.warn(_PROGRAM, f"skipped {error}")
    if others := len(listing.loops) - len(loops):
        console.warn(_PROGRAM, f"{others} loop(s) of other projects are left out; --all lists them.")
    elif not loops:
        console.warn(_PROGRAM, "there are no loops.", "To start one: msd-loop init SLUG --goal GOAL")
    return 0


def refuse(error: Error, *, as_json: bool, validating: bool) -> int:
    field, problems = (error.field, error.problems) if isinstance(error, LoopError) else (None, ())
    console.report(_PROGRAM, error)
    if as_json and validating:
        errors = [problem._asdict() for problem in problems or [Problem(field or "", str(error))]]
        _say_json({"valid": False, "errors": errors, "warnings": []})
    elif as_json:
        _say_json({"error": {"field": field, "message": str(error), "remedy": error.remedy}})
    for problem in problems[1:] if validating and not as_json else ():
        console.warn(_PROGRAM, f"{problem.field} {problem.message}.")
    return 1
