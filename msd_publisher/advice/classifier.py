"""Signals to a situation and its actions. This is the only routing table, and it is pure."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

from msd_publisher.plan.ids import leading_id, phase_key, phase_order
from msd_publisher.plan.model import ROADMAP, Field, Plan, Source
from msd_publisher.plan.patterns import pattern

IDLE_AFTER = 72 * 3600


class Tree(NamedTuple):
    """What git says. Outside git, and when git gives no answer, both are false."""

    dirty: bool = False
    unpushed: bool = False


class Action(NamedTuple):
    command: str
    label: str


class Verdict(NamedTuple):
    situation: str
    reason: str
    actions: tuple[Action, ...]  # the recommended one first
    because: str  # the signal that decided, for people
    source: Source | None = None
    idle_at: float | None = None  # when the clock alone could change the situation


# Each situation's reason, then its actions as "command: label". The words are the host's.
ROUTES: dict[str, tuple[str, ...]] = {
    "no-project": (
        "No project yet — start fresh or map an existing codebase",
        "new-project: Start a new project",
        "map-codebase: Map an existing codebase",
        "quick: Quick task",
        "help: Show help",
    ),
    "paused": (
        "Work is paused — pick up where you left off",
        "resume-work: Resume work",
        "progress: Show progress",
        "quick: Quick task",
        "help: Show help",
    ),
    "blocked": (
        "Blocked · {blockers} blocker(s) — resolve before continuing",
        "debug: Debug the blocker",
        "verify-work: Verify current work",
        "capture: Capture a note",
        "progress: Show progress",
    ),
    "verify-failed": (
        "Recent verification failed — re-verify or debug",
        "verify-work: Re-verify work",
        "debug: Debug the failure",
        "code-review: Review recent work",
        "progress: Show progress",
    ),
    "needs-first-phase": (
        "Project initialized — plan your first phase",
        "discuss-phase: Discuss the first phase",
        "plan-phase: Plan phase 1",
        "quick: Quick task",
        "progress: Show progress",
    ),
    "complete": (
        "All phases complete — start a new milestone",
        "new-milestone: Start a new milestone",
        "extract-learnings: Extract learnings",
        "quick: Quick task",
        "progress: Show progress",
    ),
    "planning": (
        "{place} — needs a plan",
        "progress --next: Advance to the next step (plan phase {phase})",
        "plan-phase: Plan phase {phase}",
        "discuss-phase: Discuss before planning",
        "progress: Show progress",
    ),
    "executing": (
        "{progress}executing",
        "progress --next: Advance to the next step",
        "execute-phase: Continue executing phase {phase}",
        "quick: Quick task",
        "code-review: Review recent work",
    ),
    "verify-pending": (
        "{progress}ready to verify",
        "progress --next: Advance to the next step (verify)",
        "verify-work: Verify work",
        "code-review: Review recent work",
        "ship: Ship completed work",
    ),
    "idle-stranded": (
        "Committed work not shipped — time to ship",
        "ship: Ship committed work",
        "complete-milestone: Complete the milestone",
        "progress: Show progress",
        "capture: Capture a note",
    ),
    "unknown": (
        "Unsure of state — showing progress",
        "progress: Show progress",
        "progress --next: Advance to the next step",
        "quick: Quick task",
        "help: Show help",
    ),
}

_OVER = r"milestone complete|\b(?:shipped|archived)\b|awaiting next milestone|between milestones"
_MILESTONE_OVER = pattern(_OVER)
_COMPLETE = pattern(rf"\bcompleted?\b|{_OVER}")
_FAILED = pattern(r"\b(?:verify|verification|uat) fail")
_UNDER_WAY = pattern(r"in progress|executing")
_BY_STATUS = (
    ("planning", pattern(r"\b(?:planning|planned|ready to plan)\b")),
    ("executing", pattern(r"execut(?:e|ing)|active|in progress|building")),
    ("verify-pending", pattern(r"\bverif|review")),
)
_AT_REST = pattern(r"\b(?:done|paused)\b")
_REPORT_NAME = pattern(r"summary|verif|uat", re.I)
_REPORT_STATUS = pattern(r"""status:[ \t]*["']?(\w+)""", re.I)
_TIME = pattern(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?")


def classify(
    plan: Plan | None, *, now: float, prefix: str, failed_report: str | None, tree: Callable[[], Tree]
) -> Verdict:
    """`failed_report` names a report that says so. `tree` is called only when its answer matters."""
    if plan is None:
        return _verdict("no-project", {}, prefix, "there is no planning root")
    where = plan.position
    status = " ".join(_value(where.status).lower().replace("_", " ").replace("-", " ").split())
    total = _total(plan, status)
    blanks = _blanks(plan, total)

    def decided(situation: str, because: str, field: Field | None = None) -> Verdict:
        return _verdict(situation, blanks, prefix, because, field.source if field else None)

    says = f'the status is "{_value(where.status)[:80]}"' if status else "there is no status"
    finished = bool(_COMPLETE.search(status)) and all(p.status == "complete" or p.deferred for p in plan.phases)
    if where.paused_at:
        return decided("paused", "a pause is recorded", where.paused_at)
    if where.blockers:
        return decided("blocked", "a blocker is listed", where.blockers[0])
    if _FAILED.search(status):
        return decided("verify-failed", says, where.status)
    if failed_report:
        return decided("verify-failed", f"{failed_report} reports a failure")
    if not plan.has_roadmap:
        return decided("needs-first-phase", "there is no roadmap")
    if not total and not finished and not _MILESTONE_OVER.search(status):
        return decided("needs-first-phase", "no phase has started", where.total_phases)
    if finished:
        return decided("complete", f"{says} and no phase is open", where.status)
    for situation, words in _BY_STATUS:
        if words.search(status):
            return decided(situation, says, where.status)
    if _COMPLETE.search(status) or _AT_REST.search(status):
        return decided("unknown", f"{says}, which calls for no step", where.status)

    last = _moment(_value(where.last_activity))
    idle = last is not None and now > last + IDLE_AFTER
    signals = tree()
    if not signals.dirty and signals.unpushed:
        return decided("idle-stranded", "the work tree is clean and commits are not pushed")
    if not signals.dirty and idle:
        return decided("idle-stranded", "the work tree is clean and has been idle for 72 hours", where.last_activity)
    verdict = decided("unknown", f"{says}, and no committed work is waiting", where.status)
    return verdict._replace(idle_at=None if idle or last is None else last + IDLE_AFTER)


def _verdict(
    situation: str, blanks: dict[str, object], prefix: str, because: str, source: Source | None = None
) -> Verdict:
    reason, *actions = ROUTES[situation]
    pairs = (action.split(": ") for action in actions)
    offered = tuple(Action(prefix + command, label.format_map(blanks)) for command, label in pairs)
    return Verdict(situation, reason.format_map(blanks), offered, because, source)


def _value(field: Field | None) -> str:
    return field.value if field else ""


def _total(plan: Plan, status: str) -> int:
    """STATE.md's total. Without one, a total is inferred only once a phase has started."""
    where = plan.position
    if where.total_phases:
        return int(where.total_phases.value)
    started = (
        not plan.phases
        or any(p.status != "pending" and p.status_source and p.status_source.file == ROADMAP for p in plan.phases)
        or phase_order(_value(where.current_phase)) > phase_order(plan.phases[0].number)
        or _UNDER_WAY.search(status)
        or _COMPLETE.search(status)
    )
    return int(_value(where.phase_out_of) or len(plan.phases)) if started else 0


def _blanks(plan: Plan, total: int) -> dict[str, object]:
    phase, percent = _value(plan.position.current_phase), _value(plan.position.percent)
    # Ids run on across milestones while the total is this milestone's: never "47 of 7".
    fits = total and (not phase or phase_order(phase)[0] <= ("", total) or not phase[0].isdigit())
    place = f"Phase {phase or '?'}" + (f" of {total}" if fits else "")
    return {
        "blockers": len(plan.position.blockers),
        "phase": phase or "1",
        "place": place,
        "progress": (f"{place} · " if phase else "") + (f"{percent}% · " if percent else ""),
    }


def _moment(text: str) -> float | None:
    """The time that `text` starts with; UTC unless it says otherwise."""
    try:
        if found := _TIME.match(text):
            moment = datetime.fromisoformat(found[0])
        elif found := re.match(r"([A-Za-z]{3})[a-z]* (\d\d?),? (\d{4})", text):
            moment = datetime.strptime(" ".join(found.groups()), "%b %d %Y")
        else:
            return None
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def phase_folder(plan: Plan, names: list[str], prefixed_ids: bool) -> str | None:
    """Of the folders in `phases/`, the current phase's; without a current phase, the last."""
    current = plan.position.current_phase
    numbered = [(number, name) for name in names if (number := leading_id(name, prefixed_ids))]
    if not current:
        return max(numbered, key=lambda pair: phase_order(pair[0]), default=("", None))[1]
    key = phase_key(current.value)
    # A project code may stand before the id: `AB-02-name`.
    exact = (name for number, name in numbered if phase_key(number) == key)
    coded = (name for number, name in numbered if number[0].isalpha() and phase_key(number).endswith(f"-{key}"))
    return next(exact, None) or next(coded, None)


def is_report(name: str) -> bool:
    return bool(_REPORT_NAME.search(name))


def report_failed(text: str) -> bool:
    found = _REPORT_STATUS.search(text)
    return bool(found and found[1].lower() in ("blocked", "fail", "failed"))
