"""Publishing, printing and checking in the foreground, in words."""

from collections.abc import Sequence

from msd_publisher.cli import console
from msd_publisher.errors import Error
from msd_publisher.publisher import publish as publisher
from msd_publisher.snapshot import build as snapshot
from msd_publisher.snapshot import contract
from msd_publisher.workspace import memory
from msd_publisher.workspace.project import Project


def summary(content: "contract.Content") -> str:
    phases = content["phases"]
    done = sum(phase["status"] == "complete" for phase in phases)
    parts = (
        content["milestone"],
        f"{done} of {len(phases)} phases complete" if phases else "no phases",
        content["next"] and f"next: {content['next']['command']}",
    )
    return " · ".join(filter(None, parts))


def show_saved_failure(program: str, project: Project, told_anyway: Sequence[Error] = ()) -> None:
    failure = memory.last_failure(project)
    if failure and failure["message"] not in map(str, told_anyway):
        message = f"the background publish at {failure['at']} failed: {failure['message']}"
        console.warn(program, message, failure["remedy"])


def publish(
    program: str, project: Project, version: str | None = None, *, force: bool = False, formatter: bool = False
) -> int:
    request = publisher.Request(force=force, contract=version, exclude=not formatter)
    report = publisher.publish(project, request, "pre-commit hook" if formatter else program)
    show_saved_failure(program, project, report.failures())
    memory.forget_failure(project)
    for outcome in report.outcomes:
        path = console.shown(outcome.path)
        if outcome.backup:
            console.warn(program, f"the file that was at {path} is now {console.shown(outcome.backup)}.")
        if outcome.result != "failed":
            console.say(
                f"{path} {'written' if outcome.result == 'written' else 'is fresh'}: {summary(outcome.on_disk())}"
            )
        unclear = [found.code for found in outcome.built.findings if found.code != "no-roadmap"]
        if unclear and outcome.result == "written":
            console.warn(
                program, f"the plan is unclear ({', '.join(dict.fromkeys(unclear))}); see msd-publish --explain."
            )
    if report.excluded:
        console.warn(program, "state.json is now listed in git's info/exclude, so that it stays untracked.")
    console.warn_of(program, report.warnings + report.failures())
    refreshed = formatter and any(outcome.result == "written" for outcome in report.outcomes)
    if refreshed:
        console.warn(program, "state.json was stale and is now refreshed.", "Stage it with git add, then commit again.")
    return 1 if refreshed or report.failures() else 0


def print_snapshot(program: str, project: Project, root: str, version: str | None) -> int:
    context = snapshot.Context(project, version)
    built = snapshot.build(context, root)
    console.say_json_bytes(contract.encode(built.content))
    show_saved_failure(program, project)
    console.warn_of(program, built.failures + built.warnings + snapshot.shared_warnings(context))
    return 0


def check(program: str, project: Project, roots: list[str], version: str | None) -> int:
    context = snapshot.Context(project, version)
    show_saved_failure(program, project)
    status = 0
    for root in roots:
        built = snapshot.build(context, root)
        path = console.shown(built.stored.path)
        if built.is_stale():
            force = " --force" if built.stored.foreign else ""
            console.warn(program, f"{path} is stale: {staleness(built)}.", f"To refresh it: msd-publish --once{force}")
        else:
            console.say(f"{path} is fresh: {summary(built.content)}")
        console.warn_of(program, built.failures + built.warnings)
        status |= built.is_stale() or bool(built.failures)
    console.warn_of(program, snapshot.shared_warnings(context))
    return status


def staleness(built: snapshot.Built) -> str:
    """Why a stale file is stale."""
    stored = built.stored
    if stored.content:
        keys = dict.fromkeys([*built.content, *stored.content])
        differing = [key for key in keys if key != "updated_at" and stored.content.get(key) != built.content.get(key)]
        return f"it differs from the plan in {', '.join(differing) or 'its keys'}"
    return f"it belongs to another tool ({stored.foreign})" if stored.foreign else f"it is {stored.fault()}"
