"""msd-publish --print and --check, which only read."""

from argparse import Namespace

from msd_publisher.answer import contract
from msd_publisher.answer.build import Answer, build
from msd_publisher.cli import console
from msd_publisher.cli.publish.command import PROGRAM, chosen_root
from msd_publisher.cli.words import show_saved_failure, summary
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import Project


def run(project: Project, options: Namespace) -> int:
    context = Context(project, options.contract)
    if options.print:
        answer = build(context, chosen_root(project, options))
        console.say_json_bytes(contract.encode(answer.content))
        show_saved_failure(PROGRAM, project)
        console.warn_of(PROGRAM, answer.failures() + answer.warnings() + context.warnings())
        return 0
    roots = [chosen_root(project, options)] if options.project or options.workstream else project.roots()
    show_saved_failure(PROGRAM, project)
    are_right = [_check(build(context, root)) for root in roots]
    console.warn_of(PROGRAM, context.warnings())
    return 0 if all(are_right) else 1


def _check(answer: Answer) -> bool:
    stored = answer.sources.stored
    path = console.shown(stored.path)
    if reason := stored.stale_because(answer.content):
        console.warn(PROGRAM, f"{path} is stale: {reason}.", stored.how_to_refresh(answer.sources.context))
    else:
        console.say(f"{path} is fresh: {summary(answer.content)}")
    console.warn_of(PROGRAM, answer.failures() + answer.warnings())
    return not answer.is_stale() and not answer.failures()
