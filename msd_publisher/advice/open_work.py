"""Work that is open outside the phases: quick tasks, todos and deferred items.

These are what GSD's `audit-open` lists before it closes a milestone, so they are open by its rules:
only its own words close one, and what the owner has acknowledged is left out.
A file that cannot be read is listed, since nothing says that it is closed.
"""

from collections.abc import Iterator

from msd_publisher.advice.items import item, markdown_in, quote, visible_in
from msd_publisher.advice.model import Attention
from msd_publisher.plan.detail.deferred_items import open_entries
from msd_publisher.plan.detail.phase_references import PhaseNumbers
from msd_publisher.plan.folders.acknowledged import audit_status, is_marked, is_marked_at_its_status
from msd_publisher.plan.model import PlanFiles, Source
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.front_matter import FrontMatter, read_front_matter
from msd_publisher.plan.text.lines import scan
from msd_publisher.plan.text.markup import plain

DEFERRED_ITEMS = "deferred-items.md"

# GSD refuses any other slug. So a name from the repository is never more than one plain word of a command.
_QUICK_SLUG = patterns.lazy(r"[a-z0-9][a-z0-9-]{0,59}")
_QUICK_ID = patterns.lazy(r"(?:\d{6}-[0-9a-z]{3}|\d{4}-\d\d-\d\d|\d+)-")  # 260302-k4f-, 2026-03-02-, 7-
_ARCHIVED_PHASES = patterns.lazy(r"v\d.*-phases")


def open_work(files: PlanFiles, numbers: PhaseNumbers, *, planning: str = "") -> list[Attention]:
    """`planning` leads from the root to `.planning/`, as `../../` does. All workstreams share its todos."""
    todos = _todos(files, f"{planning}todos/pending")
    return [*_quick_tasks(files), *todos, *_deferred_items(files, numbers)]


def _quick_tasks(files: PlanFiles) -> Iterator[Attention]:
    for task in visible_in(files, "quick"):
        names = files.names(f"quick/{task}")
        if not names:
            continue
        summary = _quick_summary(task, names)
        if summary is None:
            yield _quick_task(task, "has not run to its end", Source(f"quick/{task}"))
            continue
        path = f"quick/{task}/{summary}"
        front = files.parsed(path, read_front_matter) or read_front_matter("")
        if audit_status(front) != "complete" and not is_marked_at_its_status(front):
            yield _quick_task(task, _about_summary(front), Source(path, front.line("status")))


def _quick_summary(task: str, names: list[str]) -> str | None:
    summaries = [name for name in names if name == "SUMMARY.md" or name.endswith("-SUMMARY.md")]
    named_for_task = f"{task}-SUMMARY.md"
    if named_for_task in summaries:
        return named_for_task
    return next((name for name in summaries if not name.startswith(".")), None)


def _about_summary(front: FrontMatter) -> str:
    if front.text("status"):
        return f'is "{quote(audit_status(front))}", and not "complete"'
    return 'has run, but its summary lacks "status: complete"'


def _quick_task(task: str, condition: str, source: Source) -> Attention:
    own_id = _QUICK_ID.match(task)
    slug = task[own_id.end() :] if own_id else ""
    command = f"quick resume {slug}" if _QUICK_SLUG.fullmatch(slug) else "quick list"
    return item("quick-task", None, f"Quick task {quote(slug or task)} {condition}", source, command)


def _todos(files: PlanFiles, folder: str) -> Iterator[Attention]:
    for name in markdown_in(files, folder):
        path = f"{folder}/{name}"
        text = files.text(path) or ""
        front = read_front_matter(text)
        if not is_marked(front):
            title = front.text("title") or _first_title(text) or name.removesuffix(".md")
            yield item("todo", None, quote(title), Source(path), "capture --list")


def _first_title(text: str) -> str:
    return next((plain(line.text) for line in scan(text).lines if line.kind == "heading" and line.level == 1), "")


def _deferred_items(files: PlanFiles, numbers: PhaseNumbers) -> Iterator[Attention]:
    """Closing a milestone does not settle these: GSD goes on listing those of archived phases."""
    archives = [f"milestones/{name}" for name in files.names("milestones") if _ARCHIVED_PHASES.fullmatch(name)]
    for parent in ("phases", *archives):
        for name in visible_in(files, parent):
            folder = f"{parent}/{name}"
            if DEFERRED_ITEMS in files.names(folder):
                yield from _deferred_in(files, folder, numbers.of_folder(folder) if parent == "phases" else None)


def _deferred_in(files: PlanFiles, folder: str, phase: str | None) -> Iterator[Attention]:
    path = f"{folder}/{DEFERRED_ITEMS}"
    entries = files.parsed(path, open_entries)
    for line, words in [(None, f"{DEFERRED_ITEMS} cannot be read")] if entries is None else entries:
        yield item("deferred-item", phase, quote(words), Source(path, line), "audit-uat")
