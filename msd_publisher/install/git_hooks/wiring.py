"""One project's git hooks: in git's config where git runs those, else in as few files as will do."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from msd_publisher.install import git_client, upgrade
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import commands, config_hooks, hook_files, shared_scripts
from msd_publisher.install.sites import ProjectSite

# Git LFS needs post-checkout, post-commit, post-merge and pre-push, and silently does without one that
# is taken. These two see every command that changes a file, and a commit that finds the index in order.
# Only reference-transaction would see a push too, but git starts it twice for each ref that any command touches.
_OWN_EVENTS = ("post-index-change", "prepare-commit-msg")
# husky has taken every name but post-index-change already, and runs the team's script of that name.
_HUSKY_EVENTS = ("post-commit", "post-checkout", "pre-push")
_HUSKY_FOLDER = "_"
_HUSKY_RUNNER = "h"


class Layout(Struct, frozen=True):
    """Which files we use where git runs no hook from its config. That depends on whose hooks folder it is."""

    folder: Path  # that git runs hooks from
    local_hooks: tuple[Path, ...] = ()  # that are this machine's alone
    shared_scripts: tuple[Path, ...] = ()  # that git may track
    first_line: str = ""  # of a new shared script

    @property
    def belongs_to_others(self) -> bool:
        """Other repositories may use the folder too."""
        return not self.local_hooks and not self.shared_scripts


# Each function is for a project in a repository, and raises NoAnswerError when git does not answer.


def install(site: ProjectSite) -> list[Edit]:
    # The retired hooks must go altogether, so the other projects that have a line in them move too.
    places = {site.place} | upgrade.places_in_retired_hooks(site)
    if not git_client.has_config_hooks():
        return _add_to_files(site, places)
    edits = config_hooks.add_to_repository(site, places)
    if site.contains(site.hooks):
        edits += hook_files.remove(site, [site.hooks / event for event in _OWN_EVENTS], places)
    return edits


def remove_from_files(site: ProjectSite) -> list[Edit]:
    hooks = [site.hooks / name for name in (*_OWN_EVENTS, commands.RELAY)]
    edits = []
    for layout in _layouts_in_work_tree(site):
        hooks += layout.local_hooks
        for script in layout.shared_scripts:
            edits += shared_scripts.remove(site, script, first_line=layout.first_line)
    return hook_files.remove(site, hooks, {site.place}) + edits


def add_relay(site: ProjectSite) -> list[Edit]:
    return hook_files.add(site, site.hooks / commands.RELAY, {site.place})


def lines_to_add_by_hand(site: ProjectSite) -> dict[Path, str]:
    """For a hooks folder outside the project, which we leave alone."""
    layout = _find_layout(site)
    if git_client.has_config_hooks() or not layout.belongs_to_others:
        return {}
    lines = {layout.folder / event: _line_to_add(site, event) for event in _OWN_EVENTS}
    return {hook: line.rstrip() for hook, line in lines.items() if line not in hook_files.read(hook.resolve()).text}


def firing_events(site: ProjectSite) -> set[str]:
    """The events at which git runs this project's own hooks."""
    in_config = config_hooks.events_that_run(site.top, {config_hooks.name_for(site.place)}, config_hooks.EVENTS)
    layout = _find_layout(site)
    events = {*_OWN_EVENTS, *_HUSKY_EVENTS, *upgrade.RETIRED_EVENTS}
    return in_config | {event for event in events if _fires(site, layout, event)}


def is_current(site: ProjectSite) -> bool:
    """Whether `install` would change nothing."""
    return not install(site) and not upgrade.places_in_retired_hooks(site)


def _line_to_add(site: ProjectSite, event: str) -> str:
    has_room_for_relay = site.contains(site.hooks)
    command = commands.THROUGH_RELAY if has_room_for_relay else commands.running(site.scripts, site.place, event)
    return commands.tagged(command, site.place)


def _fires(site: ProjectSite, layout: Layout, event: str) -> bool:
    hook = layout.folder / event
    if hook_files.fires(hook, site.place):
        return True
    relay = site.hooks / commands.RELAY
    script = next((script for script in layout.shared_scripts if script.name == event), hook)
    return hook_files.is_enabled(hook) and shared_scripts.has_line(site, script) and hook_files.fires(relay, site.place)


def _add_to_files(site: ProjectSite, places: set[str]) -> list[Edit]:
    layout = _find_layout(site)
    edits = []
    for hook in layout.local_hooks:
        edits += hook_files.add(site, hook, places)
    for script in layout.shared_scripts:
        edits += shared_scripts.add(site, script, first_line=layout.first_line)
    if layout.shared_scripts or (layout.belongs_to_others and site.contains(site.hooks)):
        edits += add_relay(site)
    return edits


def _find_layout(site: ProjectSite) -> Layout:
    folder = git_client.hooks_folder(site.top)
    own_events = tuple(folder / event for event in _OWN_EVENTS)
    if not site.contains(folder):
        return Layout(folder)
    if folder.resolve().is_relative_to(site.common.resolve()):
        return Layout(folder, local_hooks=own_events)
    if folder.name == _HUSKY_FOLDER:
        return _layout_of_husky(folder)
    return Layout(folder, shared_scripts=own_events, first_line="#!/bin/sh\n")


def _layout_of_husky(folder: Path) -> Layout:
    """husky makes `folder` anew on each machine, keeps it out of git, and leaves other files in it alone."""
    scripts = tuple(folder.parent / event for event in _HUSKY_EVENTS)
    if not (folder / _HUSKY_RUNNER).is_file():  # Nothing would keep a file of ours there out of git yet.
        return Layout(folder, shared_scripts=scripts)
    return Layout(folder, local_hooks=(folder / "post-index-change",), shared_scripts=scripts)


def _layouts_in_work_tree(site: ProjectSite) -> Iterator[Layout]:
    """Today's, and husky's usual one, which may have been turned off since."""
    layout = _find_layout(site)
    usual_husky = _layout_of_husky(site.top / ".husky" / _HUSKY_FOLDER)
    if layout.shared_scripts:
        yield layout
    if usual_husky.folder != layout.folder:
        yield usual_husky
