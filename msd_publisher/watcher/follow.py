"""Following projects for a view: its answer at once, and again after each change.

Nothing here changes a project or takes a lock, so any number of followers may run, with a watcher or without.

    with Following(answer, under=folders, warn=warn) as following:
        while True:
            if following.wait(1.0):
                show(following.answers())
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Generic, Self, TypeVar

from msgspec import Struct

from msd_publisher.errors import Error
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.publisher import guard
from msd_publisher.sessions.events import Session
from msd_publisher.system import paths, timing
from msd_publisher.watcher.discovery import Discovery, Roster
from msd_publisher.watcher.loop import Cause, Look, WatchLoop, WatchOptions
from msd_publisher.watcher.session_job import SessionJob
from msd_publisher.watcher.watched_project import ledger_of_roots
from msd_publisher.watcher.watches import Interest
from msd_publisher.workspace import search
from msd_publisher.workspace.project import Project

_PROJECTS_IN_A_SHORT_BURST = 100

Value = TypeVar("Value")


class FollowedAnswer(Struct, Generic[Value], frozen=True):
    value: Value
    volatile: bool = False  # It may change though nothing in the ledger does, so ask again on a timer.


# It notes all that it depends on in the ledger. It runs on another thread, for several projects at once.
Answerer = Callable[[Project, Ledger], FollowedAnswer[Value]]
# It gets the folders searched and None, and later the projects read and their number.
OnProgress = Callable[[int, int | None], None]


class Following(Generic[Value]):
    """`projects` always have an answer. Those found `under` folders have one while they have a plan."""

    def __init__(
        self,
        answer: Answerer[Value],
        *,
        projects: Sequence[Project] = (),
        under: Sequence[Path] = (),
        warn: Callable[[Error], None],
        on_progress: OnProgress | None = None,
        options: WatchOptions | None = None,
        marks_seen: bool = False,
    ) -> None:
        tops = [paths.real(top) for top in under]
        self._answer = answer
        self._on_progress = on_progress
        self._named = frozenset(project.folder for project in projects)
        self._loop = WatchLoop([*self._named, *tops], warn, options or WatchOptions())
        self._found = Roster(self._loop, self._follow_found, self._drop)
        self._values: dict[Path, Value] = {}
        self._awaited = set(self._named)  # for the first answer
        self._is_searching = bool(tops)  # for the first time
        self._folders_searched = 0
        self._news_since = -math.inf  # on the loop's clock; infinite while there is none
        self._is_woken = False
        self._surveyed: list[Path] = []
        self._sessions = SessionJob(self._loop, self._note_sessions, marks_seen=marks_seen)
        self._loop.add(self._sessions)
        for folder in self._named:
            self._loop.add(_FollowedProject(self._loop, folder, answer, self._receive))
        if tops:
            self._loop.add(Discovery(self._loop, tops, self._keep_found, self._count_folder))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.close()

    def answers(self) -> dict[Path, Value]:
        """By project folder, in the order of their paths."""
        return {folder: self._values[folder] for folder in sorted(self._values, key=str)}

    def sessions(self) -> list[Session]:
        return self._sessions.sessions

    def wait(self, seconds: float) -> bool:
        """True when `answers` or `sessions` has changed; at first, when all is read. Raises what `answer` raised."""
        deadline = self._loop.clock() + seconds
        while True:
            self._loop.step(0 if self._has_news() else deadline - self._loop.clock())
            if self._is_searching or self._awaited:
                self._show_progress()
            elif self._has_news():
                self._news_since = math.inf
                return True
            if self._is_woken or self._loop.clock() >= deadline:
                self._is_woken = False
                return False

    def wake(self) -> None:
        """End the present wait, or else the next. Safe on any thread, and in a signal handler."""
        self._is_woken = True
        self._loop.wake()

    def _has_news(self) -> bool:
        """A burst is one piece of news. With many projects each answer costs more, so it may wait longer."""
        if self._is_searching or self._awaited or self._news_since == math.inf:
            return False
        patience = timing.BURST_PATIENCE * max(len(self._values) / _PROJECTS_IN_A_SHORT_BURST, 1)
        return self._loop.clock() - self._news_since > patience or not self._loop.has_events_to_answer()

    def _note_news(self) -> None:
        self._news_since = min(self._news_since, self._loop.clock())

    def _note_sessions(self) -> None:
        self._note_news()
        self._found.keep(self._folders_found())

    def _folders_found(self) -> set[Path]:
        return search.with_worktrees_in_use(self._surveyed, self.sessions()) - self._named

    def _count_folder(self, _: Path) -> None:
        self._folders_searched += 1

    def _show_progress(self) -> None:
        if self._on_progress is None:
            return
        if self._is_searching:
            self._on_progress(self._folders_searched, None)
        else:
            total = len(self._named) + len(self._found)
            self._on_progress(total - len(self._awaited), total)

    def _keep_found(self, survey: search.Survey) -> None:
        self._surveyed = survey.candidates
        folders = self._folders_found()
        if self._is_searching:
            self._is_searching = False
            self._awaited |= folders
        self._found.keep(folders)

    def _follow_found(self, folder: Path) -> "_FollowedProject[Value]":
        return _FollowedProject(self._loop, folder, self._answer_if_listed, self._receive)

    def _drop(self, folder: Path, _: "_FollowedProject[Value]") -> None:
        self._receive(folder, None)

    def _answer_if_listed(self, project: Project, ledger: Ledger) -> FollowedAnswer[Value] | None:
        if not search.is_worth_listing(project):
            return None
        return self._answer(project, ledger)

    def _receive(self, folder: Path, answer: FollowedAnswer[Value] | None) -> None:
        self._awaited.discard(folder)
        if answer is None:
            if self._values.pop(folder, None) is not None:
                self._note_news()
        elif folder not in self._values or self._values[folder] != answer.value:
            self._note_news()
            self._values[folder] = answer.value


class _FollowedProject(Generic[Value]):
    """The job that keeps one project's answer."""

    def __init__(
        self,
        loop: WatchLoop,
        folder: Path,
        answer: Callable[[Project, Ledger], FollowedAnswer[Value] | None],
        tell: Callable[[Path, FollowedAnswer[Value] | None], None],
    ) -> None:
        self._loop = loop
        self._folder = folder
        self._answer = answer
        self._tell = tell
        self._ledger = Ledger()
        self._expires_at = -math.inf
        self._in_flux_since = math.inf
        self._pause_for_git = guard.PauseForGit()

    def look(self, cause: Cause) -> Look:
        project = Project(self._folder)
        now = self._loop.clock()
        if self._pause_for_git.must_wait(project, now, after_an_event=cause is not Cause.TIMER):
            return Look(again_in=timing.LOOK_LATER)
        if now < self._expires_at and not self._ledger.has_changed():
            return Look(again_in=self._expires_at - now)
        ledger = ledger_of_roots(project)
        answer = self._answer(project, ledger)
        is_half_saved = guard.is_in_flux(project.roots(), self._ledger, save_has_ended=cause is Cause.SAVE)
        if (is_half_saved or _is_overtaken(project, answer, ledger)) and self._has_patience(now):
            self._expires_at = now
            return Look(again_in=timing.FOLLOWER_RETRY)
        self._loop.call(partial(self._tell, self._folder, answer))
        self._ledger = ledger
        self._in_flux_since = self._expires_at = math.inf
        if answer and answer.volatile:
            self._expires_at = now + self._loop.pause_before_asking_git(cost=self._loop.clock() - now)
        return Look(again_in=self._expires_at - now, has_new_interest=True)

    def interest(self) -> Interest:
        interest = Interest()
        interest.add_ledger(self._ledger)
        return interest

    def _has_patience(self, now: float) -> bool:
        self._in_flux_since = min(self._in_flux_since, now)
        return now - self._in_flux_since < timing.FOLLOWER_PATIENCE


def _is_overtaken(project: Project, answer: FollowedAnswer[Value] | None, ledger: Ledger) -> bool:
    """A plan that was away only while we looked for it leaves no trace in the ledger."""
    return ledger.has_changed() or (answer is None and search.is_worth_listing(project))
