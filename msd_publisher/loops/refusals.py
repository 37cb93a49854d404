"""Refusing a change. A remedy is the commands that would work now, with LOOP for the loop's name."""

import shlex
from collections.abc import Sequence

from msd_publisher.loops import queries
from msd_publisher.loops.model import LoopError, Phase, State

ADD_A_TRUTH = "add LOOP truths TEXT"
_MOST_LISTED = 20


def refusal(field: str, message: str, *commands: str) -> LoopError:
    steps = ", then ".join(f"msd-loop {command}" for command in commands)
    return LoopError(f"{field}: {message}.", remedy=f"Try: {steps}", field=field)


def require_one_of(field: str, value: str, choices: Sequence[str], *commands: str) -> None:
    if value not in choices:
        raise refusal(field, f'"{value}" is none of {", ".join(choices)}', *commands)


def require_text(field: str, text: str | None, *commands: str) -> str:
    if not text or not text.strip():
        raise refusal(field, "it must not be empty", *commands)
    return text


def as_argument(text: str) -> str:
    """A user's text as a word that neither a shell nor the command takes for something else."""
    if text.startswith("-"):
        return f"-- {shlex.quote(text)}"
    return shlex.quote(text)


def what_is_there(labels: Sequence[str]) -> str:
    if not labels:
        return "there are none"
    listed = ", ".join(labels[:_MOST_LISTED])
    if len(labels) > _MOST_LISTED:
        listed += f" and {len(labels) - _MOST_LISTED} more"
    return f"there are: {listed}"


def commands_to_move(state: State, phase: Phase) -> list[str]:
    move = f"phase LOOP {phase} --reason REASON"
    if queries.lacks_a_truth_for(state, phase):
        return [ADD_A_TRUTH, move]
    return [move]


def commands_onward(state: State) -> list[str]:
    """What takes an active loop one step nearer to shipping."""
    if queries.is_before(state["phase"], "verify"):
        return commands_to_move(state, queries.following(state["phase"]))
    if state["phase"] == "done" or queries.unfinished_tasks(state) or queries.verdict(state) == "gaps_found":
        return commands_to_move(state, "execute")
    if queries.is_verified(state):
        return ["ship LOOP"]
    if queries.lacks_a_signature(state):
        return ["verify LOOP --signoff NAME"]
    return ["verify LOOP VERDICT"]
