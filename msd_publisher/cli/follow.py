"""msd-state --follow: the answer at once, and again after each change.

It ends when its reader goes, even while nothing changes.
"""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from msd_publisher.cli import console
from msd_publisher.cli.state_options import StateOptions
from msd_publisher.cli.views import live, many_projects, one_project, printing
from msd_publisher.cli.views.layout import Styled
from msd_publisher.errors import Error, NoProjectError
from msd_publisher.overview.observer import Observer, in_order_of_need
from msd_publisher.snapshot.digest import Json
from msd_publisher.system import streams, terminal
from msd_publisher.watcher.follow import Answer, Following
from msd_publisher.workspace import roots
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project

PROGRAM = "msd-state"
_READER_PAUSE = 0.5  # seconds between two looks at whether the reader is still there
_KEYBOARD_PAUSE = 0.05

Whole = TypeVar("Whole")  # what --json prints
Draw = Callable[[Whole, int, float], list[Styled]]  # given the width and the time


def one(project: Project, options: StateOptions) -> int:
    _refuse_a_wrong_name(project, options)
    answer = partial(_chosen_root, options=options)
    with Following(answer, projects=[project], warn=_warn) as following:
        draw = partial(one_project.lines, unfold=options.all)
        _follow(following.wait, lambda: following.answers()[project.folder], draw, as_json=options.as_json, pinned=0)
    return 0


def many(folders: list[str], options: StateOptions) -> int:
    def whole() -> list[Json]:
        return in_order_of_need([overview for each in following.answers().values() for overview in each])

    answer = partial(_each_root, detailed=options.as_json)
    with Following(answer, under=folders, warn=_warn) as following:
        _follow(following.wait, whole, many_projects.lines, as_json=options.as_json, pinned=many_projects.HEAD_LINES)
    return 0


def _refuse_a_wrong_name(project: Project, options: StateOptions) -> None:
    with suppress(roots.SeveralRootsError):
        roots.chosen(project, options.project, options.workstream)


def _chosen_root(project: Project, ledger: Ledger, options: StateOptions) -> Answer[Json]:
    """A plan that breaks or goes, as in a checkout, may come back. So that is an answer too."""
    observer = Observer(project, ledger)
    try:
        if not project.has_plan():
            raise NoProjectError(f"there is no plan in {project.planning} now.", "It is shown when it is back.")
        overview = observer.chosen_root(options.project, options.workstream)
    except Error as error:
        overview = observer.broken(project.planning, error)
    return Answer(overview, volatile=observer.volatile)


def _each_root(project: Project, ledger: Ledger, *, detailed: bool) -> Answer[list[Json]]:
    observer = Observer(project, ledger, detailed=detailed)
    overviews = observer.each_root()
    return Answer(overviews, volatile=observer.volatile)


def _warn(error: Error) -> None:
    console.warn(PROGRAM, str(error), error.remedy)


def _follow(
    wait: Callable[[float], bool], whole: Callable[[], Whole], draw: Draw[Whole], *, as_json: bool, pinned: int
) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if as_json:
        for _ in _changes(wait):
            console.say_json(whole(), indent=False)
    elif terminal.obeys_escapes():
        _show_live(wait, whole, draw, pinned)
    else:
        _print_each(wait, whole, draw)


def _changes(wait: Callable[[float], bool]) -> Iterator[None]:
    while not streams.reader_is_gone():
        if wait(_READER_PAUSE):
            yield


def _print_each(wait: Callable[[float], bool], whole: Callable[[], Whole], draw: Draw[Whole]) -> None:
    printed = None
    for _ in _changes(wait):
        lines = draw(whole(), printing.room(), time.time())
        if lines != printed:
            printing.show([*lines, []])
        printed = lines


def _show_live(wait: Callable[[float], bool], whole: Callable[[], Whole], draw: Draw[Whole], pinned: int) -> None:
    with live.screen(pinned) as screen:
        while screen.refresh() and not streams.reader_is_gone():
            if wait(_KEYBOARD_PAUSE):
                screen.show(partial(draw, whole()))
