"""A phase's folder to its documents and its plans, with when each plan ended and how long it took."""

import re
from collections.abc import Iterator
from datetime import timedelta

from msd_publisher.plan import findings
from msd_publisher.plan.detail.model import DocumentKind, PhaseDocument, PlanDetail
from msd_publisher.plan.folders.file_names import PhaseFile, plan_id, plan_number, read_file_name
from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import Finding
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.front_matter import FrontMatter
from msd_publisher.plan.text.ids import phase_order
from msd_publisher.plan.text.lines import Document, scan
from msd_publisher.plan.text.markup import as_key, is_placeholder, plain, split_field
from msd_publisher.plan.text.moments import read_moment
from msd_publisher.plan.text.paragraphs import paragraph_below, with_continuation
from msd_publisher.plan.text.visible import split_lines

# By how a name ends, the longer endings first.
_ENDINGS: dict[str, DocumentKind] = {
    "research": "research",
    "validation": "validation",
    "ui-spec": "ui-spec",
    "ai-spec": "ai-spec",
    "spec": "spec",
    "review": "review",
    "reviews": "review",
    "review-fix": "review",
    "security": "security",
    "discussion-log": "discussion-log",
    "patterns": "patterns",
    "user-setup": "user-setup",
    "deferred-items": "deferred-items",
    "continue-here": "handoff",
}
_YES_OR_NO = ("true", "yes", "false", "no")
_OBJECTIVE_TAG = patterns.lazy(r"^ *<objective>", re.I | re.M)
_OBJECTIVE_END = patterns.lazy(r"</objective>", re.I)
_OBJECTIVE_LABELS = ("objective", "goal")
_LONGEST_OBJECTIVE = 4000

_END_KEYS = ("completed", "completed_at", "completed_date", "finished")
# For each key, the unit of a bare number.
_DURATION_KEYS = {"duration": "", "duration_seconds": "s", "duration_minutes": "m", "duration_min": "m"}
_BODY_KEYS = ("completed", "duration")
_SAME_DAY_SOMEWHERE = timedelta(days=2)  # A day is the writer's own, and a time is in UTC.
_UNITS = {
    1: ("s", "sec", "secs", "second", "seconds"),
    60: ("m", "min", "mins", "minute", "minutes"),
    3600: ("h", "hr", "hrs", "hour", "hours"),
    86400: ("d", "day", "days"),
}
_SECONDS = {unit: seconds for seconds, units in _UNITS.items() for unit in units}
_ABOUT = patterns.lazy(r"(?:[~≈]|about|approx\.?|approximately|ca\.)? *(?=\d)")
_AMOUNT = patterns.lazy(r"(?P<number>\d{1,7}(?:\.\d{1,6}|,\d\d?)?) ?(?P<unit>[a-z]+)(?:,? (?:and )?)?")
_RANGE_GOES_ON = patterns.lazy(r"(?:[-–]|to) ?\d")


def read_documents(folder: PhaseFolder) -> tuple[PhaseDocument, ...]:
    return tuple(PhaseDocument(kind=kind, file=path) for path in folder.paths if (kind := _kind(path)))


def _kind(path: str) -> DocumentKind | None:
    name = path.rpartition("/")[2].lower()
    if not name.endswith(".md") or not path.isprintable():
        return None
    if name.startswith("."):
        return "handoff" if name == ".continue-here.md" else None
    known = read_file_name(path)
    if known and known.kind != "context":  # The stages count research as context.
        return known.kind
    words = "-" + name.removesuffix(".md").replace("_", "-")
    by_ending = (kind for ending, kind in _ENDINGS.items() if words.endswith(f"-{ending}"))
    return next(by_ending, "context" if known else "other")


def read_plans(folder: PhaseFolder) -> tuple[tuple[PlanDetail, ...], list[Finding]]:
    """By their numbers, and what is amiss in them. A plan that cannot be read is listed as one that says nothing."""
    plans = []
    found: list[Finding] = []
    listed = [file for file in folder.plans if file.path.isprintable()]
    for file in sorted(listed, key=lambda file: phase_order(plan_number(file, folder.number))):
        plans.append(_plan_detail(file, folder))
        found += _findings(file.path, folder.report(file))
    return tuple(plans), found


def _plan_detail(file: PhaseFile, folder: PhaseFolder) -> PlanDetail:
    plan = folder.report(file)
    summary_file = folder.summary_of(file)
    summary = folder.report(summary_file) if summary_file else Report("")
    done = summary_file is not None and not summary.says("halted", "blocked")
    return PlanDetail(
        id=plan_id(file, folder.number),
        file=file.path,
        objective=_objective(plan) or None,
        wave=plan.wave(),
        depends_on=_dependencies(plan.front),
        autonomous=not plan.stops_for_a_person(),
        superseded=folder.is_superseded(file),
        done=done,
        finished_at=_finished_at(summary) if done else None,
        duration_seconds=_duration_seconds(summary),
    )


def _dependencies(front: FrontMatter) -> tuple[str, ...] | None:
    """As the plan spells them."""
    if "depends_on" not in front or _has_unreadable_dependencies(front):
        return None
    names = front.text("depends_on").split(",") if front.text("depends_on") else front.items("depends_on")
    return tuple(name.strip() for name in names if not is_placeholder(name))


def _has_unreadable_dependencies(front: FrontMatter) -> bool:
    value = front.value("depends_on")
    if isinstance(value, list):
        return not all(isinstance(item, str) for item in value)
    return front.is_unreadable("depends_on") or front.text("depends_on").startswith("[")


def _objective(plan: Report) -> str:
    return _tagged_objective(plan) or plain(plan.front.text("objective")) or _labelled_objective(scan(plan.text))


def _tagged_objective(plan: Report) -> str:
    lines, _ = split_lines(plan.text)
    body = "\n".join(lines[plan.front.end :])
    tag = _OBJECTIVE_TAG.search(body)
    if tag is None:
        return ""
    inside = _OBJECTIVE_END.split(body[tag.end() : tag.end() + _LONGEST_OBJECTIVE], maxsplit=1)[0]
    objective = scan(f"\n{inside}")
    labelled = (with_continuation(objective, line) for line in objective.lines if line.kind in ("field", "bullet"))
    below_heading = (paragraph_below(objective, line.number) for line in objective.lines if line.kind == "heading")
    opens_with_heading = inside.lstrip().startswith("#")
    return (
        paragraph_below(objective, 1) or (opens_with_heading and next(below_heading, "")) or plain(next(labelled, ""))
    )


def _labelled_objective(plan: Document) -> str:
    """Under `## Objective`, or after `**Goal:**`."""
    for line in plan.lines:
        label, value = split_field(line.text)
        if value and label in _OBJECTIVE_LABELS:
            return split_field(with_continuation(plan, line))[1]
        if as_key(plain(line.text)) in _OBJECTIVE_LABELS:
            return paragraph_below(plan, line.number)
    return ""


def _findings(path: str, plan: Report) -> list[Finding]:
    front = plan.front
    _, conflict = split_lines(plan.text)
    found = [findings.conflict(path, conflict)] if conflict else []
    if _says_something(front, "wave") and plan.wave() is None:
        found.append(_bad_value(path, front, "wave", assumed="The plan has no wave.", example="2"))
    if _has_unreadable_dependencies(front):
        found.append(_bad_value(path, front, "depends_on", assumed="They are not known.", example='["01-01"]'))
    if _says_something(front, "autonomous") and front.text("autonomous").lower() not in _YES_OR_NO:
        assumed = "The plan stops for a person." if plan.stops_for_a_person() else "The plan runs by itself."
        found.append(_bad_value(path, front, "autonomous", assumed=assumed, example="true"))
    return found


def _says_something(front: FrontMatter, key: str) -> bool:
    return front.is_unreadable(key) or not is_placeholder(front.text(key))


def _bad_value(path: str, front: FrontMatter, key: str, *, assumed: str, example: str) -> Finding:
    return Finding(
        code="bad-front-matter",
        file=path,
        line=front.line(key),
        message=f"the plan's {key} cannot be read",
        assumed=assumed,
        fix=f"Write it as in `{key}: {example}`.",
    )


def _finished_at(summary: Report) -> str | None:
    """GSD's template has the day in the front matter, and the time in the body."""
    moments = [moment for key in _END_KEYS for text in _values_of(summary, key) if (moment := read_moment(text))]
    if not moments:
        return None
    first = moments[0]
    times = (moment for moment in moments if not moment.is_whole_day)
    return next((time for time in times if abs(time.start - first.start) < _SAME_DAY_SOMEWHERE), first).iso()


def _duration_seconds(summary: Report) -> int | None:
    for key, unit in _DURATION_KEYS.items():
        for text in _values_of(summary, key):
            seconds = read_duration(text + unit)
            if seconds is not None:
                return seconds
    return None


def read_duration(text: str) -> int | None:
    """From `12min`, `1h 15m` or `~2 hours (two sittings)`. None for a range, and for a number without its unit."""
    text = text.strip().lower()
    start = _ABOUT.match(text)
    if start is None:
        return None
    parts: list[float] = []
    at = start.end()
    while (amount := _AMOUNT.match(text, at)) and amount["unit"] in _SECONDS:
        parts.append(float(amount["number"].replace(",", ".")) * _SECONDS[amount["unit"]])
        at = amount.end()
    if not parts or text[at:].isdigit() or _RANGE_GOES_ON.match(text, at):
        return None
    return round(sum(parts))


def _values_of(summary: Report, key: str) -> Iterator[str]:
    yield summary.front.text(key)
    yield summary.front.text(f"metrics.{key}")
    if key in _BODY_KEYS and (field := summary.field(key)):
        _, value = field
        yield value
