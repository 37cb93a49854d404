"""Where a project's loops are, and which loops are a project's.

We ask `os.path` whether something exists, since pathlib raises where a folder is closed to us.
"""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.loops.model import Loop
from msd_publisher.system.files import AnyPath
from msd_publisher.system.paths import pointed_to, real, upward

SUFFIX = ".state.json"
_FOLDER_VARIABLE = "MSD_LOOP_DIR"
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
        here = real(start)
        self._checkout = _nearest(here, ".git") or _nearest(here, ".planning") or here
        self._main = _main_checkout(self._checkout)
        self._project_here = _nearest(here, ".git", ".planning") or here
        self._named = named_folder or os.environ.get(_FOLDER_VARIABLE)
        self.project = self._in_main(self._project_here)

    def variables(self) -> list[str]:
        """The variables of the environment that `folders` depends on."""
        names = [_FOLDER_VARIABLE, "HOME", "USERPROFILE"]
        if self._named and not os.path.isabs(self._named):
            names.append("PWD")
        return names

    def pointers(self) -> list[Path]:
        """The small files of git that `folders` depends on: those that tie a worktree to its main checkout."""
        git_file = self._checkout / ".git"
        git_folder = pointed_to(git_file)
        return [git_file, git_folder / "gitdir"] if git_folder else []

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
                return absolute(self._main / os.path.expanduser(folder))
        return next(filter(os.path.isdir, self.folders()), absolute(_SHARED_FOLDER))

    def files(self, names_in: Callable[[Path], list[str]]) -> list[Path]:
        names = {folder: names_in(folder) for folder in self.folders()}
        found = [
            folder / name
            for folder in _distinct(filter(names.get, names))
            for name in names[folder]
            if name.endswith(SUFFIX)
        ]
        return self._without_copies(found)

    def files_of(self, slug: str) -> list[Path]:
        candidates = [folder / (slug + SUFFIX) for folder in self.folders()]
        return self._without_copies(_distinct(filter(os.path.lexists, candidates)))

    def owns(self, loop: Loop) -> bool | None:
        """None for a loop in a shared folder that names no project."""
        recorded = loop.state.get("project")
        started_in = Path(recorded) if isinstance(recorded, str) else None
        if started_in in (self.project, self._project_here, self._main, self._checkout):
            return True
        file = Path(loop.path)
        if self._is_in_a_checkout(file) and not file.is_relative_to(absolute("~/.claude")):
            # A clone or a move outdates the recorded folder, but a sibling project's is still in here.
            return not (started_in and self._may_be_a_sibling(started_in))
        return False if started_in else None

    def require_inside(self, path: Path) -> None:
        """A cloned repository's links must not lead our writes out of it."""
        if self._named or path.parent not in self._folders_in_checkouts():
            return
        if not self._is_in_a_checkout(Path(os.path.realpath(path))):
            message = f"{path} leads outside the repository, so nothing was written."
            raise FileError(message, "Name the real folder with --dir.")

    def _may_be_a_sibling(self, folder: Path) -> bool:
        """Only a project in a subfolder has siblings."""
        return self.project != self._main and self._is_in_a_checkout(folder)

    def _folders_in_checkouts(self) -> list[Path]:
        checkouts = dict.fromkeys((self._main, self._checkout))
        return [checkout / folder for checkout in checkouts for folder in (_CODEX_FOLDER, _PI_FOLDER)]

    def _is_in_a_checkout(self, path: Path) -> bool:
        return path.is_relative_to(self._main) or path.is_relative_to(self._checkout)

    def _without_copies(self, paths: list[Path]) -> list[Path]:
        """A committed loop is checked out into each worktree, but the main checkout has the live one."""
        if self._checkout == self._main:
            return paths
        copies = {path for path in paths if path.is_relative_to(self._checkout) and self._in_main(path) in paths}
        return [path for path in paths if path not in copies]

    def _in_main(self, path: Path) -> Path:
        """The main checkout's counterpart of a path in this checkout."""
        return self._main / path.relative_to(self._checkout)


def name_of(file: Path) -> str:
    """What commands call the loop in a file. Another writer may have put another slug inside."""
    return file.name.removesuffix(SUFFIX)


def absolute(path: AnyPath) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


def _main_checkout(checkout: Path) -> Path:
    """The checkout itself, unless it is a linked worktree of a repository that has a main one."""
    git_file = checkout / ".git"
    git_folder = pointed_to(git_file)
    if git_folder is None or git_folder.parts[-3:-1] != (".git", "worktrees"):
        return checkout
    # Any folder can hold a `.git` file. Only the repository can say that the folder is its worktree.
    if pointed_to(git_folder / "gitdir") != git_file:
        return checkout
    return git_folder.parents[2]


def _nearest(start: Path, *names: str) -> Path | None:
    for folder in upward(start):
        if any(os.path.exists(folder / name) for name in names):
            return folder
    return None


def _distinct(paths: Iterable[Path]) -> list[Path]:
    return list({real(path): path for path in paths}.values())
