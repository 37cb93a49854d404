"""msd-state line. On a fresh file it compares stamps, and loads neither the reader nor a JSON parser."""

from __future__ import annotations

import os
from argparse import Namespace

from msd_publisher.cli import console
from msd_publisher.cli.views import columns
from msd_publisher.errors import FileError, NoProjectError
from msd_publisher.snapshot import freshness
from msd_publisher.workspace import project as projects
from msd_publisher.workspace import roots
from msd_publisher.workspace.ledger import Ledger

_NUMBERS = ("milestone_done", "milestone_total", "milestone_percent", "done", "total", "percent")
_TEXTS = ("step", "stage", "attention", "phase", "name", "milestone", "version", "next", "label", "reason", "source")
FIELDS = (*_TEXTS, *_NUMBERS)
WIDTH = 80
ESCAPES = {"tmux": "#", "zsh": "%"}  # the character that starts a directive there, and that doubling disarms

Texts = dict[str, str]


def unknown_fields(template: str) -> list[str]:
    return [f"{{{name}}}" for name in _split(template)[1::2] if name not in FIELDS]


def show(options: Namespace) -> int:
    project = _find(options.place, agent=options.agent)
    if project is None:
        return 0
    values = _values(project, options.project, options.workstream)
    if options.as_json or "{attention}" in (options.format or ""):
        values["attention"] = _attention(project, values)
    width = WIDTH if options.width is None else options.width
    line = _joined(_filled_in(options.format, values), width, options.escape)
    if options.as_json:
        texts = {name: values[name] for name in _TEXTS}
        numbers = {name: int(values[name]) for name in _NUMBERS}
        console.say_json({"line": line, **texts, **numbers})
    else:
        print(line)
    return 0


def _find(place: str, *, agent: bool) -> projects.Project | None:
    if agent:
        from msd_publisher.marker import payload

        _, folders = payload.read()
        place = os.path.join(folders[0], place)
    try:
        return projects.find(place)
    except NoProjectError:
        return None
    except FileError:
        if agent or place == ".":  # A prompt in a folder that was deleted.
            return None
        raise


def _values(project: projects.Project, sub_project: str | None, workstream: str | None) -> Texts:
    try:
        root = roots.chosen(project, sub_project, workstream)
    except roots.SeveralRootsError as several:
        names = ", ".join(map(os.path.basename, several.roots))
        nothing = dict.fromkeys(FIELDS, "") | dict.fromkeys(_NUMBERS, "0")
        return nothing | {"source": "markdown", "kinds": "", "workstreams": names}
    if remembered := (freshness.recall(project) or {}).get(root):
        return remembered | {"source": "file"}

    from msd_publisher.snapshot import glance
    from msd_publisher.snapshot.build import build
    from msd_publisher.snapshot.context import Context

    built = build(Context(project), root)
    return glance.of(built) | {"source": "markdown" if built.is_stale() else "file"}


def _attention(project: projects.Project, values: Texts) -> str:
    """The most pressing kind, and how many more items wait: `blocker +2`."""
    from msd_publisher.loops import waiting

    kinds = values["kinds"].split() + ["loop" for _ in waiting.in_project(project.folder, Ledger())]
    kinds.sort(key=lambda kind: kind == "left-behind")
    if len(kinds) > 1:
        return f"{kinds[0]} +{len(kinds) - 1}"
    return "".join(kinds)


def _usual_line(values: Texts) -> str:
    if "workstreams" in values:
        return f"workstreams: {values['workstreams']}"
    parts = [values["version"]]
    if values["milestone_total"] != "0":
        parts.append(f"{values['milestone_done']}/{values['milestone_total']}")
    if values["phase"]:
        parts.append(f"phase {values['phase']}")
    return " · ".join(filter(None, [*parts, values["step"]]))


def _split(template: str) -> list[str]:
    """The user's own text and the names of fields, in turn."""
    first, *opened = template.split("{")
    texts = [first]
    for piece in opened:
        name, closing, after = piece.partition("}")
        if closing and f"_{name}".isidentifier():
            texts += [name, after]
        else:  # Another program's braces, as in tmux's `#{?a,b}`.
            texts[-1] += "{" + piece
    return texts


def _filled_in(template: str | None, values: Texts) -> list[str]:
    if not template:
        return ["", _usual_line(values)]
    texts = _split(template)
    texts[1::2] = [values[name] for name in texts[1::2]]
    return texts


def _joined(texts: list[str], width: int, escape: str | None) -> str:
    """Every other text is the plan's. Only those are escaped: the user's own may hold directives on purpose."""
    texts = [console.inert(text) for text in texts]
    if width:
        texts = columns.cut(texts, width)
    if escape:
        special = ESCAPES[escape]
        texts[1::2] = [text.replace(special, special * 2) for text in texts[1::2]]
    return "".join(texts)
