"""msd-publish in the foreground: its arguments, and the answers that stamps alone can give."""

from __future__ import annotations

import os
import time

from msd_publisher.cli import console
from msd_publisher.cli.publish_options import PublishOptions
from msd_publisher.errors import Error
from msd_publisher.snapshot import freshness
from msd_publisher.system import clock
from msd_publisher.workspace import project as projects
from msd_publisher.workspace import roots as planning_roots
from msd_publisher.workspace.project import SNAPSHOT, Project
from msd_publisher.workspace.runtime import FAILURE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser

PROGRAM = "msd-publish"
_EPILOG = """\
examples:
  msd-publish             refresh the file of this project
  msd-publish --explain   see which line of the plan each value comes from

exit status: 0 when done or there is no project, 1 on a failure or (--check) a
stale file, 2 on wrong usage"""


def main(words: list[str]) -> int:
    console.short_lived()
    options = _without_argparse(words) or _parse(words)
    return console.run(PROGRAM, lambda: max(_run_in(place, options) for place in options.dirs or [os.curdir]))


def make_parser() -> ArgumentParser:
    parser = console.parser(PROGRAM, "Write .planning/state.json from the plan, now.", _EPILOG)
    parser.add_argument("dirs", nargs="*", metavar="DIR", help="a folder in the project (default: this one)")
    parser.add_argument("--once", action="store_true", help="write it once and exit (the default)")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--print", action="store_true", help="print what the file would hold; write nothing")
    modes.add_argument("--check", action="store_true", help="exit 1 if the file is stale; write nothing")
    modes.add_argument("--explain", action="store_true", help="say where each value comes from; write nothing")
    modes.add_argument("--force", action="store_true", help="replace another tool's state.json, keeping a backup")
    modes.add_argument("--pre-commit", action="store_true", help="like a formatter: refresh, and exit 1 if stale")
    parser.add_argument("--json", action="store_true", help="with --explain: print JSON")
    parser.add_argument("--contract", metavar="VERSION", choices=("1.0", "1.1", "1.0.0", "1.1.0"), help="1.0 or 1.1")
    console.add_root_options(parser)
    return parser


def _without_argparse(words: list[str]) -> PublishOptions | None:
    """The calls that scripts make again and again: folders, and at most `--once` or `--check`."""
    flags = [word for word in words if word.startswith("-")]
    if flags not in ([], ["--once"], ["--check"]):
        return None
    options = PublishOptions()
    options.dirs = [word for word in words if word not in flags]
    options.check = "--check" in flags
    return options


def _parse(words: list[str]) -> PublishOptions:
    parser = make_parser()
    options = parser.parse_intermixed_args(words, PublishOptions())
    if options.json and not (options.explain or options.print):
        parser.error("--json goes with --explain")
    return options


def _run_in(place: str, options: PublishOptions) -> int:
    try:
        project = projects.find(place)
        if _answer_from_stamps(project, options):
            return 0
        return _run(project, options)
    except Error as error:
        return console.report(PROGRAM, error)


def _answer_from_stamps(project: Project, options: PublishOptions) -> bool:
    """False when the plan must be read, or the background has left something to tell."""
    chooses = options.contract or options.project or options.workstream
    if chooses or options.explain or options.pre_commit:
        return False
    glances = freshness.recall(project)
    if not glances or _has_something_to_tell(project, glances):
        return False
    if options.print:
        return _print_fresh_file(planning_roots.chosen(project), glances)
    for root, texts in glances.items():
        console.say(f"{console.shown(os.path.join(root, SNAPSHOT))} is fresh: {texts['summary']}")
    return True


def _has_something_to_tell(project: Project, glances: freshness.Glances) -> bool:
    return any("untold" in texts for texts in glances.values()) or os.path.exists(project.runtime_file(FAILURE))


def _print_fresh_file(root: str, glances: freshness.Glances) -> bool:
    from msd_publisher.snapshot import contract
    from msd_publisher.snapshot.stored import Stored

    content = Stored(root).content
    if root not in glances or content is None:
        return False
    console.say_json_bytes(contract.encode(content | {"updated_at": clock.timestamp(time.time())}))
    return True


def _run(project: Project, options: PublishOptions) -> int:
    from msd_publisher.cli import publishing

    def chosen_root() -> str:
        return planning_roots.chosen(project, options.project, options.workstream)

    if options.explain:
        from msd_publisher.cli import explain

        return explain.explain(project, chosen_root(), options.contract, as_json=options.json)
    if options.print:
        return publishing.print_snapshot(PROGRAM, project, chosen_root(), options.contract)
    roots = [chosen_root()] if options.project or options.workstream else project.roots()
    if options.check:
        return publishing.check(PROGRAM, project, roots, options.contract)
    if options.pre_commit:
        return publishing.format_for_commit(PROGRAM, project, options.contract)
    return publishing.publish(PROGRAM, project, options.contract, force=options.force)
