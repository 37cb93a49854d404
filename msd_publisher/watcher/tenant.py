"""One watched project. `look` is all that is ever done for it, and by one thread at a time."""

import os
import random
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from msd_publisher.errors import Error
from msd_publisher.marker import leaving as marker
from msd_publisher.marker.inbox import Inbox
from msd_publisher.marker.post import Post
from msd_publisher.publisher import activity, tracking
from msd_publisher.publisher.background import in_background
from msd_publisher.publisher.report import Report
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Context
from msd_publisher.system import files
from msd_publisher.watcher.events import Listener, Watch, Watches
from msd_publisher.workspace import git, settings
from msd_publisher.workspace.project import SNAPSHOT, Project

_BUSY, _AWAITING, _LONGEST_RETRY = 0.1, 0.2, 30.0
TREE_CHECK = 5.0  # the shortest pause between two looks at whether the work tree is dirty
TREE_SHARE = 1 / 400  # of the time, for those looks in all projects together


class Update(NamedTuple):
    """A planning root's snapshot, with the one that was last told of; None at the start."""

    project: str
    path: str
    old: dict[str, Any] | None
    new: dict[str, Any]


class Shared(NamedTuple):
    watches: Watches | None  # None under --poll
    tell: Callable[[Update | Error], None]
    poll: float  # seconds between looks where there are no events
    safety: float  # seconds between looks where there are
    projects: int


class Tenant:
    def __init__(self, project: Project, shared: Shared, listener: Listener) -> None:
        self.project = project
        self.polled = shared.watches is None
        self._shared, self._listener = shared, listener
        self._inbox = Inbox(project)
        self._post = Post()
        self._lock: int | None = None  # Holding it is being the project's watcher.
        self._watching: list[Watch] = []
        self._repository: git.Repository | None = None  # set while git has a say in the snapshot
        self._seen: dict[str, files.Stamp | None] = {}
        self._roots: list[str] = []
        self._told: dict[str, dict[str, Any]] = {}
        self._said: set[str] = set()
        self._retry = 0.0  # the pause after a failure, doubling
        self._busy = False
        self._due: float | None = 0.0  # when to publish though nothing has changed, on the monotonic clock

    def rival(self) -> Error | None:
        """Take the project. If another watcher has it, say which."""
        self._lock = 0
        return self._post.take(self.project)

    def release(self) -> None:
        self._post.release()
        self._lock = None

    def look(self, prompted: bool) -> float:
        """Publish if an event `prompted` it or anything has changed. Gives the seconds until the next look."""
        prompted |= self._subscribe()
        try:
            if not self.project.has_plan():
                self.release()
                self._inbox.hand_back()
                # A watch on the project's folder sees `.planning/` come, but not each file that makes it a plan.
                watched = os.path.isdir(self.project.folder) and not os.path.lexists(self.project.planning)
                return self._shared.safety if watched and not self.polled else self._shared.poll
            if rival := self.rival():
                self._say([rival])
                return self._shared.safety
            now = time.monotonic()
            self._inbox.collect(now)
        except Error as error:
            self._say([error])
            return TREE_CHECK
        if prompted or self._inbox.cause() or self._is_due() or self._has_changed():
            self._publish()
            if self._subscribe():
                self._due = 0.0
        return self._pause()

    def finish(self, prompted: bool) -> None:
        """Stop answering, then do what is pending. What cannot be done now goes to a detached publisher."""
        if self._lock is None:
            return
        self.release()
        if self.project.has_plan():
            with suppress(Error):
                self._inbox.collect(time.monotonic())
            if prompted or self._busy or self._inbox.cause() or self._has_changed():
                self._publish()
        for pid, boundary in self._inbox.hand_back() + ([(0, "msd-watch")] if self._busy else []):
            marker.leave(self.project.folder, boundary, pid)

    def _publish(self) -> None:
        started = time.monotonic()
        roots = self.project.roots()
        self._seen = {path: files.stamp(path) for path in self._files(roots)}
        cause = self._inbox.cause()
        report, failure = in_background(self.project, cause, hurried=not self._busy)
        self._busy = bool(report and report.is_busy())
        self._retry = min(self._retry * 2 or 1.0, _LONGEST_RETRY) if failure else 0.0
        pauses = [self._retry] if failure else []
        notices = [failure] if failure else []
        if report:
            notices += self._absorb(report, announce=roots != self._roots)
            if any(outcome.built.volatile for outcome in report.outcomes) or report.warnings:
                # A slow git or many projects stretch the pause, so that all these looks stay cheap.
                cost = time.monotonic() - started
                pauses.append(max(TREE_CHECK, self._shared.projects * min(cost / TREE_SHARE, _LONGEST_RETRY)))
        pauses += [_BUSY] * self._busy
        self._roots = roots
        self._due = time.monotonic() + min(pauses) if pauses else None
        if not self._busy:
            self._inbox.answered()
            self._say(notices)

    def _absorb(self, report: Report, *, announce: bool) -> list[Error]:
        """Note what was read and tell what changed. Gives what a person should know."""
        tracked = [outcome.path for outcome in report.outcomes if outcome.tracked]
        if announce:
            with suppress(Error):
                tracked = tracking.tracked_snapshots(Context(self.project))
        told = {}
        for outcome in report.outcomes:
            self._seen |= {
                path: entry.stamp
                for (kind, path), entry in outcome.built.ledger.entries.items()
                if kind in ("file", "folder")
            }
            if outcome.result == "written":
                self._seen[outcome.path] = files.stamp(outcome.path)
            old = self._told.get(outcome.path)
            new = outcome.on_disk() if outcome.result in ("written", "unchanged") else old
            swapped = old and new and outcome.result == "unchanged" and not contract.same(old, new)
            if swapped and (self._git_is_at_work() or outcome.built.inputs_changed()):
                # Git itself has swapped a tracked file, and will swap it again: that is no news yet.
                new, self._busy = old, True
            if new:
                told[outcome.path] = new
                if new is not old:
                    self._shared.tell(Update(self.project.folder, outcome.path, old, new))
        self._told = told
        matters = any(outcome.built.volatile or outcome.result in ("held", "busy") for outcome in report.outcomes)
        self._repository = git.find(self.project.folder) if matters else None
        return [*map(tracking.hold_notice, tracked), *report.warnings, *report.failures()]

    def _git_is_at_work(self) -> bool:
        repository = git.find(self.project.folder)
        return bool(repository and (activity.git_at_work(repository) or activity.runner_at_work(repository)))

    def _say(self, notices: list[Error]) -> None:
        """Say each once, and again only if it comes back. That git tracks a file is said once for good."""
        for notice in notices:
            if str(notice) not in self._said:
                self._said.add(str(notice))
                self._shared.tell(notice)
        held = {str(tracking.hold_notice(os.path.join(root, SNAPSHOT))) for root in self._roots}
        self._said &= {str(notice) for notice in notices} | held

    def _files(self, roots: list[str]) -> list[str]:
        paths = [path for root in roots for path in (os.path.join(root, SNAPSHOT),)]
        if self._repository:
            paths += [os.path.join(self._repository.folder, name) for name in ("index", "HEAD", "")]
        return [*paths, settings.user_file()]

    def _has_changed(self) -> bool:
        changed = any(files.stamp(path) != stamp for path, stamp in self._seen.items())
        return changed or self.project.roots() != self._roots

    def _is_due(self) -> bool:
        return self._due is not None and time.monotonic() >= self._due

    def _pause(self) -> float:
        # At random, so that many projects do not all come due together.
        pauses = [self._shared.poll if self.polled else self._shared.safety * random.uniform(0.5, 1.5)]
        if self._due is not None:
            pauses.append(self._due - time.monotonic())
        if self._inbox.is_waiting():
            pauses.append(0.01 if self._inbox.is_counting_down() else _AWAITING)
        return max(min(pauses), 0.0)

    def _subscribe(self) -> bool:
        """Bring the watches up to date. True when events may have been missed."""
        watches = self._shared.watches
        if watches is None:
            return False
        wanted = []
        if not self.polled:
            wanted = [Watch(self.project.folder, "around"), Watch(os.path.dirname(settings.user_file()), "settings")]
            wanted.append(Watch(os.path.realpath(self.project.planning), "plan", True))
            if repository := self._repository:
                wanted += [Watch(repository.folder, "git"), Watch(os.path.join(repository.common, "refs"), "git", True)]
        old, self._watching = self._watching, wanted
        try:
            return watches.keep(self._listener, old, wanted)
        except OSError as error:
            self.polled = True
            self._shared.tell(shortage(self.project.folder, error.strerror or str(error), self._shared.poll))
            return self._subscribe() or True


def shortage(what: str, cause: str, poll: float) -> Error:
    return Error(
        f"no file events for {what} ({cause}); polling every {poll:g} s instead.",
        "On Linux, raise fs.inotify.max_user_watches and max_user_instances with sysctl, then start again.",
    )
