"""What `msd-state next` tells: the step, in the shape of the recommendation that `state.json` has."""

from msd_publisher.advice.model import Advice, StepAction
from msd_publisher.overview.model import Alternative, Recommendation

_LABELS: dict[StepAction, str] = {
    "start": "Start a new project",
    "resume": "Resume work",
    "unblock": "Debug the blocker",
    "open": "Start a new milestone",
    "close": "Complete the milestone",
    "discuss": "Discuss phase {phase}",
    "plan": "Plan phase {phase}",
    "execute": "Execute phase {phase}",
    "verify": "Verify phase {phase}",
    "fix": "Plan how to close the gaps of phase {phase}",
}


def of(advice: Advice) -> Recommendation:
    """An alternative that is the step's own command, with other arguments or none, is left out."""
    step = advice.step
    others = [other for other in advice.alternatives if _name_of(other.command) != _name_of(step.command)]
    return Recommendation(
        situation=advice.verdict.situation,
        command=step.command,
        label=_LABELS[step.action].format(phase=step.phase or "1"),
        reason=step.why,
        alternatives=tuple(Alternative(command=other.command, label=other.label) for other in others),
    )


def _name_of(command: str) -> str:
    return command.partition(" ")[0]
