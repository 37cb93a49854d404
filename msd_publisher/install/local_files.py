"""Whether a file is shared with other machines, and keeping one of ours out of `git status`.

Each function raises NoAnswerError when git does not answer.
"""

import os
from pathlib import Path

from msd_publisher.install import git_client
from msd_publisher.install.edits import Edit, leftovers
from msd_publisher.install.sites import ProjectSite, Site, UserSite, below_home
from msd_publisher.system import files
from msd_publisher.workspace import exclusion, repository


def is_tracked(site: Site, path: Path) -> bool:
    """A file of the user's may be in a repository of dotfiles."""
    real = Path(os.path.realpath(path))
    around = site.repository if isinstance(site, ProjectSite) else repository.find(real.parent)
    if around is None or not real.is_relative_to(around.top):
        return False
    return git_client.tracks(around.top, real.relative_to(around.top).as_posix())


def is_synced(site: UserSite, path: Path) -> bool:
    """Whether the user may carry a file to other machines: it is linked, or git tracks it."""
    relative = below_home(path, site.home)
    unlinked = path.parent.resolve() / path.name if relative is None else site.home.resolve() / relative
    return path.resolve() != unlinked or is_tracked(site, path)


def is_ignored(site: ProjectSite, path: Path) -> bool:
    """Whether `git add -A` passes the file by. It need not exist."""
    return site.repository is not None and git_client.ignores(site.top, _relative(site, path))


def hide(site: ProjectSite, *paths: Path) -> list[Edit]:
    """List files in git's `info/exclude`, but none that git tracks or ignores already."""
    if site.repository is None:
        return []
    exclude = site.repository.exclude_file
    old = files.read(exclude)
    known = old or b""
    showing = [path for path in paths if not is_tracked(site, path) and not is_ignored(site, path)]
    entries = [entry for path in showing if (entry := _entry(site, path)) not in known]
    if not entries:
        return []
    if known and not known.endswith(b"\n"):
        known += b"\n"
    site.refuse_outside(exclude)
    return [*leftovers(exclude), Edit(exclude, old=old, new=known + b"".join(entries))]


def reveal(site: ProjectSite, *paths: Path) -> list[Edit]:
    """Take back what `hide` did."""
    if site.repository is None:
        return []
    exclude = site.repository.exclude_file
    old = files.read(exclude) or b""
    new = old
    for path in paths:
        new = new.replace(_entry(site, path), b"")
    edits = leftovers(exclude)
    if new != old:
        edits.append(Edit(exclude, old=old, new=new))
    if edits:
        site.refuse_outside(exclude)
    return edits


def _relative(site: ProjectSite, path: Path) -> str:
    return Path(os.path.relpath(os.path.realpath(path), site.top)).as_posix()


def _entry(site: ProjectSite, path: Path) -> bytes:
    pattern = exclusion.pattern_for(_relative(site, path))
    return b"# msd-hooks takes the next line out again on uninstall.\n" + pattern + b"\n"
