"""What keeps a project's snapshot fresh now, and what does not."""

from msd_publisher.errors import Error
from msd_publisher.install import agents, git_hooks, pre_commit
from msd_publisher.install.items import Item
from msd_publisher.install.sites import ProjectSite as Site
from msd_publisher.marker import liveness


def survey(site: Site) -> list[Item]:
    items = _git(site)
    watcher = liveness.watcher_of(site.project)
    edits = f"hand edits: a watcher (pid {watcher}) has this project"
    return [
        *items,
        Item(
            "watcher",
            bool(watcher),
            edits if watcher else "hand edits: only msd-watch sees one at once, and no watcher is running",
        ),
        *agents.survey(site),
    ]


def _git(site: Site) -> list[Item]:
    repository = site.repository
    if repository is None:
        return [Item("git", False, "git commands: this project is not in a git repository")]
    items = []
    try:
        if pre_commit.Wiring(site).is_installed():
            missing = pre_commit.missing_stages(repository)
            todo = ": run pre-commit install" + "".join(f" -t {stage}" for stage in missing) if missing else ""
            items.append(
                Item("pre-commit", not missing, f"commit, checkout, merge and rebase, through pre-commit{todo}")
            )
    except Error as error:
        items.append(Item("pre-commit", False, str(error)))
    what = (
        "git stash, reset and push"
        if items and items[0].covered
        else "git commit, checkout, merge, rebase, pull, stash, reset and push"
    )
    try:
        other = git_hooks.owner(repository)
    except Error as error:
        return [*items, Item("git", False, f"{what}: {error}")]
    if other:
        covered = git_hooks.added_by_hand(site, other[1])
        why = (
            f", through {other[0]}"
            if covered
            else f": {other[0]} owns the hooks; msd-hooks install prints the lines to add"
        )
    else:
        missing = [name for name in git_hooks.HOOKS if name not in git_hooks.installed(site, repository)]
        covered = not missing
        some = f"no working {', '.join(missing)} hook; " if len(missing) < len(git_hooks.HOOKS) else ""
        why = "" if covered else f": {some}run msd-hooks install"
    return [*items, Item("git", covered, what + why)]
