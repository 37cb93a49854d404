"""The one decision behind `next`, `step`, the two lists and every view."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from msd_publisher.advice import plans_due, routes, steps
from msd_publisher.advice.at_hand import Headway, find_headway
from msd_publisher.advice.attention import attention
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import Action, Advice, Concern, Item, Progress, Step, Tree, Verdict
from msd_publisher.advice.open_items import open_items
from msd_publisher.advice.pauses import current_pause
from msd_publisher.advice.phase_work import PhaseWork
from msd_publisher.advice.steps import Choice

_SHIP = Choice(action="close", situation="idle-stranded", because="the work tree is clean and commits are not pushed")
_SITUATIONS_THAT_YIELD_TO_SHIP = ("planning", "executing", "verify-pending")


@dataclass(frozen=True)
class Spelling:
    """How a command is typed for one plan. Without `--ws`, GSD would act on the active workstream."""

    prefix: str
    workstream: str | None = None

    def of(self, command: str) -> str:
        return self.aimed(self.prefix + command)

    def aimed(self, command: str) -> str:
        return f"{command} --ws {shlex.quote(self.workstream)}" if self.workstream else command

    def of_items(self, items: Iterable[Item]) -> tuple[Item, ...]:
        return tuple(replace(item, command=item.command and self.of(item.command)) for item in items)


class Decision:
    def __init__(self, facts: Facts, spelling: Spelling) -> None:
        self._facts = facts
        self._spelling = spelling
        self.headway = find_headway(facts)
        self._pause = current_pause(facts, self.headway)
        self._choice = steps.choose(facts, self.headway, self._pause)
        self._attention = attention(facts, self.headway, self._pause)

    def advice(self, tree: Callable[[], Tree]) -> Advice:
        """`tree` is called only when its answer matters."""
        facts, choice, work = self._facts, self._choice, self.headway.at_hand
        for_next = _SHIP if _is_time_to_ship(facts, choice, tree) else choice
        blanks = routes.blanks(facts.plan, work.number if work else None)
        verdict = routes.verdict(for_next, blanks, self._spelling.prefix)
        position = facts.plan.position
        last_active = position.last_active()
        return Advice(
            step=_step(choice, work, self._spelling),
            verdict=verdict,
            alternatives=_alternatives(verdict, self._spelling),
            attention=self._spelling.of_items(self._attention),
            concerns=tuple(Concern(each.value, each.source.file, each.source.line) for each in position.concerns),
            progress=_progress(facts, self.headway, choice),
            stage=work.stage() if work else None,
            at_hand=work.slot if work else None,
            checkpoint=plans_due.checkpoint_at_hand(work) if work and choice.action == "execute" else None,
            last_activity=last_active.iso() if last_active else None,
        )

    def open_items(self, *, planning: str) -> tuple[Item, ...]:
        """This reads files that the advice does not. `planning` leads from the root to `.planning/`."""
        return self._spelling.of_items(open_items(self._facts, self.headway, self._attention, planning=planning))


def without_project(prefix: str) -> Advice:
    spelling = Spelling(prefix)
    verdict = routes.verdict(steps.NO_PROJECT, {}, prefix)
    step = _step(steps.NO_PROJECT, None, spelling)
    return Advice(step=step, verdict=verdict, alternatives=_alternatives(verdict, spelling))


def with_verdict(advice: Advice, verdict: Verdict, spelling: Spelling) -> Advice:
    """With another's word for `next`."""
    return replace(advice, verdict=verdict, alternatives=_alternatives(verdict, spelling))


def _step(choice: Choice, work: PhaseWork | None, spelling: Spelling) -> Step:
    why = f"{choice.because[0].upper()}{choice.because[1:]}."
    if work and choice.action == "execute" and (checkpoints := plans_due.checkpoints(work)):
        why += f" It will stop for you at a checkpoint in plan {checkpoints[0].plan}."
    phase = work.number if work else None
    return Step(
        action=choice.action,
        phase=phase,
        command=spelling.of(choice.command(phase)),
        why=why,
        evidence=choice.evidence,
    )


def _alternatives(verdict: Verdict, spelling: Spelling) -> tuple[Action, ...]:
    """The first action is the step in GSD's words, unless it is to ship."""
    actions = verdict.actions if verdict.situation == _SHIP.situation else verdict.actions[1:]
    return tuple(replace(action, command=spelling.aimed(action.command)) for action in actions)


def _progress(facts: Facts, headway: Headway, choice: Choice) -> Progress:
    if choice.action == "open" and steps.state_names_a_later_milestone(facts, headway):
        return Progress(done=0, total=0)
    return Progress(done=len(headway.finished), total=len(headway.phases))


def _is_time_to_ship(facts: Facts, choice: Choice, tree: Callable[[], Tree]) -> bool:
    if facts.said is not None or choice.situation not in _SITUATIONS_THAT_YIELD_TO_SHIP:
        return False
    answer = tree()
    return answer.unpushed and not answer.dirty
