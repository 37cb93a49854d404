"""STATE.md to where the work stands."""

import re
from collections.abc import Iterator

from msd_publisher.plan.model import Field, Position
from msd_publisher.plan.obstacles import read_blockers, read_concerns, read_phase_rows
from msd_publisher.plan.text.fields import Fields
from msd_publisher.plan.text.ids import after_phase_word, leading_id
from msd_publisher.plan.text.lines import Document
from msd_publisher.plan.text.markup import from_first_word
from msd_publisher.plan.text.titles import without_tag

_PHASE_KEYS = ("current_phase", "phase")
_OUT_OF = re.compile(r" ?(?:\([^()]*\) )?(?:of |/ ?)(?P<total>\d{1,9})\b")
_NUMBER = re.compile(r"\d{1,9}(?!\d)")


def read_position(state: Document, fields: Fields, prefixed: bool) -> Position:
    return Position(
        status=fields.first("status"),
        paused_at=fields.first("paused_at"),
        last_activity=fields.first("last_activity"),
        current_phase=_current_phase(fields, prefixed),
        current_plan=fields.first("current_plan", "plan"),
        total_phases=_first_number(fields.filled("progress.total_phases", "total_phases")),
        phase_out_of=_phase_out_of(fields, prefixed),
        percent=_first_number(fields.filled("progress.percent", "progress")),
        blockers=read_blockers(state),
        concerns=read_concerns(state),
        stopped_at=_stopped_at(fields),
        needs_human=read_phase_rows(state, "needs human", prefixed),
        deferred_verification=read_phase_rows(state, "deferred verification", prefixed),
        last_updated=fields.first("last_updated"),
        is_msd="msd_state_version" in fields.front,
    )


def _stopped_at(fields: Fields) -> Field | None:
    """Agents edit the body's line, and GSD copies it into the front matter only later."""
    return fields.body.get("stopped_at") or fields.first("stopped_at")


def _first_number(fields: Iterator[Field]) -> Field | None:
    for field in fields:
        if digits := _NUMBER.match(field.value):
            return Field(str(int(digits[0])), field.source)
    return None


def _current_phase(fields: Fields, prefixed: bool) -> Field | None:
    for field in fields.filled(*_PHASE_KEYS):
        if number := leading_id(_from_id(field.value), prefixed):
            return Field(number, field.source)
    return None


def _phase_out_of(fields: Fields, prefixed: bool) -> Field | None:
    """The 5 of `Phase: 2 of 5`."""
    for field in fields.filled(*_PHASE_KEYS):
        text = _from_id(field.value)
        number = leading_id(text, prefixed)
        if number and (found := _OUT_OF.match(text, len(number))):
            return Field(str(int(found["total"])), field.source)
    return None


def _from_id(value: str) -> str:
    text = from_first_word(without_tag(value))
    return after_phase_word(text) or text
