"""One project's git hooks: in git's config where git runs those, else in as few files as will do."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msd_publisher.install import git_client
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import commands, config_hooks, hook_files, layouts, lfs, shared_scripts
from msd_publisher.install.sites import ProjectSite

# Release 0.1.0 had these too. They keep working until `install` runs again.
_RETIRED_EVENTS = (*lfs.EVENTS, "post-rewrite")


class GitWiring:
    """For a project in a repository. Whatever asks git raises NoAnswerError."""

    def __init__(self, site: ProjectSite) -> None:
        assert site.repository is not None
        self._site = site
        self._common = Path(site.repository.common)
        self._hooks = self._common / "hooks"
        self._relay = self._hooks / commands.RELAY

    def install(self) -> list[Edit]:
        # The retired hooks must go altogether, so the other projects that have a line in them move too.
        places = {self._site.place} | self._places_in(_RETIRED_EVENTS)
        if git_client.has_config_hooks():
            wanted = config_hooks.add_to_repository(self._common, self._site.scripts, places)
            wanted += self._remove_from(layouts.OWN_EVENTS, places)
        else:
            wanted = self._add_to_files(places)
        return wanted + self._clean_huskys_scripts(but=wanted) + self._retire(places)

    def uninstall(self) -> list[Edit]:
        own = {self._site.place}
        edits = config_hooks.remove_from_repository(self._common, self._site.place)
        edits += self._remove_from((*layouts.OWN_EVENTS, commands.RELAY), own)
        for layout in self._layouts_in_work_tree():
            for hook in layout.local_hooks:
                edits += hook_files.remove(hook, own)
            for script in layout.shared_scripts:
                edits += shared_scripts.remove(self._site, script, first_line=layout.first_line)
        return edits + self._retire(own)

    def add_relay(self) -> list[Edit]:
        return hook_files.add(self._relay, self._site.scripts, {self._site.place})

    def relay_works(self) -> bool:
        return hook_files.fires(self._relay, self._site.place)

    def layout(self) -> layouts.Layout:
        return layouts.find(self._site.top, self._common)

    def lines_to_add_by_hand(self) -> dict[Path, str]:
        """For a hooks folder outside the project, which we leave alone."""
        layout = self.layout()
        if git_client.has_config_hooks() or not layout.belongs_to_others:
            return {}
        line = commands.tagged(commands.THROUGH_RELAY, self._site.place).rstrip()
        hooks = [layout.folder / event for event in layouts.OWN_EVENTS]
        return {hook: line for hook in hooks if not shared_scripts.has_line(self._site, hook)}

    def firing_events(self) -> set[str]:
        """The events at which git will leave a marker for this project, through the user's config too."""
        names = (config_hooks.name_for(self._site.place), config_hooks.FOR_ALL_PROJECTS)
        events = {event for name in names for event in config_hooks.firing_events(self._site.top, name)}
        layout = self.layout()
        return events | {event for event in (*layouts.OWN_EVENTS, *_RETIRED_EVENTS) if self._fires(layout, event)}

    def stands_in_the_way_of_lfs(self) -> bool:
        return bool(self._places_in(lfs.EVENTS))

    def has_kept_lfs_from_uploading(self) -> bool:
        pre_push = hook_files.read(self._hooks / "pre-push")
        return bool(pre_push.places()) and "lfs pre-push" not in pre_push.text and lfs.is_used(self._common)

    def _fires(self, layout: layouts.Layout, event: str) -> bool:
        hook = layout.folder / event
        if hook_files.fires(hook, self._site.place):
            return True
        script = next((script for script in layout.shared_scripts if script.name == event), hook)
        return hook_files.is_enabled(hook) and shared_scripts.has_line(self._site, script) and self.relay_works()

    def _add_to_files(self, places: set[str]) -> list[Edit]:
        layout = self.layout()
        edits = []
        for hook in layout.local_hooks:
            edits += hook_files.add(hook, self._site.scripts, places)
        for script in layout.shared_scripts:
            edits += shared_scripts.add(self._site, script, first_line=layout.first_line)
        if layout.shared_scripts or layout.belongs_to_others:
            edits += self.add_relay()
        return edits

    def _layouts_in_work_tree(self) -> Iterator[layouts.Layout]:
        """Today's, and husky's usual one, which may have been turned off since."""
        layout = self.layout()
        usual_husky = layouts.of_husky(self._site.top / ".husky" / "_")
        if layout.shared_scripts:
            yield layout
        if usual_husky.folder != layout.folder:
            yield usual_husky

    def _clean_huskys_scripts(self, *, but: list[Edit]) -> list[Edit]:
        edited = {edit.path for edit in but}
        scripts = [self._site.top / ".husky" / event for event in (*_RETIRED_EVENTS, "post-index-change")]
        untouched = [script for script in scripts if script not in edited]
        return [edit for script in untouched for edit in shared_scripts.remove_line_added_by_hand(self._site, script)]

    def _retire(self, places: set[str]) -> list[Edit]:
        edits = self._remove_from(_RETIRED_EVENTS, places)
        if edits and lfs.is_used(self._common):
            edits[-1] = edits[-1].followed_by(partial(lfs.restore_hooks, self._site.top))
        return edits

    def _remove_from(self, events: tuple[str, ...], places: set[str]) -> list[Edit]:
        return [edit for event in events for edit in hook_files.remove(self._hooks / event, places)]

    def _places_in(self, events: tuple[str, ...]) -> set[str]:
        return {place for event in events for place in hook_files.places_in(self._hooks / event)}
