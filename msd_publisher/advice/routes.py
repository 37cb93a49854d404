"""A situation in the host's own commands, labels and reasons, for `next`."""

from msd_publisher.advice.model import Action, Verdict
from msd_publisher.advice.steps import Choice
from msd_publisher.plan.model import Plan
from msd_publisher.plan.text.ids import phase_key, phase_order

# GSD's `complete` goes straight to a new milestone, which would skip the archive. This one route is ours.
_TO_CLOSE = "complete, and not closed"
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
    _TO_CLOSE: (
        "All phases complete — archive them, then start a new milestone",
        "complete-milestone: Complete the milestone",
        "audit-milestone: Audit the milestone",
        "extract-learnings: Extract learnings",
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


def verdict(choice: Choice, blanks: dict[str, str], prefix: str) -> Verdict:
    reason, *routes = ROUTES[
        _TO_CLOSE if (choice.situation, choice.action) == ("complete", "close") else choice.situation
    ]
    actions = []
    for route in routes:
        command, _, label = route.partition(": ")
        actions.append(Action(command=prefix + command, label=label.format_map(blanks)))
    return Verdict(
        situation=choice.situation,
        reason=reason.format_map(blanks),
        actions=tuple(actions),
        because=choice.because,
        source=next(iter(choice.evidence), None),
    )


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
