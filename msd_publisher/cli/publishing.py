"""Publishing, printing and checking in the foreground, in words."""

import os
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.marker import leaving
from msd_publisher.publisher import attempts, tracking
from msd_publisher.publisher.decide import Request
from msd_publisher.publisher.report import Outcome, PublishReport
from msd_publisher.quick import claims
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Built, build
from msd_publisher.snapshot.context import Context, shared_warnings
from msd_publisher.workspace import memory
from msd_publisher.workspace.project import Project


def publish(program: str, project: Project, request: Request) -> int:
    return 1 if _publish_and_tell(program, project, request, cause=program).failures() else 0


def format_for_commit(program: str, project: Project, version: str | None) -> int:
    """The pre-commit hook of teams that track the file: refresh it, and fail if it was stale."""
    if claims.is_switched_off():
        return 0
    if _commit_names_its_files():
        leaving.leave(project.folder, "pre-commit hook", leaving.hook_process())
        return 0
    report = _publish_and_tell(program, project, Request(contract=version, formatter=True), cause="pre-commit hook")
    if any(outcome.result == "written" for outcome in report.outcomes):
        console.warn(program, "state.json was stale and is now refreshed.", "Stage it with git add, then commit again.")
        return 1
    is_stashed = any(outcome.result == "stashed" for outcome in report.outcomes)
    return 1 if report.failures() and not is_stashed else 0


def _commit_names_its_files() -> bool:
    """`git commit -- FILES`, which is how GSD commits, takes no other file. Failing it would fail it every time."""
    return Path(os.environ.get("GIT_INDEX_FILE", "")).name.startswith("next-index")


def _publish_and_tell(program: str, project: Project, request: Request, cause: str) -> PublishReport:
    earlier = memory.last_failure(project)
    report = attempts.in_foreground(project, request, cause)
    if earlier and earlier.message not in map(str, report.failures()):
        _tell_failure(program, earlier)
    for outcome in report.outcomes:
        _tell(program, outcome)
    for path in report.removed:
        console.say(f"{console.shown(path)} removed: there is no plan beside it")
    if report.excluded:
        console.warn(program, "state.json is now listed in git's info/exclude, so that it stays untracked.")
    console.warn_of(program, report.warnings + report.failures())
    if report.is_busy():
        leaving.leave(project.folder, cause)  # The background tries until the file is free.
    return report


def _tell(program: str, outcome: Outcome) -> None:
    path = console.shown(outcome.path)
    if outcome.backup:
        console.warn(program, f"the file that was at {path} is now {console.shown(outcome.backup)}.")
    if outcome.result == "unchanged":
        console.say(f"{path} is fresh: {summary(outcome.on_disk())}")
    if outcome.result != "written":
        return
    console.say(f"{path} written: {summary(outcome.on_disk())}")
    codes = dict.fromkeys(found.code for found in outcome.built.findings if found.code != "no-roadmap")
    if codes:
        console.warn(program, f"the plan in {outcome.root} is unclear ({', '.join(codes)}); see msd-publish --explain.")


def print_snapshot(program: str, project: Project, root: Path, version: str | None) -> int:
    context = Context(project, version)
    built = build(context, root)
    console.say_json_bytes(contract.encode(built.content))
    show_saved_failure(program, project)
    console.warn_of(program, built.failures + built.warnings + shared_warnings(context))
    return 0


def check(program: str, project: Project, roots: list[Path], version: str | None) -> int:
    context = Context(project, version)
    show_saved_failure(program, project)
    right = [_check_root(program, context, build(context, root)) for root in roots]
    console.warn_of(program, shared_warnings(context))
    return 0 if all(right) else 1


def _check_root(program: str, context: Context, built: Built) -> bool:
    path = console.shown(built.stored.path)
    if reason := built.stored.stale_because(built.content):
        console.warn(program, f"{path} is stale: {reason}.", tracking.how_to_refresh(context, built.stored))
    else:
        console.say(f"{path} is fresh: {summary(built.content)}")
    console.warn_of(program, built.failures + built.warnings)
    return not built.is_stale() and not built.failures


def summary(content: contract.Content) -> str:
    """`v1.1 — Estuary · 3 of 5 phases complete · next: /gsd-progress --next`"""
    phases = content["phases"]
    done = sum(phase["status"] == "complete" for phase in phases)
    parts = [
        content["milestone"],
        f"{done} of {len(phases)} phases complete" if phases else "no phases",
        content["next"] and f"next: {content['next']['command']}",
    ]
    return " · ".join(filter(None, parts))


def show_saved_failure(program: str, project: Project) -> None:
    if failure := memory.last_failure(project):
        _tell_failure(program, failure)


def _tell_failure(program: str, failure: memory.Failure) -> None:
    console.warn(program, f"the publish at {failure.at} failed: {failure.message}", failure.remedy)
