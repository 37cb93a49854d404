"""The watcher: each project that was named or found, on one loop."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msd_publisher.errors import Error
from msd_publisher.system import descriptors
from msd_publisher.watcher import running
from msd_publisher.watcher.changes import Plans, Update, Updates
from msd_publisher.watcher.discovery import Discovery, Roster
from msd_publisher.watcher.loop import WatchLoop, WatchOptions
from msd_publisher.watcher.notifier import Notifier
from msd_publisher.watcher.session_job import SessionJob
from msd_publisher.watcher.watched_project import WatchedProject
from msd_publisher.workspace import search
from msd_publisher.workspace.project import PLANNING


class Watcher:
    """`tell` and `warn` are called on the thread that runs it."""

    def __init__(
        self,
        *,
        named: Sequence[Path],
        under: Sequence[Path],
        tell: Callable[[Update], None],
        warn: Callable[[Error], None],
        options: WatchOptions,
        notifier: Notifier | None = None,
        tells_beside_a_rival: bool = False,
    ) -> None:
        self.loop = WatchLoop([*named, *under], warn, options)
        self._sessions = SessionJob(self.loop, self._note_sessions, marks_seen=True)
        self._updates = Updates(tell, self._sessions.sessions)
        self._notifier = notifier
        self._tells_beside_a_rival = tells_beside_a_rival
        self._surveyed: list[Path] | None = None
        self._unread_since_start = set(named)
        self._warn = warn
        self._under = under
        self._registrations_left = descriptors.claim_spare()
        self._is_stopping = False
        self._named = {folder: self._take_in(folder) for folder in named}
        self._found = Roster(self.loop, self._take_in, self._forget)
        self._unreadable: list[Path] = []
        self.loop.add(self._sessions)
        for watched in self._named.values():
            self.loop.add(watched)
        if under:
            self.loop.add(Discovery(self.loop, under, self._keep_found))

    def rivals(self) -> list[Error]:
        """A notice for each named project, if other watchers have them all. Otherwise none."""
        notices = [rival for watched in self._named.values() if (rival := watched.rival())]
        return notices if len(notices) == len(self._named) else []

    def run(self) -> None:
        """Keep the projects fresh until `stop`. Then let go of them."""
        running.forget_the_dead()
        self._announce(unreadable_below=self._unreadable)
        self.loop.look_at_all()
        try:
            while not self._is_stopping:
                self.loop.step()
        finally:
            self.let_go()
            self._is_stopping = False

    def let_go(self) -> None:
        """Do what is pending, and answer no more markers."""
        self.loop.finish_looks()
        for watched in [*self._named.values(), *self._found.jobs()]:
            watched.finish()
        self.loop.finish_looks()
        running.withdraw()

    def stop(self) -> None:
        """Safe on any thread, and in a signal handler."""
        self._is_stopping = True
        self.loop.wake()

    def _keep_found(self, survey: search.Survey) -> None:
        if self._surveyed is None:
            self._unread_since_start |= search.with_worktrees_in_use(survey.candidates, self._sessions.sessions)
        self._surveyed = survey.candidates
        self._keep_jobs()
        if survey.unreadable != self._unreadable:
            self._announce(unreadable_below=survey.unreadable)

    def _keep_jobs(self) -> None:
        self._found.keep(
            search.with_worktrees_in_use(self._surveyed or [], self._sessions.sessions) - self._named.keys()
        )

    def _note_sessions(self) -> None:
        self._updates.set_sessions(self._sessions.sessions)
        self._keep_jobs()
        self._notify()

    def _note_plans(self, project: Path, plans: Plans) -> None:
        self._updates.set_plans(project, plans)
        self._notify(as_at_start=project if project in self._unread_since_start else None)
        self._unread_since_start.discard(project)

    def _notify(self, as_at_start: Path | None = None) -> None:
        if self._notifier:
            self._notifier.note(self._updates.overviews(), as_at_start)

    def _announce(self, *, unreadable_below: list[Path]) -> None:
        """Record what we watch, and say which folders have newly turned out to be closed to us."""
        given = [*self._under, *(folder / PLANNING for folder in self._named)]
        unreadable = list(dict.fromkeys([*unreadable_below, *filter(search.is_unreadable, given)]))
        running.announce(
            under=self._under, named=list(self._named), unreadable=unreadable, notifies=bool(self._notifier)
        )
        for folder in unreadable:
            if folder not in self._unreadable:
                self._warn(running.unreadable_notice(folder))
        self._unreadable = unreadable

    def _take_in(self, folder: Path) -> WatchedProject:
        watched = WatchedProject(
            folder,
            self.loop,
            self._note_plans,
            self._warn,
            may_register=self._registrations_left > 0,
            tells_beside_a_rival=self._tells_beside_a_rival,
        )
        self._registrations_left -= watched.may_register
        return watched

    def _forget(self, folder: Path, watched: WatchedProject) -> None:
        self._updates.forget(folder)
        self._notify()
        watched.leave()
        self._registrations_left += watched.may_register
