"""msd-watch: keep projects fresh until stopped."""

import os
import signal
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.cli.watch import printing
from msd_publisher.cli.watch.output_queue import OutputQueue
from msd_publisher.errors import Error, FileError, NoProjectError
from msd_publisher.system import becoming, paths, processes, streams, timing
from msd_publisher.watcher import notifications, replacement
from msd_publisher.watcher.changes import Update
from msd_publisher.watcher.loop import WatchOptions
from msd_publisher.watcher.notifier import Notifier
from msd_publisher.watcher.watcher import Watcher
from msd_publisher.workspace import project, search

PROGRAM = "msd-watch"
_DESCRIPTION = "Keep .planning/state.json fresh until stopped, with one line for each change."
_EXAMPLES = """examples:
  msd-watch                  this project
  msd-watch --under ~/code   every project and worktree there, later ones too
  msd-watch --under ~/code --notify"""
_NOT_READ = Error("nobody reads the output, so some of it is dropped. The files are still kept fresh.")


def main(words: list[str]) -> int:
    options = _parse(words)
    return console.run(PROGRAM, partial(_watch, options))


def make_parser() -> ArgumentParser:
    parser = console.parser(PROGRAM, _DESCRIPTION, _EXAMPLES)
    parser.add_argument("dirs", nargs="*", type=Path, metavar="DIR", help="a folder in a project (default: this one)")
    parser.add_argument(
        "--under",
        action="append",
        type=Path,
        default=[],
        metavar="FOLDER",
        help=f"watch every project up to {search.DEPTH} folders below this one; may be repeated",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object for each change")
    parser.add_argument("--notify", action="store_true", help="tell you when a plan or an agent needs you")
    parser.add_argument("--poll", action="store_true", help="use no file events: for NFS, WSL and container mounts")
    parser.add_argument(
        "--interval", type=float, default=timing.POLL_INTERVAL, metavar="SECONDS", help="between polls (default: 0.5)"
    )
    return parser


def _parse(words: list[str]) -> Namespace:
    parser = make_parser()
    options = parser.parse_intermixed_args(words)
    if not 0.01 <= options.interval <= 3600:
        parser.error("--interval must be between 0.01 and 3600")
    if not options.dirs and not options.under:
        options.dirs = [Path()]
    return options


def _watch(options: Namespace) -> int:
    if not options.under:  # Such a folder is waited for: the service may start before its disk is mounted.
        _refuse_if_all_are_missing(options.dirs)
    errors = OutputQueue(on_reader_gone=lambda: None, on_overflow=lambda: None)

    def warn(notice: Error) -> None:
        errors.put(partial(console.warn, PROGRAM, str(notice), notice.remedy))

    def stop_for_lack_of_a_reader() -> None:
        streams.discard_output()
        watcher.stop()

    output = OutputQueue(on_reader_gone=stop_for_lack_of_a_reader, on_overflow=partial(warn, _NOT_READ))
    named = list(dict.fromkeys(_project_folder(place, warn) for place in options.dirs))
    print_update = _printer(options, has_several=len(named) > 1 or bool(options.under))
    notifier = _started_notifier(warn) if options.notify else None
    tells_beside_a_rival = options.json or options.notify
    watcher = Watcher(
        named=named,
        under=[_folder_to_come(place, warn) for place in options.under],
        tell=lambda update: output.put(partial(print_update, update)),
        warn=warn,
        options=WatchOptions(poll=options.poll, interval=options.interval),
        notifier=notifier,
        tells_beside_a_rival=tells_beside_a_rival,
    )
    is_replaced = threading.Event()

    def stop_to_start_again() -> None:
        is_replaced.set()
        watcher.stop()

    watcher.loop.add(replacement.Replacement(stop_to_start_again))
    try:
        _serve(watcher, warn, stays_beside_rivals=bool(options.under) or tells_beside_a_rival)
    finally:
        is_all_printed = all([output.close(), errors.close()])
    if is_replaced.is_set():
        return becoming.become(replacement.own_command(), dict(os.environ))
    if not is_all_printed:
        os._exit(0)  # Python's own exit would wait for the reader.
    return 0


def _started_notifier(warn: Callable[[Error], None]) -> Notifier:
    notifier = Notifier(partial(notifications.send_in_background, warn=warn), warn)
    notifier.start()
    return notifier


def _refuse_if_all_are_missing(places: list[Path]) -> None:
    if not any(os.path.isdir(place) or search.is_unreadable(place) for place in places):
        project.real_folder(places[0])


def _project_folder(place: Path, warn: Callable[[Error], None]) -> Path:
    try:
        return project.find(place).folder
    except NoProjectError:
        if not search.is_unreadable(place / project.PLANNING):  # The watcher says that itself.
            warn(Error(f"{paths.real(place)} has no plan yet; waiting for one."))
        return paths.real(place)
    except FileError:
        return _folder_to_come(place, warn)


def _folder_to_come(place: Path, warn: Callable[[Error], None]) -> Path:
    """A folder may be on a disk that is not mounted yet."""
    try:
        return project.real_folder(place)
    except FileError as error:
        if not search.is_unreadable(place):  # The watcher says that itself.
            warn(Error(f"{error} It will be watched once it is there."))
        return paths.real(place)


def _printer(options: Namespace, *, has_several: bool) -> Callable[[Update], None]:
    if options.json:
        return printing.print_json
    return partial(printing.print_line, name_project=has_several)


def _serve(watcher: Watcher, warn: Callable[[Error], None], *, stays_beside_rivals: bool) -> None:
    received = _stop_on_signals(watcher)
    if not stays_beside_rivals and (rivals := watcher.rivals()):
        for rival in rivals:
            warn(rival)
        return
    watcher.run()
    while received == {"SIGTSTP"}:  # Ctrl-Z: we have let go, so markers publish by themselves until we resume.
        received.clear()
        processes.suspend_self()
        watcher.run()


def _stop_on_signals(watcher: Watcher) -> set[str]:
    """Gives a set that fills with the names of those that come."""
    received = set()

    def on_signal(number: int, _: object) -> None:
        received.add(signal.Signals(number).name)
        watcher.stop()

    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGTSTP", "SIGBREAK"):
        number = getattr(signal, name, None)
        is_under_nohup = name == "SIGHUP" and number and signal.getsignal(number) == signal.SIG_IGN
        if number and not is_under_nohup:
            signal.signal(number, on_signal)
    return received
