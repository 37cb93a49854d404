"""Publishing in the foreground, in words."""

import os
from argparse import Namespace
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.cli.publish.command import PROGRAM, chosen_root
from msd_publisher.cli.words import summary, tell_failure
from msd_publisher.freshness import claims
from msd_publisher.marker import leaving
from msd_publisher.publisher import attempts
from msd_publisher.publisher.decide import Request
from msd_publisher.publisher.report import Outcome, PublishReport
from msd_publisher.workspace import memory
from msd_publisher.workspace.project import Project


def run(project: Project, options: Namespace) -> int:
    if options.project or options.workstream:
        chosen_root(project, options)  # All plans are published, but a wrong name is still refused.
    if options.pre_commit:
        return _format_for_commit(PROGRAM, project, options.contract)
    return publish(PROGRAM, project, Request(force=options.force, contract=options.contract))


def publish(program: str, project: Project, request: Request) -> int:
    return 1 if _publish_and_tell(program, project, request, cause=program).failures() else 0


def _format_for_commit(program: str, project: Project, version: str | None) -> int:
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
        tell_failure(program, earlier)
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
    codes = dict.fromkeys(found.code for found in outcome.answer.findings if found.code != "no-roadmap")
    if codes:
        console.warn(program, f"the plan in {outcome.root} is unclear ({', '.join(codes)}); see msd-publish --explain.")
