"""What `msd-state next` tells: the step, in the shape of the recommendation that `state.json` has."""

from dataclasses import replace

from msd_publisher.advice.model import StepAction
from msd_publisher.overview.model import Recommendation, Step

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


def step_first(published: Recommendation, step: Step | None) -> Recommendation:
    """An alternative that is the step's own command, without its arguments, is none."""
    if step is None:
        return published
    name = step.command.split()[0]
    return replace(
        published,
        command=step.command,
        label=_LABELS[step.action].format(phase=step.phase or "1"),
        reason=step.why,
        alternatives=tuple(other for other in published.alternatives if other.command.split()[0] != name),
    )
