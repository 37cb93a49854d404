"""The one decision behind `next`, `step` and every view."""

from collections.abc import Callable

from msd_publisher.advice import routes, steps
from msd_publisher.advice.at_hand import Headway, find_headway
from msd_publisher.advice.attention import attention
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import Advice, Concern, Progress, Step, StepAction, Tree
from msd_publisher.advice.pauses import current_pause
from msd_publisher.advice.steps import Choice
from msd_publisher.plan.model import Position
from msd_publisher.plan.moments import read_moment

_COMMANDS: dict[StepAction, str] = {
    "start": "new-project",
    "resume": "resume-work",
    "unblock": "debug",
    "open": "new-milestone",
    "close": "complete-milestone",
    "discuss": "discuss-phase {phase}",
    "plan": "plan-phase {phase}",
    "execute": "execute-phase {phase}",
    "verify": "verify-work {phase}",
    "fix": "plan-phase {phase} --gaps",
}
_SHIP = Choice(action="close", situation="idle-stranded", because="the work tree is clean and commits are not pushed")
_SITUATIONS_THAT_YIELD_TO_SHIP = ("planning", "executing", "verify-pending")


def advise(facts: Facts, *, prefix: str, tree: Callable[[], Tree]) -> Advice:
    """`tree` is called only when its answer matters."""
    headway = find_headway(facts)
    pause = current_pause(facts, headway)
    choice = steps.choose(facts, headway, pause)
    work = headway.at_hand
    number = work.number if work else None
    for_next = _SHIP if _is_time_to_ship(facts, choice, tree) else choice
    position = facts.plan.position
    verdict = routes.verdict(for_next, routes.blanks(facts.plan, number), prefix)
    return Advice(
        step=_step(choice, number, prefix),
        verdict=verdict,
        alternatives=verdict.actions[1:],
        attention=attention(facts, headway, pause),
        concerns=tuple(
            Concern(concern.value, concern.source.file, concern.source.line) for concern in position.concerns
        ),
        progress=_progress(facts, headway, choice),
        stage=work.stage() if work else None,
        at_hand=work.slot if work else None,
        last_activity=_last_activity(position),
    )


def without_project(prefix: str) -> Advice:
    verdict = routes.verdict(steps.NO_PROJECT, {}, prefix)
    return Advice(step=_step(steps.NO_PROJECT, None, prefix), verdict=verdict, alternatives=verdict.actions[1:])


def _step(choice: Choice, phase: str | None, prefix: str) -> Step:
    return Step(
        action=choice.action,
        phase=phase,
        command=prefix + _COMMANDS[choice.action].format(phase=phase or "").rstrip(),
        why=f"{choice.because[0].upper()}{choice.because[1:]}.",
        evidence=choice.evidence,
    )


def _progress(facts: Facts, headway: Headway, choice: Choice) -> Progress:
    if choice.action == "open" and steps.state_names_a_later_milestone(facts, headway):
        return Progress(done=0, total=0)
    return Progress(done=len(headway.finished), total=len(headway.phases))


def _is_time_to_ship(facts: Facts, choice: Choice, tree: Callable[[], Tree]) -> bool:
    if facts.said is not None or choice.situation not in _SITUATIONS_THAT_YIELD_TO_SHIP:
        return False
    answer = tree()
    return answer.unpushed and not answer.dirty


def _last_activity(position: Position) -> str | None:
    """The later of STATE.md's two times."""
    fields = filter(None, (position.last_updated, position.last_activity))
    moments = [moment for field in fields if (moment := read_moment(field.value))]
    return max(moments).iso() if moments else None
