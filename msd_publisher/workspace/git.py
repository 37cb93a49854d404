"""What we ask git: lazily, within a time limit, and at most three times for a publish.

No call takes `index.lock` or fires a hook, and each may fail.
"""

import os
import re
import time
from typing import NamedTuple

from msd_publisher.system import files, programs
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.workspace.git_environment import safe_environment
from msd_publisher.workspace.ledger import Ledger, is_settled
from msd_publisher.workspace.project import SNAPSHOT, Project
from msd_publisher.workspace.repository import Repository

TIMEOUT = 2.0
MOST_CALLS = 3
_OUR_FILE = r"(?:^|/)\.planning/(?:\.cache/|(?:.*/)?state\.json(?:\.\w+\.tmp)?$)"
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}
# Looking into a submodule would run its own filters.
_STATUS = ("status", "--porcelain=v2", "--branch", "-z", "--no-renames", "--ignore-submodules=dirty")
# A stash keeps ignored files in its third parent alone, so against that parent they show as deleted.
_STASHED = (
    "log", "--walk-reflogs", "--ignore-missing", "-m", "--full-history", "--no-renames", "--diff-filter=D",
    "--name-only", "--format=", "-z", "--no-ext-diff", "--no-textconv", "refs/stash",
)  # fmt: skip


class TreeStatus(NamedTuple):
    changed: frozenset[str]  # tracked paths
    untracked: frozenset[str]
    ahead: bool
    branches: tuple[str, ...]  # the current one, and its upstream

    def has_users_changes(self) -> bool:
        """Our own files never make the tree count as dirty."""
        return any(not re.search(_OUR_FILE, path) for path in self.changed | self.untracked)


class Questions:
    """Asks each question once. None is no answer. After one failure, nothing more is asked."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.repository = project.repository
        self.problem: NoAnswerError | None = None
        self.index_stamp = self.repository and files.stamp(self.repository.index)  # from before any answer
        self._answers: dict[str, list[str]] = {}
        self._status: TreeStatus | None = None
        self._status_asked_at = 0  # nanoseconds

    def has_calls_left(self) -> bool:
        return len(self._answers) < MOST_CALLS

    def tracked_snapshots(self) -> frozenset[str] | None:
        if self.repository is None or not self.repository.may_track(SNAPSHOT):
            return frozenset()
        return self._snapshots_in("ls-files", "-z")

    def stashed_snapshots(self) -> frozenset[str] | None:
        """Those that a stash has taken along, as `git stash --all` does."""
        if self.repository is None or not self.repository.may_have_stashes():
            return frozenset()
        return self._snapshots_in(*_STASHED)

    def _snapshots_in(self, *words: str) -> frozenset[str] | None:
        if self.repository is None:
            return frozenset()
        planning = os.path.dirname(self.repository.relative(os.path.join(self.project.planning, SNAPSHOT)))
        paths = self._ask(*words, "--", f":(literal){planning}")
        if paths is None:
            return None
        return frozenset(path.lstrip("\n") for path in paths if path.endswith("/" + SNAPSHOT))

    def filters(self) -> frozenset[str] | None:
        keys = self._ask("config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.", fine=(0, 1))
        if keys is None:
            return None
        return frozenset(key.removeprefix("filter.").rpartition(".")[0] for key in keys)

    def status(self) -> TreeStatus | None:
        if self._status is None and (filters := self.filters()) is not None:
            self._status_asked_at = time.time_ns()
            entries = self._ask(*_STATUS, filters=filters)
            if entries is not None:
                self._status = _parse_status(entries)
        return self._status

    def refs_have_moved_since_status(self) -> bool:
        """A ledger that noted them only afterwards holds, though the answer may be out of date."""
        if self.repository is None or self._status is None:
            return False
        stamps = filter(None, map(files.stamp, _ref_files(self.repository, self._status.branches)))
        since, now = self._status_asked_at - files.CLOCK_LAG, time.time_ns() + files.CLOCK_LAG
        return any(since <= files.changed_at(stamp) <= now for stamp in stamps)

    def follow_refs(self, ledger: Ledger) -> bool:
        """Note the files that say whether commits are unpushed. True if the ledger then shows each change that matters.

        With unpushed commits it does not: any file in the work tree can make that dirty or clean.
        """
        if self.repository is None:
            return True
        status = self.status()
        if status is None:
            return False
        paths = _ref_files(self.repository, status.branches)
        for path in paths:
            ledger.follow(path)
        # Git has read them before the ledger did, so one that changed just now may have changed in between.
        return not status.ahead and all(is_settled(files.stamp(path)) for path in paths)

    def _ask(
        self, *words: str, filters: frozenset[str] = frozenset(), fine: tuple[int, ...] = (0,)
    ) -> list[str] | None:
        if self.repository is None:
            return []
        if words[0] not in self._answers and not self.problem and self.has_calls_left():
            command = ["git", "--no-optional-locks", *words]
            try:
                printed = programs.output(command, self.repository.top, safe_environment(filters), TIMEOUT, fine)
                self._answers[words[0]] = [entry for entry in os.fsdecode(printed).split("\0") if entry]
            except NoAnswerError as error:
                self.problem = error
        return self._answers.get(words[0])


def _parse_status(entries: list[str]) -> TreeStatus:
    headers: dict[str, str] = {}
    paths: dict[str, set[str]] = {kind: set() for kind in _FIELDS_BEFORE_PATH}
    for entry in entries:
        kind = entry[0]
        if kind == "#":
            name, _, value = entry.removeprefix("# ").partition(" ")
            headers[name] = value
        elif kind in paths:
            paths[kind].add(entry.split(" ", _FIELDS_BEFORE_PATH[kind])[-1])
    return TreeStatus(
        changed=frozenset(paths["1"] | paths["u"]),
        untracked=frozenset(paths["?"]),
        ahead=not headers.get("branch.ab", "+0 ").startswith("+0 "),
        branches=tuple(headers[name] for name in ("branch.head", "branch.upstream") if name in headers),
    )


def _ref_files(repository: Repository, branches: tuple[str, ...]) -> list[str]:
    """Where git may keep the current branch, its upstream, and which those are."""
    own = ("HEAD", "reftable/tables.list")
    shared = ["config", "packed-refs", "reftable/tables.list"]
    shared += [f"refs/{kind}/{branch}" for branch in branches for kind in ("heads", "remotes")]
    paths = [os.path.join(repository.folder, name) for name in own]
    paths += [os.path.join(repository.common, name) for name in shared]
    return list(dict.fromkeys(map(os.path.normpath, paths)))
