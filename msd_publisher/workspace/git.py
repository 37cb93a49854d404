"""What one look at a plan asks git: lazily, within a time limit, and at most three times for a publish.

No call takes `index.lock` or fires a hook, and each may fail.
"""

import os
import re
import time
from pathlib import Path, PurePosixPath

from msgspec import Struct

from msd_publisher.errors import FileError
from msd_publisher.freshness.ledger import Ledger, is_settled
from msd_publisher.system import files, timing
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.workspace import git_calls
from msd_publisher.workspace.git_calls import Call, literally
from msd_publisher.workspace.project import SNAPSHOT, Project
from msd_publisher.workspace.repository import Repository

MOST_CALLS = 3
_OUR_FILE = re.compile(r"(?:^|/)\.planning/(?:\.cache/|(?:.*/)?state\.json(?:\.\w+\.tmp)?$)")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}
_BRANCH = re.compile(rb"\Aref: refs/heads/([^\0\s]{1,1000})")
_INCLUDE = re.compile(rb"\[include", re.IGNORECASE)


class TreeStatus(Struct, frozen=True, kw_only=True):
    changed: frozenset[str]  # tracked paths
    unstaged: frozenset[str]  # those of them that differ from the index
    untracked: frozenset[str]
    ahead: bool
    branches: tuple[str, ...]  # the current one, and its upstream

    def has_users_changes(self) -> bool:
        """Our own files never make the tree count as dirty."""
        return any(not _OUR_FILE.search(path) for path in self.changed | self.untracked)


class LastCommit(Struct, frozen=True):
    """The last one that changed a file."""

    time: int
    blob: str  # the id of what the file then held


class Questions:
    """Asks each question once. None is no answer. After one failure, nothing more is asked."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.repository = project.repository
        self.problem: NoAnswerError | None = None
        self.index_stamp = files.stamp(self.repository.index) if self.repository else None  # from before any answer
        self._answers: dict[tuple[Call, tuple[str, ...]], list[str]] = {}
        self._status: TreeStatus | None = None
        self._status_asked_at = 0.0

    def tracked_snapshots(self) -> frozenset[str] | None:
        paths = self.tracked_in_plan(SNAPSHOT)
        return None if paths is None else frozenset(path for path in paths if path.endswith("/" + SNAPSHOT))

    def tracked_in_plan(self, name: str) -> list[str] | None:
        """The tracked paths in `.planning/` that have this in them, as git spells them."""
        if self.repository is None or not self.repository.may_track(name):
            return []
        planning = PurePosixPath(self.repository.relative(self.project.planning / SNAPSHOT)).parent
        paths = self._ask(Call.TRACKED, "--", literally(str(planning)))
        return None if paths is None else [path for path in paths if name in path]

    def has_stashed_any(self, snapshots: list[Path], *, since: float | None) -> bool | None:
        """Whether a stash has taken one of these untracked files along, as `git stash --all` does.

        It keeps them in its third parent alone, so they make it differ from that parent.
        """
        if self.repository is None or not self.repository.may_have_stashes():
            return False
        paths = [literally(self.repository.relative(snapshot)) for snapshot in snapshots]
        stashes = self._ask(Call.STASHES_WITH, "--", *paths)
        if stashes is None:
            return None
        times = [int(stash.split()[0]) for stash in stashes]
        return any(since is None or made_at >= since for made_at in times)

    def last_commits(self, folder: Path) -> dict[Path, LastCommit] | None:
        """For each file in a folder that was ever committed."""
        if self.repository is None or not self.repository.may_track(f"{folder.name}/"):
            return {}
        spelled = self.repository.relative(folder)
        entries = self._ask(Call.FOLDER_HISTORY, "--", literally(spelled))
        if entries is None:
            return None
        return {folder / path.removeprefix(f"{spelled}/"): commit for path, commit in _parse_history(entries).items()}

    def follow_head(self, ledger: Ledger) -> bool:
        """Note the files that say what is committed. True if the ledger then shows each new commit."""
        if self.repository is None:
            return True
        return _follow_after_git(
            [*_ref_files(self.repository, _branch_in_head(self.repository)), self.repository.index], ledger
        )

    def filters_off(self) -> dict[str, str] | None:
        """The settings under which git runs none of the repository's filters."""
        names = self._ask(Call.SETTING_NAMES, r"^filter\..*\.")
        return None if names is None else git_calls.filters_off(names)

    def status(self) -> TreeStatus | None:
        if self._status is None and (settings := self.filters_off()) is not None:
            self._status_asked_at = time.time()
            entries = self._ask(Call.STATUS, settings=settings)
            if entries is not None:
                self._status = _parse_status(entries)
        return self._status

    def knows_status(self) -> bool:
        return self._status is not None

    def refs_have_moved_since_status(self) -> bool:
        """A ledger that noted them only afterwards holds, though the answer may be out of date."""
        if self.repository is None or self._status is None:
            return False
        stamps = filter(None, map(files.stamp, _ref_files(self.repository, self._status.branches)))
        since, now = self._status_asked_at - timing.FILE_CLOCK_LAG, time.time() + timing.FILE_CLOCK_LAG
        return any(since <= files.changed_at(stamp) / 1e9 <= now for stamp in stamps)

    def follow_refs(self, ledger: Ledger) -> bool:
        """Note the files that say whether commits are unpushed. True if the ledger then shows each change that matters.

        With unpushed commits it does not: any file in the work tree can make that dirty or clean.
        """
        if self.repository is None:
            return True
        status = self.status()
        if status is None:
            return False
        are_settled = _follow_after_git(_ref_files(self.repository, status.branches), ledger)
        return are_settled and not status.ahead and not any(map(_includes_other_files, _configs(self.repository)))

    def _ask(self, call: Call, *arguments: str, settings: dict[str, str] | None = None) -> list[str] | None:
        if self.repository is None:
            return []
        question = (call, arguments)
        if question not in self._answers and not self.problem and len(self._answers) < MOST_CALLS:
            try:
                printed = git_calls.run(call, self.repository.top, *arguments, settings=settings)
                self._answers[question] = list(filter(None, printed.split("\0")))
            except NoAnswerError as error:
                self.problem = error
        return self._answers.get(question)


def _follow_after_git(paths: list[Path], ledger: Ledger) -> bool:
    """Git has read them before the ledger does. False if one changed just now, and so may have changed in between."""
    for path in paths:
        ledger.follow(path)
    return all(is_settled(files.stamp(path)) for path in paths)


def _parse_history(entries: list[str]) -> dict[str, LastCommit]:
    """Newest first: a commit's time, then for each of its files `:mode mode id id letter` and the path."""
    commits: dict[str, LastCommit] = {}
    committed_at = 0
    remaining = iter(entries)
    for entry in map(str.strip, remaining):
        if entry.startswith(":"):
            *_, blob, _ = entry.split()
            commits.setdefault(next(remaining, ""), LastCommit(committed_at, blob))
        elif entry.isdigit():
            committed_at = int(entry)
    return commits


def _parse_status(entries: list[str]) -> TreeStatus:
    headers: dict[str, str] = {}
    paths: dict[str, set[str]] = {kind: set() for kind in _FIELDS_BEFORE_PATH}
    unstaged = set()
    for entry in entries:
        kind = entry[0]
        if kind == "#":
            name, _, value = entry.removeprefix("# ").partition(" ")
            headers[name] = value
        elif kind in paths:
            *fields, path = entry.split(" ", _FIELDS_BEFORE_PATH[kind])
            paths[kind].add(path)
            if kind != "?" and not fields[1].endswith("."):  # Its second letter compares the file with the index.
                unstaged.add(path)
    return TreeStatus(
        changed=frozenset(paths["1"] | paths["u"]),
        unstaged=frozenset(unstaged),
        untracked=frozenset(paths["?"]),
        ahead=not headers.get("branch.ab", "+0 ").startswith("+0 "),
        branches=tuple(headers[name] for name in ("branch.head", "branch.upstream") if name in headers),
    )


def _ref_files(repository: Repository, branches: tuple[str, ...]) -> list[Path]:
    """Where git may keep the current branch, its upstream, and which those are."""
    shared = ["packed-refs", "reftable/tables.list"]
    shared += [f"refs/{kind}/{branch}" for branch in branches for kind in ("heads", "remotes")]
    paths = [repository.folder / name for name in ("HEAD", "reftable/tables.list")]
    paths += [repository.common / name for name in shared]
    return list(dict.fromkeys(paths + _configs(repository)))


def _branch_in_head(repository: Repository) -> tuple[str, ...]:
    """None where HEAD is detached."""
    try:
        head = files.read(repository.folder / "HEAD") or b""
    except FileError:
        return ()
    return tuple(map(os.fsdecode, _BRANCH.findall(head)))


def _configs(repository: Repository) -> list[Path]:
    return [repository.common / "config", repository.folder / "config.worktree"]


def _includes_other_files(config: Path) -> bool:
    """Any of those may name the branch's upstream."""
    try:
        return bool(_INCLUDE.search(files.read(config) or b""))
    except FileError:
        return True
