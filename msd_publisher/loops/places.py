"""Where a project's loops are, and which loops are a project's. The status line imports this, so no pathlib."""

from __future__ import annotations

import os

from msd_publisher.errors import FileError
from msd_publisher.system.paths import AnyPath, is_inside, pointed_to, real, upward

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from msd_publisher.loops.model import Loop


SUFFIX = ".state.json"
_CODEX_FOLDER = os.path.join(".codex", "loop")
_PI_FOLDER = os.path.join(".pi", "plans")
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
        self._named = named_folder or os.environ.get("MSD_LOOP_DIR")
        self.project = self._in_main(self._project_here)

    def folders(self) -> list[str]:
        if self._named:
            return [absolute(self._named)]
        return [*self._folders_in_checkouts(), absolute(_SHARED_FOLDER)]

    def folder_for_a_new_loop(self) -> str:
        """The named folder, else the running agent's, else the first that exists, else the shared one."""
        if self._named:
            return absolute(self._named)
        for variable, folder in _AGENT_FOLDERS.items():
            if os.environ.get(variable):
                return absolute(os.path.join(self._main, os.path.expanduser(folder)))
        return next(filter(os.path.isdir, self.folders()), absolute(_SHARED_FOLDER))

    def files(self, names_in: Callable[[str], list[str]]) -> list[str]:
        found: list[str] = []
        for folder in _distinct(self.folders()):
            found += [os.path.join(folder, name) for name in names_in(folder) if name.endswith(SUFFIX)]
        return self._without_copies(found)

    def files_of(self, slug: str) -> list[str]:
        candidates = [os.path.join(folder, slug + SUFFIX) for folder in self.folders()]
        return self._without_copies(_distinct(filter(os.path.lexists, candidates)))

    def owns(self, loop: Loop) -> bool | None:
        """None for a loop in a shared folder that names no project."""
        recorded = loop.state.get("project")
        if recorded in (self.project, self._project_here, self._main, self._checkout):
            return True
        if self._is_in_a_checkout(loop.path) and not is_inside(loop.path, absolute("~/.claude")):
            # A clone or a move outdates the recorded folder, but a sibling project's is still in here.
            is_a_siblings = self.project != self._main and self._is_in_a_checkout(str(recorded))
            return not is_a_siblings
        if isinstance(recorded, str):
            return False
        return None

    def require_inside(self, path: str) -> None:
        """A cloned repository's links must not lead our writes out of it."""
        if self._named or os.path.dirname(path) not in self._folders_in_checkouts():
            return
        if not self._is_in_a_checkout(os.path.realpath(path)):
            message = f"{path} leads outside the repository, so nothing was written."
            raise FileError(message, "Name the real folder with --dir.")

    def _folders_in_checkouts(self) -> list[str]:
        checkouts = dict.fromkeys((self._main, self._checkout))
        return [os.path.join(checkout, folder) for checkout in checkouts for folder in (_CODEX_FOLDER, _PI_FOLDER)]

    def _is_in_a_checkout(self, path: str) -> bool:
        return is_inside(path, self._main) or is_inside(path, self._checkout)

    def _without_copies(self, paths: list[str]) -> list[str]:
        """A committed loop is checked out into each worktree, but the main checkout has the live one."""
        if self._checkout == self._main:
            return paths
        copies = {path for path in paths if is_inside(path, self._checkout) and self._in_main(path) in paths}
        return [path for path in paths if path not in copies]

    def _in_main(self, path: str) -> str:
        """The main checkout's counterpart of a path in this checkout."""
        return self._main + path.removeprefix(self._checkout)


def absolute(path: AnyPath) -> str:
    return os.path.abspath(os.path.expanduser(path))


def _main_checkout(checkout: str) -> str:
    """The checkout itself, unless it is a linked worktree of a repository that has a main one."""
    git_file = os.path.join(checkout, ".git")
    git_folder = pointed_to(git_file)
    if git_folder is None:
        return checkout
    main, is_a_worktrees, _ = git_folder.rpartition(os.sep + os.path.join(".git", "worktrees", ""))
    # Any folder can hold a `.git` file. Only the repository can say that the folder is its worktree.
    if is_a_worktrees and pointed_to(os.path.join(git_folder, "gitdir")) == git_file:
        return main
    return checkout


def _nearest(start: str, *names: str) -> str | None:
    for folder in upward(start):
        if any(os.path.exists(os.path.join(folder, name)) for name in names):
            return folder
    return None


def _distinct(paths: Iterable[str]) -> list[str]:
    return list({real(path): path for path in paths}.values())
