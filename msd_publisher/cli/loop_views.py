"""What msd-loop prints."""

from msd_publisher.cli import console, loop_details
from msd_publisher.errors import Error
from msd_publisher.loops import Loop, LoopError, Problem, State, Store, codec, next_item
from msd_publisher.loops.waiting import summary

PROGRAM = "msd-loop"
_WIDEST_SLUG = 40
_LONGEST_GOAL = 100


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
    for row in (loop_details.Detail("file", file), *loop_details.rows(loop.state)):
        console.say(f"  {row.label:<13}{row.text}")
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
