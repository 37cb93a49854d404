"""Where a project's loops are, and which loops are a project's.

Paths here come from users and from cloned repositories. So they are examined with `os.path`, which
answers where pathlib raises: for a name that is too long, a circle of links, or an unknown `~user`.
"""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.loops.model import SUFFIX, Loop
from msd_publisher.loops.worktrees import main_checkout
from msd_publisher.system.paths import is_inside

AnyPath = str | os.PathLike[str]

_CODEX_FOLDER = ".codex/loop"
_PI_FOLDER = ".pi/plans"
_SHARED_FOLDER = "~/.claude/plans"
# What each agent sets for its shell commands. Claude Code comes last, as it often starts the others.
_AGENT_FOLDERS = {
    "CODEX_THREAD_ID": _CODEX_FOLDER,
    "PI_CODING_AGENT": _PI_FOLDER,
    "CLAUDECODE": _SHARED_FOLDER,
}


class Places:
    """The folders that one project sees: the one that is named, or else the usual ones."""

    def __init__(self, start: AnyPath, named_folder: AnyPath | None = None) -> None:
        here = Path(os.path.realpath(start))
        self._checkout = _nearest(here, ".git") or _nearest(here, ".planning") or here
        self._main = main_checkout(self._checkout)
        self._project_here = _nearest(here, ".git", ".planning") or here
        self._named = named_folder or os.environ.get("MSD_LOOP_DIR")
        self.project = self._main / self._project_here.relative_to(self._checkout)

    def folders(self) -> list[Path]:
        if self._named:
            return [absolute(self._named)]
        return [*self._folders_in_checkouts(), absolute(_SHARED_FOLDER)]

    def folder_for_a_new_loop(self) -> Path:
        """The named folder, else the running agent's, else the first that exists, else the shared one."""
        if self._named:
            return absolute(self._named)
        for variable, folder in _AGENT_FOLDERS.items():
            if os.environ.get(variable):
                return self._main / os.path.expanduser(folder)
        return next(filter(os.path.isdir, self.folders()), absolute(_SHARED_FOLDER))

    def files(self, names_in: Callable[[str], list[str]]) -> list[Path]:
        found: list[Path] = []
        for folder in _distinct(self.folders()):
            found += [folder / name for name in names_in(str(folder)) if name.endswith(SUFFIX)]
        return self._without_copies(found)

    def files_of(self, slug: str) -> list[Path]:
        candidates = [folder / (slug + SUFFIX) for folder in self.folders()]
        return self._without_copies(_distinct(filter(os.path.lexists, candidates)))

    def owns(self, loop: Loop) -> bool | None:
        """None for a loop in a shared folder that names no project."""
        recorded = loop.state.get("project")
        if recorded in (str(self.project), str(self._project_here), str(self._main), str(self._checkout)):
            return True
        if self._is_in_a_checkout(loop.path) and not is_inside(loop.path, absolute("~/.claude")):
            # A clone or a move outdates the recorded folder, but a sibling project's is still in here.
            is_a_siblings = self.project != self._main and self._is_in_a_checkout(str(recorded))
            return not is_a_siblings
        if isinstance(recorded, str):
            return False
        return None

    def require_inside(self, path: Path) -> None:
        """A cloned repository's links must not lead our writes out of it."""
        if self._named or path.parent not in self._folders_in_checkouts():
            return
        if not self._is_in_a_checkout(os.path.realpath(path)):
            message = f"{path} leads outside the repository, so nothing was written."
            raise FileError(message, "Name the real folder with --dir.")

    def _folders_in_checkouts(self) -> list[Path]:
        checkouts = dict.fromkeys((self._main, self._checkout))
        return [checkout / folder for checkout in checkouts for folder in (_CODEX_FOLDER, _PI_FOLDER)]

    def _is_in_a_checkout(self, path: str) -> bool:
        return is_inside(path, self._main) or is_inside(path, self._checkout)

    def _without_copies(self, paths: list[Path]) -> list[Path]:
        """A committed loop is checked out into each worktree, but the main checkout has the live one."""
        if self._checkout == self._main:
            return paths
        in_main = [path.relative_to(self._main) for path in paths if path.is_relative_to(self._main)]
        copies = {self._checkout / path for path in in_main}
        return [path for path in paths if path not in copies]


def absolute(path: AnyPath) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


def _nearest(start: Path, *names: str) -> Path | None:
    for folder in (start, *start.parents):
        if any(os.path.exists(folder / name) for name in names):
            return folder
    return None


def _distinct(paths: Iterable[Path]) -> list[Path]:
    return list({os.path.realpath(path): path for path in paths}.values())
