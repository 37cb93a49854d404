"""msd-state line, from a reading of the plan. `quick.line` answers first where it can."""

from argparse import Namespace
from pathlib import Path

from msd_publisher.answer import line_fields
from msd_publisher.answer.build import build
from msd_publisher.cli import console
from msd_publisher.errors import FileError, NoProjectError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.freshness.record import Fields
from msd_publisher.quick import line
from msd_publisher.sessions import payload
from msd_publisher.workspace import project as projects
from msd_publisher.workspace import roots
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import Project


def show(options: Namespace) -> int:
    if options.all:
        return _show_all(options)
    project = _find(options.place, agent=options.agent)
    if project is None:
        return 0
    own_session = payload.read().session if options.agent else ""
    fields = line.with_sessions(_fields(project, options.project, options.workstream), str(project.folder), own_session)
    text = _text(fields, options)
    if options.json:
        texts = {name: fields[name] for name in line.TEXTS}
        numbers = {name: int(fields[name]) for name in line.NUMBERS}
        console.say_json({"line": text, **texts, **numbers})
    else:
        print(text)
    return 0


def _show_all(options: Namespace) -> int:
    fields = line.of_all_sessions()
    text = _text(fields, options)
    if options.json:
        console.say_json({"line": text, "waiting": int(fields["waiting"]), "working": int(fields["working"])})
    elif text:
        print(text)
    return 0


def _text(fields: Fields, options: Namespace) -> str:
    return line.text(fields, options.format, line.WIDTH if options.width is None else options.width, options.escape)


def _find(place: str, *, agent: bool) -> Project | None:
    try:
        return projects.find(Path(payload.read().folders[0], place) if agent else place)
    except NoProjectError:
        return None
    except FileError:
        if agent or place == ".":  # A prompt in a folder that was deleted.
            return None
        raise


def _fields(project: Project, sub_project: str | None, workstream: str | None) -> Fields:
    waiting_loops = line_fields.count_waiting_loops(project, Ledger())
    try:
        root = roots.chosen(project, sub_project, workstream)
    except roots.SeveralRootsError as several:
        return line_fields.of_several(project, several.roots, waiting_loops=waiting_loops) | {"source": "markdown"}
    answer = build(Context(project), root)
    source = "markdown" if answer.is_stale() else "file"
    usual = roots.meant_without_a_choice(project, Ledger())
    return line_fields.of(answer, usual, waiting_loops=waiting_loops) | {"source": source}
