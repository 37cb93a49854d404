"""What msd-watch prints for an update: a line for a person, or a JSON object for each change."""

import os
import sys
import time
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.cli.words import summary
from msd_publisher.system import clock
from msd_publisher.watcher import changes
from msd_publisher.watcher.changes import Update
from msd_publisher.workspace.project import PLANNING


def print_line(update: Update, *, name_project: bool) -> None:
    text = _in_words(update)
    if not text:
        return
    if label := _label(update, name_project):
        text = f"{label}: {text}"
    console.say(f"{time.strftime('%H:%M:%S')} {text}")
    sys.stdout.flush()


def print_json(update: Update) -> None:
    where = {"at": clock.timestamp(time.time()), "project": str(update.project), "path": str(update.path)}
    events = changes.between(update.old, update.new) if update.old else [changes.first(update.new)]
    for change in events:
        console.say_json({"event": change["event"], **where, **change}, indent=False)


def _in_words(update: Update) -> str:
    if update.old is None:
        needs = changes.attention_words(None, update.new.overview)
        return " · ".join(["watching", summary(update.new.snapshot), *needs])
    return changes.in_words(update.old, update.new)


def _label(update: Update, name_project: bool) -> str:
    """The project, where there can be several, and the workstream."""
    names = []
    if name_project:
        names.append(_short_name(update.project))
    root = update.path.parent.relative_to(update.project / PLANNING)
    if root.parts:
        names.append(str(root))
    return " ".join(names)


def _short_name(project: Path) -> str:
    shown = console.shown(project)
    return project.name if shown == os.curdir else shown
