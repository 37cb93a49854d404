"""Whether a project's file is shared through git, and keeping one of ours out of `git status`."""

import os
from pathlib import Path

from msd_publisher.install import git_client
from msd_publisher.install.edits import Edit
from msd_publisher.install.sites import ProjectSite
from msd_publisher.system import files
from msd_publisher.workspace import exclusion


def is_tracked(site: ProjectSite, path: Path) -> bool:
    """Raises NoAnswerError."""
    if site.repository is None:
        return False
    return bool(git_client.ask(site.top, "ls-files", "--", f":(literal){_relative(site, path)}"))


def is_ignored(site: ProjectSite, path: Path) -> bool:
    """Whether `git add -A` passes the file by. It need not exist. Raises NoAnswerError."""
    if site.repository is None:
        return False
    return bool(git_client.ask(site.top, "check-ignore", "--", f"./{_relative(site, path)}"))


def hide(site: ProjectSite, *paths: Path) -> list[Edit]:
    """List files in git's `info/exclude`, but none that git tracks or ignores already."""
    if site.repository is None:
        return []
    exclude = Path(site.repository.exclude_file)
    old = files.read(str(exclude))
    known = old or b""
    showing = [path for path in paths if not is_tracked(site, path) and not is_ignored(site, path)]
    entries = [entry for path in showing if (entry := _entry(site, path)) not in known]
    if not entries:
        return []
    if known and not known.endswith(b"\n"):
        known += b"\n"
    return [Edit(exclude, old=old, new=known + b"".join(entries))]


def reveal(site: ProjectSite, *paths: Path) -> list[Edit]:
    """Take back what `hide` did."""
    if site.repository is None:
        return []
    exclude = Path(site.repository.exclude_file)
    old = files.read(str(exclude)) or b""
    new = old
    for path in paths:
        new = new.replace(_entry(site, path), b"")
    if new == old:
        return []
    return [Edit(exclude, old=old, new=new)]


def _relative(site: ProjectSite, path: Path) -> str:
    return Path(os.path.relpath(os.path.realpath(path), site.top)).as_posix()


def _entry(site: ProjectSite, path: Path) -> bytes:
    pattern = exclusion.pattern_for(_relative(site, path))
    return b"# msd-hooks takes the next line out again on uninstall.\n" + pattern + b"\n"
