"""msd-state --follow: the answer at once, and again after each change.

It ends when its reader goes, even while nothing changes.
"""

import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.cli.views import live
from msd_publisher.cli.views.printing import Output, ScanBar, View
from msd_publisher.errors import Error
from msd_publisher.overview import needs
from msd_publisher.overview.model import Overview
from msd_publisher.overview.observer import Extent, Observer
from msd_publisher.quick.ledger import Ledger
from msd_publisher.system import streams, timing
from msd_publisher.watcher.follow import Answer, Following
from msd_publisher.workspace.project import Project

PROGRAM = "msd-state"

Plans = list[Overview]


@contextmanager
def following(
    ask: Callable[[Observer], Plans], extent: Extent, *, projects: Sequence[Project] = (), under: Sequence[Path] = ()
) -> Iterator[Following[Plans]]:
    """Gives it once its first answer is whole."""

    def answer(project: Project, ledger: Ledger) -> Answer[Plans]:
        observer = Observer(project, ledger, extent)
        plans = ask(observer)
        agents = plans[0].agents  # All plans of a project have the same.
        still_holds = partial(needs.agents_still_hold, project, agents) if agents else None
        return Answer(plans, volatile=observer.volatile, still_holds=still_holds)

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    bar = ScanBar()
    with Following(answer, projects=projects, under=under, warn=_warn, on_progress=bar.update) as followed:
        with bar:
            while not followed.wait(timing.READER_PAUSE):
                pass
        yield followed


def print_json(followed: Following[Plans], as_json: Callable[[Plans], object]) -> None:
    for value, _ in groupby(map(as_json, _answers(followed))):  # A change may not show, and then is not printed.
        console.say_json(value, indent=False)


def show(followed: Following[Plans], as_view: Callable[[Plans], View], *, pinned: int = 0) -> None:
    """`pinned` lines at the top of the live view do not scroll."""
    output = Output()
    if output.is_interactive and not output.legacy_windows:
        _show_live(followed, as_view, output, pinned)
        return
    for lines, _ in groupby(output.lines(as_view(plans), time.time()) for plans in _answers(followed)):
        output.show([*lines, []])


def _show_live(followed: Following[Plans], as_view: Callable[[Plans], View], output: Output, pinned: int) -> None:
    view = as_view(_plans(followed))
    with live.screen(output, pinned) as screen:
        while screen.refresh(view) and not streams.reader_is_gone():
            if followed.wait(timing.KEYBOARD_PAUSE):
                view = as_view(_plans(followed))


def _answers(followed: Following[Plans]) -> Iterator[Plans]:
    yield _plans(followed)
    while not streams.reader_is_gone():
        if followed.wait(timing.READER_PAUSE):
            yield _plans(followed)


def _plans(followed: Following[Plans]) -> Plans:
    return [plan for plans in followed.answers().values() for plan in plans]


def _warn(error: Error) -> None:
    console.warn(PROGRAM, str(error), error.remedy)
