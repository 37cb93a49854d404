"""msd-state --follow: the answer at once, and again after each change.

It ends when its reader goes, even while nothing changes.
"""

import signal
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import groupby
from pathlib import Path

from msd_publisher.answer import agents
from msd_publisher.answer.model import Overview
from msd_publisher.answer.observer import Extent, Observer
from msd_publisher.cli import console
from msd_publisher.cli.state import as_json, as_text, reading
from msd_publisher.cli.state.command import PROGRAM
from msd_publisher.cli.state.scan_bar import ScanBar
from msd_publisher.cli.state.views import live, many_projects
from msd_publisher.cli.state.views.printing import Output, View, ViewEntry
from msd_publisher.errors import Error
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system import streams, timing
from msd_publisher.watcher.follow import FollowedAnswer, Following
from msd_publisher.workspace import roots
from msd_publisher.workspace.project import Project

Plans = list[Overview]


def show(options: Namespace) -> int:
    if options.view == "projects":
        _follow_many(options)
    elif project := reading.find(options):
        _follow_one(project, options)
    return 0


def _follow_many(options: Namespace) -> None:
    folders = reading.folders_meant(options)
    is_a_board = not options.json and _can_show_live()

    def content(plans: Plans) -> live.Content:
        return partial(many_projects.entries, plans, unfold=options.all, only_waiting=options.waiting)

    with _following(Observer.each_root, reading.extent(options), under=folders, marks_seen=is_a_board) as followed:
        if options.json:
            _print_json(followed, partial(as_json.listed, options))
        elif is_a_board:
            _show_live(followed, content, pinned=many_projects.HEAD_LINES)
        else:
            _print_views(followed, partial(as_text.view_of_many, options))


def _follow_one(project: Project, options: Namespace) -> None:
    def ask(observer: Observer) -> Plans:
        return [observer.chosen_root_or_broken(options.project, options.workstream)]

    def content(plans: Plans) -> live.Content:
        return lambda width, _, now: [ViewEntry(as_text.view_of_one(options, plans[0])(width, now))]

    _refuse_a_wrong_name(project, options)
    with _following(ask, reading.extent(options), projects=[project]) as followed:
        if options.json:
            _print_json(followed, lambda plans: plans[0])
        elif _can_show_live():
            _show_live(followed, content, pinned=0)
        else:
            _print_views(followed, lambda plans: as_text.view_of_one(options, plans[0]))


def _refuse_a_wrong_name(project: Project, options: Namespace) -> None:
    with suppress(roots.SeveralRootsError):
        roots.chosen(project, options.project, options.workstream)


@contextmanager
def _following(
    ask: Callable[[Observer], Plans],
    extent: Extent,
    *,
    projects: Sequence[Project] = (),
    under: Sequence[Path] = (),
    marks_seen: bool = False,
) -> Iterator[Following[Plans]]:
    """Gives it once its first answer is whole."""

    def answer(project: Project, ledger: Ledger) -> FollowedAnswer[Plans]:
        observer = Observer(project, ledger, extent)
        plans = ask(observer)
        return FollowedAnswer(plans, volatile=observer.volatile)

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    bar = ScanBar()
    with Following(
        answer, projects=projects, under=under, warn=_warn, on_progress=bar.update, marks_seen=marks_seen
    ) as followed:
        with bar:
            while not followed.wait(timing.READER_PAUSE):
                pass
        yield followed


def _print_json(followed: Following[Plans], shown: Callable[[Plans], object]) -> None:
    for value, _ in groupby(map(shown, _answers(followed))):  # A change may not show, and then is not printed.
        console.say_json(value, indent=False)


def _can_show_live() -> bool:
    output = Output()
    return output.is_interactive and not output.legacy_windows


def _print_views(followed: Following[Plans], as_view: Callable[[Plans], View]) -> None:
    output = Output()
    for lines, _ in groupby(output.lines(as_view(plans), time.time()) for plans in _answers(followed)):
        output.show([*lines, []])


def _show_live(followed: Following[Plans], content_of: Callable[[Plans], live.Content], *, pinned: int) -> None:
    """`pinned` lines at the top do not scroll."""
    content = content_of(_plans(followed))
    with live.screen(Output(), pinned, on_key=followed.wake) as screen:
        while screen.refresh(content) and not streams.reader_is_gone():
            if followed.wait(timing.READER_PAUSE):
                content = content_of(_plans(followed))


def _answers(followed: Following[Plans]) -> Iterator[Plans]:
    yield _plans(followed)
    while not streams.reader_is_gone():
        if followed.wait(timing.READER_PAUSE):
            yield _plans(followed)


def _plans(followed: Following[Plans]) -> Plans:
    return [agents.joined(plan, followed.sessions()) for plans in followed.answers().values() for plan in plans]


def _warn(error: Error) -> None:
    console.warn(PROGRAM, str(error), error.remedy)
