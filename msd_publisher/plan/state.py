"""STATE.md to where the work stands, and to what stands in its way."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from msd_publisher.plan.model import STATE, Field, PhaseRow, Position, Source
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.front_matter import FrontMatter
from msd_publisher.plan.text.ids import IdStyle, after_phase_word, leading_id
from msd_publisher.plan.text.lines import Document, Line
from msd_publisher.plan.text.markup import (
    WORD,
    as_key,
    from_first_word,
    is_placeholder,
    plain,
    says_nothing,
    split_field,
    starts_with_any,
)
from msd_publisher.plan.text.sections import HeadingTest, Section, outside, sections, under
from msd_publisher.plan.text.titles import read_cell_title, without_tag
from msd_publisher.plan.text.visible import WIDTH

_PAST_WORDS = frozenset(("archive", "archived", "history", "historical"))
_NESTED_KEYS = ("progress.total_phases", "progress.percent")
# Only these are read from the body. A long STATE.md has hundreds of other lines with a colon.
_BODY_KEYS = (
    "status", "paused_at", "stopped_at", "last_activity", "last_updated", "phase", "current_phase", "total_phases",
    "plan", "current_plan", "progress", "milestone", "current_milestone", "active_milestone", "milestone_name",
)  # fmt: skip
_ANY_KEY = "|".join(_BODY_KEYS).replace("_", "[ _-]+")
_STARTS_WITH_KEY = patterns.lazy(rf"[\W_]*+(?:\w+>)?(?:{_ANY_KEY})[\W_]*?(?:/\w+>)? *(?:[:：]|$)", re.I)

_PHASE_KEYS = ("current_phase", "phase")
_OUT_OF = patterns.lazy(r" ?(?:\([^()]*\) )?(?:of |/ ?)(?P<total>\d{1,9})\b")
_NUMBER = patterns.lazy(r"\d{1,9}(?!\d)")

_MOST_WRAPS = 12
_RUNS_ON = patterns.lazy(r" ++(?![-*+•] |\d+[.)] |<!--|```|~~~|[|#])\S")
_CONCERN_WORDS = frozenset(("blockers", "concerns"))
_SETTLED_WORDS = frozenset(("resolved", "closed", "cleared", "fixed"))
# `~~No rope~~ bought` and `[RESOLVED] No rope`, but not `Resolved names leak`.
_SETTLED = patterns.lazy(r"\W{0,3}(?:~~|✅|(?:RESOLVED|CLOSED)\b|(?i:resolved|closed)(?:[:\])*]| [-–—(\d]))")


class Fields(Struct, frozen=True):
    """STATE.md's fields, by keys like `paused_at`."""

    front: dict[str, Field]
    body: dict[str, Field]

    def filled(self, *keys: str) -> Iterator[Field]:
        """The fields with these keys that say something, the front matter's first."""
        for fields in (self.front, self.body):
            for key in keys:
                field = fields.get(key)
                if field and not is_placeholder(field.value):
                    yield field

    def first(self, *keys: str) -> Field | None:
        return next(self.filled(*keys), None)


class State(Struct, frozen=True):
    """All that STATE.md says by itself."""

    fields: Fields
    position: Position
    bad_front_matter: list[int]  # the line of each entry that is not YAML
    conflict: int | None


def read_state(document: Document, *, id_style: IdStyle = "plain") -> State:
    present = sections(outside(document.lines, _heads_the_past))
    fields = Fields(front=_front_fields(document.front_matter), body=_body_fields(present))
    return State(
        fields=fields,
        position=_position(document, present, fields, id_style),
        bad_front_matter=document.front_matter.bad_lines(),
        conflict=document.conflict,
    )


def _position(state: Document, present: list[Section], fields: Fields, id_style: IdStyle) -> Position:
    return Position(
        status=fields.first("status"),
        paused_at=fields.first("paused_at"),
        last_activity=fields.first("last_activity"),
        current_phase=_current_phase(fields, id_style),
        total_phases=_first_number(fields.filled("progress.total_phases", "total_phases")),
        phase_out_of=_phase_out_of(fields, id_style),
        percent=_first_number(fields.filled("progress.percent", "progress")),
        blockers=_items(state, under(state.lines, _heads_blockers)),
        concerns=_items(state, _lines_of(present, _heads_concerns)),
        stopped_at=_stopped_at(fields),
        needs_human=_phase_rows(present, "needs human", id_style),
        deferred_verification=_phase_rows(present, "deferred verification", id_style),
        last_updated=fields.first("last_updated"),
        is_msd="msd_state_version" in fields.front,
    )


def _front_fields(front: FrontMatter) -> dict[str, Field]:
    keys = (*front, *(key for key in _NESTED_KEYS if key in front))
    return {key: Field(front.text(key), Source(STATE, front.line(key))) for key in keys}


def _body_fields(present: list[Section]) -> dict[str, Field]:
    """The first field with each key, but one under `Current Position` wins over any other."""
    in_position: dict[str, Field] = {}
    elsewhere: dict[str, Field] = {}
    for section in present:
        fields = in_position if "position" in section.heading.text.lower() else elsewhere
        for line in section.lines:
            if pair := _pair_in(line):
                key, value = pair
                fields.setdefault(key, Field(value, Source(STATE, line.number)))
    return elsewhere | in_position


def _pair_in(line: Line) -> tuple[str, str] | None:
    if line.kind == "row" and len(line.cells) > 1 and _STARTS_WITH_KEY.match(line.cells[0]):
        return as_key(plain(line.cells[0])), plain(line.cells[1])
    if line.kind in ("field", "bullet") and _STARTS_WITH_KEY.match(line.text):
        return split_field(line.text)
    return None


def _heads_the_past(heading: Line) -> bool:
    return heading.level > 1 and not _PAST_WORDS.isdisjoint(WORD.findall(heading.text.lower()))


def _stopped_at(fields: Fields) -> Field | None:
    """Agents edit the body's line, and GSD copies it into the front matter only later."""
    return fields.body.get("stopped_at") or fields.first("stopped_at")


def _first_number(fields: Iterator[Field]) -> Field | None:
    for field in fields:
        if digits := _NUMBER.match(field.value):
            return Field(str(int(digits[0])), field.source)
    return None


def _current_phase(fields: Fields, id_style: IdStyle) -> Field | None:
    for field in fields.filled(*_PHASE_KEYS):
        if number := leading_id(_from_id(field.value), id_style):
            return Field(number, field.source)
    return None


def _phase_out_of(fields: Fields, id_style: IdStyle) -> Field | None:
    """The 5 of `Phase: 2 of 5`."""
    for field in fields.filled(*_PHASE_KEYS):
        text = _from_id(field.value)
        number = leading_id(text, id_style)
        if number and (found := _OUT_OF.match(text, len(number))):
            return Field(str(int(found["total"])), field.source)
    return None


def _from_id(value: str) -> str:
    text = from_first_word(without_tag(value))
    return after_phase_word(text) or text


def _lines_of(present: list[Section], is_wanted: HeadingTest) -> list[Line]:
    return [line for section in present if is_wanted(section.heading) for line in section.lines]


def _phase_rows(present: list[Section], words: str, id_style: IdStyle) -> tuple[PhaseRow, ...]:
    """The rows under a heading that starts with these words."""
    lines = _lines_of(present, lambda heading: starts_with_any(heading.text, (words,)))
    return tuple(row for line in lines if line.kind == "row" and (row := _phase_row(line, id_style)))


def _phase_row(line: Line, id_style: IdStyle) -> PhaseRow | None:
    phase, state, remedy, *_ = (*map(plain, line.cells), "", "")
    title = read_cell_title(phase, id_style)
    if title is None or _SETTLED.match(line.cells[0]) or starts_with_any(state, tuple(_SETTLED_WORDS)):
        return None
    return PhaseRow(phase=title.number, state=state, remedy=remedy, source=Source(STATE, line.number))


def _heads_blockers(heading: Line) -> bool:
    return heading.level == 2 and as_key(plain(heading.text)) == "blockers"


def _heads_concerns(heading: Line) -> bool:
    """`Blockers/Concerns`, and its kin such as `Open Concerns`."""
    words = WORD.findall(heading.text.lower())
    if _CONCERN_WORDS.isdisjoint(words) or _heads_blockers(heading):
        return False
    return _SETTLED_WORDS.isdisjoint(words)


def _items(state: Document, section: list[Line]) -> tuple[Field, ...]:
    bullets = (bullet for bullet in _outer_bullets(section) if not _is_settled(bullet))
    items = (Field(plain(_unwrapped(state, bullet)), Source(STATE, bullet.number)) for bullet in bullets)
    return tuple(item for item in items if not says_nothing(item.value))


def _unwrapped(state: Document, bullet: Line) -> str:
    """A bullet's text, with the indented lines that it runs on into."""
    text = bullet.text
    for line in state.raw[bullet.number : bullet.number + _MOST_WRAPS]:
        if not _RUNS_ON.match(line):
            break
        text += " " + line[:WIDTH].strip()
    return text[:WIDTH]


def _outer_bullets(section: Iterable[Line]) -> Iterator[Line]:
    """What is indented further only explains the bullet above it."""
    margin = None
    for line in section:
        if line.kind == "bullet" and (margin is None or line.level <= margin):
            margin = line.level
            yield line


def _is_settled(bullet: Line) -> bool:
    return bullet.is_ticked or _SETTLED.match(bullet.text) is not None
