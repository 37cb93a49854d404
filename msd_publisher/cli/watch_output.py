"""What msd-watch prints for an update: a line for a person, or a JSON object for each change."""

import os
import sys
import time

from msd_publisher.cli import console
from msd_publisher.snapshot.contract import Content as Json
from msd_publisher.snapshot.glance import summary
from msd_publisher.system import clock
from msd_publisher.watcher import changes
from msd_publisher.watcher.news import Update
from msd_publisher.workspace.project import PLANNING


def print_line(update: Update, *, name_project: bool) -> None:
    text = _in_words(update)
    if not text:
        return
    if label := _label(update, name_project):
        text = f"{label}: {text}"
    console.say(text)
    sys.stdout.flush()


def print_json(update: Update) -> None:
    where = {"at": clock.timestamp(time.time()), "project": update.project, "path": update.path}
    for change in _events(update):
        console.say_json({"event": change["event"], **where, **change}, indent=False)


def _events(update: Update) -> list[Json]:
    if update.old is None:
        return [{"event": "watching", **update.new._asdict()}]
    return changes.between(update.old, update.new)


def _in_words(update: Update) -> str:
    if update.old is None:
        needs = changes.attention_words([], update.new.attention)
        return " · ".join(["watching", summary(update.new.snapshot), *needs])
    return changes.in_words(update.old, update.new)


def _label(update: Update, name_project: bool) -> str:
    """The project, where there can be several, and the workstream."""
    names = []
    if name_project:
        names.append(_short_name(update.project))
    root = os.path.relpath(os.path.dirname(update.path), os.path.join(update.project, PLANNING))
    if root != os.curdir:
        names.append(root)
    return " ".join(names)


def _short_name(project: str) -> str:
    shown = console.shown(project)
    return os.path.basename(project) if shown == os.curdir else shown
