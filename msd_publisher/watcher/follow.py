"""Following projects for a view: its answer at once, and again after each change.

Nothing here writes or takes a lock, so any number of followers may run, with a watcher or without.

    with Following(answer, under=folders, warn=warn) as following:
        while True:
            if following.wait(1.0):
                show(following.answers())
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, Self, TypeVar

from msd_publisher.errors import Error
from msd_publisher.publisher import settling
from msd_publisher.system import paths
from msd_publisher.watcher import pacing
from msd_publisher.watcher.discovery import Discovery
from msd_publisher.watcher.interest import Interest
from msd_publisher.watcher.loop import Look, WatchLoop, WatchOptions
from msd_publisher.watcher.outline import note_outline
from msd_publisher.watcher.schedule import Prompt
from msd_publisher.workspace import search
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project

Value = TypeVar("Value")

HALF_SAVED_WAIT = 1.0  # the longest wait for a plan that is half saved, or changes while it is read
_SOON = 0.02


class Answer(NamedTuple, Generic[Value]):
    value: Value
    volatile: bool = False  # It may change though nothing in the ledger does, so ask again on a timer.


# It notes all that it depends on in the ledger. It runs on another thread, for several projects at once.
Answerer = Callable[[Project, Ledger], Answer[Value]]


class Following(Generic[Value]):
    """`projects` always have an answer. Those found `under` folders have one while they have a plan."""

    def __init__(
        self,
        answer: Answerer[Value],
        *,
        projects: Sequence[Project] = (),
        under: Sequence[str] = (),
        warn: Callable[[Error], None],
        options: WatchOptions | None = None,
    ) -> None:
        self._answer = answer
        self._loop = WatchLoop(warn, options or WatchOptions())
        self._found: dict[str, _Follower[Value]] = {}
        self._values: dict[str, Value] = {}
        self._awaited = {project.folder for project in projects}  # for the first answer
        self._named = frozenset(self._awaited)
        self._is_searching = bool(under)
        self._has_news = True
        self._is_woken = False
        for project in projects:
            self._loop.add(_Follower(self._loop, project, answer, self._receive))
        if under:
            self._loop.add(Discovery(self._loop, [paths.real(top) for top in under], self._keep_found))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.close()

    def answers(self) -> dict[str, Value]:
        """By project folder, in the order of their paths."""
        return {folder: self._values[folder] for folder in sorted(self._values)}

    def wait(self, seconds: float) -> bool:
        """True when `answers` has changed; the first time, when it is whole. Raises what `answer` raised."""
        deadline = self._loop.clock() + seconds
        while True:
            self._loop.step(deadline - self._loop.clock())
            if self._has_news and not self._awaited and not self._is_searching:
                self._has_news = False
                return True
            if self._is_woken or self._loop.clock() >= deadline:
                self._is_woken = False
                return False

    def wake(self) -> None:
        """End the present wait, or else the next. Safe on any thread, and in a signal handler."""
        self._is_woken = True
        self._loop.wake()

    def _keep_found(self, candidates: list[str]) -> None:
        folders = set(candidates) - self._named
        if self._is_searching:
            self._is_searching = False
            self._awaited |= folders
        for folder in self._found.keys() - folders:
            self._loop.remove(self._found.pop(folder), then=partial(self._receive, folder, None))
        for folder in sorted(folders - self._found.keys()):
            self._found[folder] = _Follower(self._loop, Project(folder), self._answer_if_listed, self._receive)
            self._loop.add(self._found[folder])

    def _answer_if_listed(self, project: Project, ledger: Ledger) -> Answer[Value] | None:
        if not search.is_worth_listing(project):
            return None
        return self._answer(project, ledger)

    def _receive(self, folder: str, answer: Answer[Value] | None) -> None:
        self._awaited.discard(folder)
        if answer is None:
            self._has_news |= folder in self._values
            self._values.pop(folder, None)
        elif folder not in self._values or self._values[folder] != answer.value:
            self._has_news = True
            self._values[folder] = answer.value


class _Follower(Generic[Value]):
    """The job that keeps one project's answer."""

    def __init__(
        self,
        loop: WatchLoop,
        project: Project,
        answer: Callable[[Project, Ledger], Answer[Value] | None],
        tell: Callable[[str, Answer[Value] | None], None],
    ) -> None:
        self._loop = loop
        self._folder = project.folder
        self._answer = answer
        self._tell = tell
        self._ledger = Ledger()
        self._ask_at = -math.inf  # though nothing has changed
        self._patience = pacing.Patience(HALF_SAVED_WAIT)

    def look(self, prompt: Prompt) -> Look:
        now = self._loop.clock()
        if now < self._ask_at and not self._ledger.has_changed():
            return Look(again_in=self._ask_at - now)
        project = Project(self._folder)
        ledger = Ledger()
        note_outline(ledger, project)
        answer = self._answer(project, ledger)
        is_in_flux = settling.is_in_flux(project.roots(), self._ledger, closed=prompt is Prompt.SAVE)
        if self._patience.waits_while(is_in_flux or ledger.has_changed(), now):
            self._ask_at = now + _SOON
            return Look(again_in=_SOON)
        self._loop.call(partial(self._tell, self._folder, answer))
        self._ledger = ledger
        self._ask_at = math.inf
        if answer and answer.volatile:
            self._ask_at = now + pacing.volatile_pause(cost=self._loop.clock() - now, projects=len(self._loop))
        return Look(again_in=self._ask_at - now, has_new_interest=True)

    def interest(self) -> Interest:
        interest = Interest()
        interest.add_ledger(self._ledger)
        return interest
