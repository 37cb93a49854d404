"""Which git commands refresh a project's `state.json`. Only a hook that will fire counts."""

from msd_publisher.errors import Error
from msd_publisher.install import git_client
from msd_publisher.install.git_hooks.wiring import GitWiring
from msd_publisher.install.items import Item
from msd_publisher.install.runners import wiring as runners
from msd_publisher.install.sites import ProjectSite

# Each command, and the events of which one is enough to see it.
_SEEN_AT = {
    "commit": {"post-commit", "prepare-commit-msg"},
    "checkout": {"post-index-change", "post-checkout"},
    "merge": {"post-index-change", "post-merge"},
    "rebase": {"post-index-change", "post-rewrite"},
    "pull": {"post-index-change"},
    "stash": {"post-index-change"},
    "reset": {"post-index-change"},
    "push": {"pre-push"},
}
_SEEN_BY_RUNNER = ["commit", "checkout", "merge", "rebase", "pull"]
ALL_COMMANDS = list(_SEEN_AT)

_PUSH_IS_UNSEEN = Item(
    name="push",
    covered=False,
    text=f"git push, which only ends the advice to ship: needs git {git_client.FIRST_WITH_CONFIG_HOOKS} or msd-watch",
)
_LFS_IS_BLOCKED = Item(
    name="lfs",
    covered=False,
    text="Git LFS: hooks of an older msd-hooks are in its way, so a push may upload no large file; "
    "run msd-hooks install",
)


def survey(site: ProjectSite) -> list[Item]:
    if site.repository is None:
        return [Item(name="git", covered=False, text="git commands: this project is not in a git repository")]
    wiring = GitWiring(site)
    items = _runner_items(site, wiring)
    wanted = ALL_COMMANDS
    if any(item.covered for item in items):
        wanted = [command for command in ALL_COMMANDS if command not in _SEEN_BY_RUNNER]
    try:
        items += _hook_items(wiring, wanted)
    except Error as error:
        items.append(Item(name="git", covered=False, text=f"git {listed(wanted)}: {error}"))
    if wiring.stands_in_the_way_of_lfs():
        items.append(_LFS_IS_BLOCKED)
    return items


def listed(commands: list[str]) -> str:
    *others, last = commands
    if not others:
        return last
    return f"{', '.join(others)} and {last}"


def _hook_items(wiring: GitWiring, wanted: list[str]) -> list[Item]:
    events = wiring.firing_events()
    seen = [command for command in wanted if _SEEN_AT[command] & events]
    unseen = [command for command in wanted if command not in (*seen, "push")]
    if unseen:
        return [Item(name="git", covered=False, text=f"git {listed(unseen)}: {_remedy(wiring)}")]
    covered = Item(name="git", covered=True, text=f"git {listed(seen)}")
    if "push" not in seen:
        return [covered, _PUSH_IS_UNSEEN]
    return [covered]


def _remedy(wiring: GitWiring) -> str:
    if wiring.lines_to_add_by_hand():
        return "the hooks folder is outside the project; msd-hooks install prints the lines to add"
    return "no working hook; run msd-hooks install"


def _runner_items(site: ProjectSite, wiring: GitWiring) -> list[Item]:
    try:
        if not runners.has_entry(site):
            return []
        fault = _runner_fault(site, wiring)
    except Error as error:
        return [Item(name="pre-commit", covered=False, text=str(error))]
    what = f"{listed(_SEEN_BY_RUNNER)}, through {runners.runner_of(site)}"
    if fault:
        return [Item(name="pre-commit", covered=False, text=f"{what}: {fault}")]
    return [Item(name="pre-commit", covered=True, text=what)]


def _runner_fault(site: ProjectSite, wiring: GitWiring) -> str | None:
    if not runners.entry_works(site, relay_works=wiring.relay_works()):
        return "its entry finds no msd-mark; run msd-hooks install --pre-commit"
    if missing := runners.missing_stages(wiring.layout().folder):
        return f"run {runners.runner_of(site)} install" + "".join(f" -t {stage}" for stage in missing)
    return None
