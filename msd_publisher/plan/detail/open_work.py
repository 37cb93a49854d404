"""Work that is open outside the phases: debug sessions, quick tasks, todos and deferred items.

These are what GSD's `audit-open` lists before it closes a milestone, so they are open by its rules:
only its own words close one, and what the owner has acknowledged is left out.
A file that cannot be read is listed, since nothing says that it is closed.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from msd_publisher.plan.detail.deferred_items import open_entries
from msd_publisher.plan.detail.phase_references import PhaseNumbers
from msd_publisher.plan.folders.acknowledged import audit_status, is_marked, is_marked_at_its_status
from msd_publisher.plan.model import Phase, PlanFiles
from msd_publisher.plan.text.front_matter import FrontMatter, read_front_matter
from msd_publisher.plan.text.lines import scan
from msd_publisher.plan.text.markup import plain
from msd_publisher.plan.text.moments import Moment, read_moment

WorkKind = Literal["debug", "quick-task", "todo", "deferred-item"]

DEFERRED_ITEMS = "deferred-items.md"

_LONGEST_QUOTE = 160
_CLOSED_SESSION = ("resolved", "complete")
_AWAITS_PERSON = "awaiting_human_verify"
_KNOWLEDGE_BASE = "knowledge-base"
# GSD refuses any other slug. So a name from the repository is never more than one plain word of a command.
_DEBUG_SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,29}")
_QUICK_SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,59}")
_QUICK_ID = re.compile(r"(?:\d{6}-[0-9a-z]{3}|\d{4}-\d\d-\d\d|\d+)-")  # 260302-k4f-, 2026-03-02-, 7-
_ARCHIVED_PHASES = re.compile(r"v\d.*-phases")


class OpenWork(Struct, frozen=True):
    kind: WorkKind
    message: str
    file: str  # or a folder; from the planning root, with `/`
    line: int | None
    command: str | None  # without its prefix: `debug continue slow-start`
    phase: str | None = None  # of a deferred item in a phase that is not archived
    awaits_person: bool = False  # a debug session whose fix a person is to confirm
    updated: Moment | None = None


def debug_sessions(files: PlanFiles) -> list[OpenWork]:
    sessions = []
    for name in _markdown_in(files, "debug"):
        front = read_front_matter(files.text(f"debug/{name}") or "")
        if audit_status(front) not in _CLOSED_SESSION and not is_marked_at_its_status(front):
            sessions.append(_debug_session(name, front))
    return sessions


def other_open_work(files: PlanFiles, phases: Sequence[Phase], *, planning: str = "") -> list[OpenWork]:
    """`planning` leads from the root to `.planning/`, as `../../` does. All workstreams share its todos."""
    todos = _todos(files, f"{planning}todos/pending")
    return [*_quick_tasks(files), *todos, *_deferred_items(files, PhaseNumbers(phases))]


def _debug_session(name: str, front: FrontMatter) -> OpenWork:
    slug = name.removesuffix(".md")
    return OpenWork(
        kind="debug",
        message=_about_session(slug, front),
        file=f"debug/{name}",
        line=front.line("status"),
        command=_debug_command(slug),
        awaits_person=audit_status(front) == _AWAITS_PERSON,
        updated=read_moment(front.text("updated")) or read_moment(front.text("created")),
    )


def _about_session(slug: str, front: FrontMatter) -> str:
    if not front.text("status"):
        return f"{_quote(slug)}.md has no status, so GSD counts it as an open debug session"
    if audit_status(front) == _AWAITS_PERSON:
        wanted = f"Confirm the fix of debug session {_quote(slug)}"
    else:
        wanted = f"Debug session {_quote(slug)} is open ({_quote(audit_status(front))})"
    trigger = _quote(front.text("trigger"))
    return f"{wanted}: {trigger}" if trigger else wanted


def _debug_command(slug: str) -> str | None:
    if slug == _KNOWLEDGE_BASE:  # GSD's own notes, which its audit takes for a session
        return None
    if _DEBUG_SLUG.fullmatch(slug):
        return f"debug continue {slug}"
    return "debug"  # It offers the open sessions to choose from.


def _quick_tasks(files: PlanFiles) -> Iterator[OpenWork]:
    for task in _visible_in(files, "quick"):
        names = files.names(f"quick/{task}")
        if not names:
            continue
        summary = _quick_summary(task, names)
        if summary is None:
            yield _quick_task(task, "has not run to its end", f"quick/{task}", line=None)
            continue
        path = f"quick/{task}/{summary}"
        front = read_front_matter(files.text(path) or "")
        if audit_status(front) != "complete" and not is_marked_at_its_status(front):
            yield _quick_task(task, _about_summary(front), path, front.line("status"))


def _quick_summary(task: str, names: list[str]) -> str | None:
    summaries = [name for name in names if name == "SUMMARY.md" or name.endswith("-SUMMARY.md")]
    named_for_task = f"{task}-SUMMARY.md"
    if named_for_task in summaries:
        return named_for_task
    return next((name for name in summaries if not name.startswith(".")), None)


def _about_summary(front: FrontMatter) -> str:
    if front.text("status"):
        return f'is "{_quote(audit_status(front))}", and not "complete"'
    return 'has run, but its summary lacks "status: complete"'


def _quick_task(task: str, condition: str, file: str, line: int | None) -> OpenWork:
    own_id = _QUICK_ID.match(task)
    slug = task[own_id.end() :] if own_id else ""
    return OpenWork(
        kind="quick-task",
        message=f"Quick task {_quote(slug or task)} {condition}",
        file=file,
        line=line,
        command=f"quick resume {slug}" if _QUICK_SLUG.fullmatch(slug) else "quick list",
    )


def _todos(files: PlanFiles, folder: str) -> Iterator[OpenWork]:
    for name in _markdown_in(files, folder):
        path = f"{folder}/{name}"
        document = scan(files.text(path) or "")
        front = document.front_matter
        if is_marked(front):
            continue
        titles = (plain(line.text) for line in document.lines if line.kind == "heading" and line.level == 1)
        title = front.text("title") or next(titles, name.removesuffix(".md"))
        yield OpenWork(kind="todo", message=_quote(title), file=path, line=None, command="capture --list")


def _deferred_items(files: PlanFiles, numbers: PhaseNumbers) -> Iterator[OpenWork]:
    """Closing a milestone does not settle these: GSD goes on listing those of archived phases."""
    archives = [f"milestones/{name}" for name in files.names("milestones") if _ARCHIVED_PHASES.fullmatch(name)]
    for parent in ("phases", *archives):
        for name in _visible_in(files, parent):
            folder = f"{parent}/{name}"
            if DEFERRED_ITEMS in files.names(folder):
                yield from _deferred_in(files, folder, numbers.of_folder(folder) if parent == "phases" else None)


def _deferred_in(files: PlanFiles, folder: str, phase: str | None) -> Iterator[OpenWork]:
    path = f"{folder}/{DEFERRED_ITEMS}"
    text = files.text(path)
    entries = [(None, f"{DEFERRED_ITEMS} cannot be read")] if text is None else open_entries(text)
    for line, words in entries:
        yield OpenWork(
            kind="deferred-item", message=_quote(words), file=path, line=line, command="audit-uat", phase=phase
        )


def _markdown_in(files: PlanFiles, folder: str) -> list[str]:
    return [name for name in _visible_in(files, folder) if name.endswith(".md")]


def _visible_in(files: PlanFiles, folder: str) -> list[str]:
    """Editors and macOS leave hidden files beside the real ones. No JSON holds a name that is not text."""
    return [name for name in files.names(folder) if name.isprintable() and not name.startswith(".")]


def _quote(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_QUOTE else line[: _LONGEST_QUOTE - 1] + "…"
