"""msd-hooks status."""

from argparse import Namespace

from msd_publisher.cli import console
from msd_publisher.cli.hooks import sites
from msd_publisher.cli.hooks.command import PROGRAM
from msd_publisher.cli.words import show_saved_failure
from msd_publisher.install import coverage
from msd_publisher.install.checks import OUTDATED, Item
from msd_publisher.install.sites import ProjectSite
from msd_publisher.workspace import memory, tracked, watched
from msd_publisher.workspace.context import Context


def status(options: Namespace) -> int:
    if options.is_global:
        _of_machine(as_json=options.json)
    else:
        _of_project(sites.of_project(options), as_json=options.json)
    return 0


def _of_machine(*, as_json: bool) -> None:
    items = coverage.of_user(sites.of_user())
    if as_json:
        console.say_json({"coverage": _as_json(items), "watched": [str(folder) for folder in watched.folders()]})
    else:
        _say_coverage(items)


def _of_project(site: ProjectSite, *, as_json: bool) -> None:
    items = coverage.of_project(site)
    snapshots = tracked.tracked_snapshots(Context(site.project))
    if as_json:
        console.say_json(
            {
                "project": str(site.project.folder),
                "coverage": _as_json(items),
                "tracked": [str(path) for path in snapshots],
                "last_failure": memory.last_failure(site.project),
            }
        )
        return
    _say_coverage(items)
    for notice in map(tracked.hold_notice, snapshots):
        console.say(f"  {notice}")
        console.say(f"    {notice.remedy}")
    show_saved_failure(PROGRAM, site.project)


def _as_json(items: list[Item]) -> list[dict[str, object]]:
    return [{"name": item.name, "covered": item.covered, "text": item.text} for item in items]


def _say_coverage(items: list[Item]) -> None:
    say_list("Covered:", [item.text for item in items if item.covered])
    say_list("Not covered:", gaps(items))


def gaps(items: list[Item]) -> list[str]:
    """Hooks of an earlier release get one line for each command that renews them, however many they are."""
    outdated: dict[str, list[str]] = {}
    for item in items:
        if item.renewed_by:
            outdated.setdefault(item.renewed_by, []).append(item.name)
    lines = [f"the hooks for {', '.join(names)} {OUTDATED}; run {command}" for command, names in outdated.items()]
    return lines + [item.text for item in items if not item.covered and not item.renewed_by and not item.is_moot]


def say_list(title: str, texts: list[str]) -> None:
    console.say(title)
    for text in texts or ["nothing"]:
        console.say(f"  {text}")
