"""The step as `next`: with a label, and with GSD's own reason and alternatives for the situation."""

from msd_publisher.advice.model import Alternative, Recommendation, Step, StepAction
from msd_publisher.advice.spelling import Spelling
from msd_publisher.plan.model import Plan
from msd_publisher.plan.text.ids import phase_key, phase_order

_LABELS: dict[StepAction, str] = {
    "start": "Start a new project",
    "resume": "Resume work",
    "unblock": "Debug the blocker",
    "open": "Start a new milestone",
    "close": "Complete the milestone",
    "discuss": "Discuss {phase}",
    "plan": "Plan {phase}",
    "execute": "Execute {phase}",
    "verify": "Verify {phase}",
    "fix": "Plan how to close the gaps of {phase}",
    "ship": "Ship committed work",
}

# GSD's `complete` goes straight to a new milestone, which would skip the archive. This one route is ours.
_TO_CLOSE = "complete, and not closed"
# Each situation's reason, then its alternatives as "command: label". The words are the host's.
ROUTES: dict[str, tuple[str, ...]] = {
    "no-project": (
        "No project yet — start fresh or map an existing codebase",
        "map-codebase: Map an existing codebase",
        "quick: Quick task",
        "help: Show help",
    ),
    "paused": (
        "Work is paused — pick up where you left off",
        "progress: Show progress",
        "quick: Quick task",
        "help: Show help",
    ),
    "blocked": (
        "Blocked · {blockers} blocker(s) — resolve before continuing",
        "verify-work: Verify current work",
        "capture: Capture a note",
        "progress: Show progress",
    ),
    "verify-failed": (
        "Recent verification failed — re-verify or debug",
        "debug: Debug the failure",
        "code-review: Review recent work",
        "progress: Show progress",
    ),
    "needs-first-phase": (
        "Project initialized — plan your first phase",
        "plan-phase: Plan phase 1",
        "quick: Quick task",
        "progress: Show progress",
    ),
    "complete": (
        "All phases complete — start a new milestone",
        "extract-learnings: Extract learnings",
        "quick: Quick task",
        "progress: Show progress",
    ),
    _TO_CLOSE: (
        "All phases complete — archive them, then start a new milestone",
        "audit-milestone: Audit the milestone",
        "extract-learnings: Extract learnings",
        "progress: Show progress",
    ),
    "planning": (
        "{place} — needs a plan",
        "plan-phase: Plan phase {phase}",
        "discuss-phase: Discuss before planning",
        "progress: Show progress",
    ),
    "executing": (
        "{progress}executing",
        "execute-phase: Continue executing phase {phase}",
        "quick: Quick task",
        "code-review: Review recent work",
    ),
    "verify-pending": (
        "{progress}ready to verify",
        "verify-work: Verify work",
        "code-review: Review recent work",
        "ship: Ship completed work",
    ),
    "idle-stranded": (
        "Committed work not shipped — time to ship",
        "complete-milestone: Complete the milestone",
        "progress: Show progress",
        "capture: Capture a note",
    ),
    "unknown": (
        "Unsure of state — showing progress",
        "progress --next: Advance to the next step",
        "quick: Quick task",
        "help: Show help",
    ),
}


def recommendation(step: Step, situation: str, blanks: dict[str, str], spelling: Spelling) -> Recommendation:
    """An alternative that is the step's own command, with other arguments or none, is left out."""
    reason, *routes = ROUTES[_TO_CLOSE if step.action == "close" else situation]
    offered = (route.partition(": ") for route in routes)
    alternatives = (
        Alternative(command=spelling.of(command), label=label.format_map(blanks)) for command, _, label in offered
    )
    return Recommendation(
        situation=situation,
        command=step.command,
        label=_LABELS[step.action].format(phase=f"phase {step.phase}" if step.phase else "the first phase"),
        reason=reason.format_map(blanks),
        alternatives=tuple(other for other in alternatives if _name_of(other.command) != _name_of(step.command)),
    )


def _name_of(command: str) -> str:
    return command.partition(" ")[0]


def blanks(plan: Plan, at_hand: str | None) -> dict[str, str]:
    """What fills the gaps in the routes' words."""
    filled = {"blockers": str(len(plan.position.blockers))}
    if at_hand is None:
        return filled
    phase = _as_state_spells(plan, at_hand)
    place = f"Phase {phase}"
    if _lies_within(phase, total := _total(plan)):
        place += f" of {total}"
    progress = f"{place} · "
    if percent := plan.position.percent:
        progress += f"{percent.value}% · "
    return filled | {"phase": phase, "place": place, "progress": progress}


def _as_state_spells(plan: Plan, number: str) -> str:
    current = plan.position.current_phase
    if current and phase_key(current.value) == phase_key(number):
        return current.value
    return number


def _total(plan: Plan) -> int:
    stated = plan.position.total_phases or plan.position.phase_out_of
    return int(stated.value) if stated else len(plan.phases)


def _lies_within(phase: str, total: int) -> bool:
    """Ids run on across milestones while the total is this milestone's: never "47 of 7"."""
    if not total:
        return False
    return not phase[0].isdigit() or phase_order(phase)[0] <= ("", total)
