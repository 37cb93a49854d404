"""msd-watch: keep projects fresh until stopped."""

import os
import signal
import sys
import time
from contextlib import suppress

from msd_publisher.cli import console
from msd_publisher.cli.publishing import summary
from msd_publisher.errors import Error, NoProjectError
from msd_publisher.system import clock
from msd_publisher.watcher import changes
from msd_publisher.watcher.service import Service
from msd_publisher.watcher.tenant import Update
from msd_publisher.workspace import project

PROGRAM = "msd-watch"


def main() -> int:
    parser = console.parser(PROGRAM, "Keep .planning/state.json fresh until stopped, with one line for each change.")
    parser.add_argument("dirs", nargs="*", metavar="DIR", help="a folder in a project (default: this one)")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each change")
    parser.add_argument("--poll", action="store_true", help="use no file events: for NFS, WSL and container mounts")
    parser.add_argument("--interval", type=float, default=0.5, metavar="SECONDS", help="between polls (default: 0.5)")
    options = parser.parse_intermixed_args()
    if not 0.01 <= options.interval <= 3600:
        parser.error("--interval must be between 0.01 and 3600")
    return console.run(PROGRAM, lambda: _watch(options.dirs or ["."], options.json, options.poll, options.interval))


def _project(place: str) -> project.Project:
    try:
        return project.find(place)
    except NoProjectError:
        found = project.Project(project.real_folder(place))
        console.warn(PROGRAM, f"{found.folder} has no plan yet; waiting for one.")
        return found


def _watch(places: list[str], as_json: bool, poll: bool, interval: float) -> int:
    projects = list({found.folder: found for found in map(_project, places)}.values())
    _allow_many_files()

    def tell(news: Update | Error) -> None:
        try:
            if isinstance(news, Error):
                console.warn(PROGRAM, str(news), news.remedy)
            else:
                (_print_json if as_json else _print_line)(news, len(projects) > 1)
        except OSError as error:  # A full log disk must not stop the publishing; a reader that left does.
            if isinstance(error, BrokenPipeError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
                service.stop()

    service = Service(projects, tell, poll=poll, interval=interval)
    received: set[str] = set()

    def on_signal(number: int, _: object) -> None:
        received.add(signal.Signals(number).name)
        service.stop()

    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGTSTP"):
        number = getattr(signal, name, None)
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):  # nohup
            signal.signal(number, on_signal)
    if rivals := service.rivals():
        console.warn_of(PROGRAM, rivals)
        return 0
    service.run()
    while received == {"SIGTSTP"}:  # Ctrl-Z: we have let go, so markers publish by themselves until we resume.
        received.clear()
        os.kill(os.getpid(), signal.SIGSTOP)
        service.run()
    return 0


def _allow_many_files() -> None:
    """Each project keeps a descriptor open, and macOS starts with a limit of 256."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10240) if hard > 0 else 10240), hard))


def _print_line(update: Update, name_project: bool) -> None:
    if update.old is None:
        text = f"watching · {summary(update.new)}"
    elif found := changes.between(update.old, update.new):
        text = changes.in_words(found, update.new)
    else:
        return
    root = os.path.relpath(os.path.dirname(update.path), os.path.join(update.project, project.PLANNING))
    names = [console.shown(update.project)] * name_project + [root] * (root != ".")
    console.say(f"{' '.join(names)}: {text}" if names else text)
    sys.stdout.flush()


def _print_json(update: Update, _: bool) -> None:
    start = [{"event": "watching", "snapshot": update.new}]
    for change in start if update.old is None else changes.between(update.old, update.new):
        where = {"at": clock.timestamp(time.time()), "project": update.project, "path": update.path}
        console.say_json({"event": change["event"], **where, **change}, indent=False)
