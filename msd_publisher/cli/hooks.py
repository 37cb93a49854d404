"""msd-hooks: wire a project up, undo it, and say what is covered."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msd_publisher.cli import console, publishing
from msd_publisher.errors import Error, NoProjectError
from msd_publisher.install import agents, coverage, git_hooks, pre_commit
from msd_publisher.install.edits import Edit
from msd_publisher.install.sites import ProjectSite as Site
from msd_publisher.publisher import tracking
from msd_publisher.snapshot import build as snapshot
from msd_publisher.system import programs
from msd_publisher.workspace import git, memory, project

PROGRAM = "msd-hooks"


def main() -> int:
    options = _parser().parse_args()

    def command() -> int:
        try:
            found = project.find(options.dir or options.place)
        except NoProjectError:
            if options.command is not _uninstall:  # The hooks may outlive the plan.
                raise
            found = project.Project(project.real_folder(options.dir or options.place))
        return int(options.command(Site(found, git.find(found.folder), Path(console.scripts_folder())), options))

    return console.run(PROGRAM, command)


def _parser() -> ArgumentParser:
    parser = console.parser(PROGRAM, "Keep .planning/state.json fresh through git's and coding agents' hooks.")
    parser.add_argument("-C", dest="place", default=".", metavar="DIR", help="a folder in the project")
    commands = parser.add_subparsers(required=True, metavar="{install,uninstall,status}")

    def add(command: Callable[[Site, Namespace], int], summary: str) -> ArgumentParser:
        made = commands.add_parser(command.__name__.lstrip("_"), help=summary, description=summary)
        made.add_argument("dir", nargs="?", metavar="DIR", help="a folder in the project (default: this one)")
        made.set_defaults(command=command)
        return made

    install = add(_install, "add git hooks and the hooks of the agents that the project uses, and publish once")
    which = install.add_mutually_exclusive_group()
    which.add_argument(
        "--agent", action="append", choices=[*agents.AGENTS], help="wire only this agent; may be repeated"
    )
    which.add_argument("--no-agents", action="store_true", help="wire no agent")
    install.add_argument("--pre-commit", action="store_true", help="add a pre-commit config entry, not plain git hooks")
    install.add_argument("--untrack", action="store_true", help="untrack a state.json that git tracks, without asking")
    uninstall = add(_uninstall, "take out all that install added")
    for made in (install, uninstall):
        made.add_argument("--dry-run", action="store_true", help="show each change, and make none")
    add(_status, "say what is covered and what is not").add_argument("--json", action="store_true", help="print JSON")
    return parser


def _carry_out(work_out: Callable[[], list[Edit]], dry_run: bool) -> int | None:
    """Make or show one kind's edits, and count them. None after a failure, which spares the other kinds."""
    try:
        edits = work_out()
        for edit in edits:
            if not dry_run:
                edit.apply()
            console.say(f"{'would ' + edit.verb() if dry_run else edit.verb() + 'd'} {console.shown(str(edit.path))}")
            for line in edit.diff() if dry_run else ():
                console.say(f"    {line}")
    except Error as error:
        console.report(PROGRAM, error)
        return None
    return len(edits)


def _git_edits(site: Site, through_pre_commit: bool) -> list[Edit]:
    if site.repository is None:
        return []
    if through_pre_commit:
        return pre_commit.Wiring(site).install()
    other = git_hooks.owner(site.repository)
    if other is None:
        return git_hooks.install(site, site.repository)
    if not git_hooks.added_by_hand(site, other[1]):
        where = "to lefthook.yml" if other[0] == "lefthook" else "each to the file before it"
        console.say(f"The git hooks belong to {other[0]}, so they were left alone. Add these lines {where}:")
        for line in git_hooks.lines_to_add(site, *other):
            console.say(f"  {line}")
    return []


def _install(site: Site, options: Namespace) -> int:
    counts = [_carry_out(lambda: _git_edits(site, options.pre_commit), options.dry_run)]
    for name, agent in agents.AGENTS.items():
        if name in options.agent if options.agent else not options.no_agents and agents.is_used(site, agent):
            counts.append(_carry_out(partial(agents.install, site, agent), options.dry_run))
            if counts[-1] and (advice := agents.advice(site, agent)):
                console.say(advice)
    _offer_to_untrack(site, options)
    if options.dry_run:
        console.say("would publish .planning/state.json, and list it in git's info/exclude unless it is tracked")
        return None in counts
    status = publishing.publish(PROGRAM, site.project)
    console.say("")
    _say_coverage(site)
    return status or None in counts


def _offer_to_untrack(site: Site, options: Namespace) -> None:
    for path in tracking.tracked_snapshots(snapshot.Context(site.project)):
        shown, agreed = console.shown(path), options.untrack
        if not agreed and not options.dry_run and sys.stdin.isatty() and sys.stdout.isatty():
            console.say(
                f"git tracks {shown}, so it cannot always be fresh: rewriting it would break rebases and pulls."
            )
            print("Untrack it? The file stays on disk. [y/N] ", end="", flush=True)
            agreed = sys.stdin.readline().strip().lower() in ("y", "yes")
        if not agreed:
            console.say(f"{shown} stays tracked; msd-hooks install --untrack untracks it.")
        elif options.dry_run:
            console.say(f"would untrack {shown}")
        elif site.repository:
            command = ["git", "update-index", "--force-remove", "--", site.repository.relative(path)]
            programs.output(command, str(site.top), git.safe_environment(), 30)
            console.say(f"untracked {shown}; commit that removal.")


def _uninstall(site: Site, options: Namespace) -> int:
    kinds: list[Callable[[], list[Edit]]] = []
    if repository := site.repository:
        kinds += [lambda: git_hooks.uninstall(site, repository), lambda: pre_commit.Wiring(site).uninstall()]
    kinds += [partial(agents.uninstall, site, agent) for agent in agents.AGENTS.values()]
    counts = [_carry_out(kind, options.dry_run) for kind in kinds]
    if not any(counts) and None not in counts:
        console.say("Nothing of ours was installed.")
    elif notice := agents.leftover_notice():
        console.say(notice)
    return None in counts


def _status(site: Site, options: Namespace) -> int:
    if not options.json:
        _say_coverage(site)
        publishing.show_saved_failure(PROGRAM, site.project)
        return 0
    console.say_json(
        {
            "project": site.project.folder,
            "coverage": [item._asdict() for item in coverage.survey(site)],
            "tracked": tracking.tracked_snapshots(snapshot.Context(site.project)),
            "last_failure": memory.last_failure(site.project),
        }
    )
    return 0


def _say_coverage(site: Site) -> None:
    items = coverage.survey(site)
    for title, covered in (("Covered:", True), ("Not covered:", False)):
        console.say(title)
        for text in [item.text for item in items if item.covered == covered] or ["nothing"]:
            console.say(f"  {text}")
    for notice in map(tracking.hold_notice, tracking.tracked_snapshots(snapshot.Context(site.project))):
        console.say(f"  {notice}")
        console.say(f"    {notice.remedy}")
