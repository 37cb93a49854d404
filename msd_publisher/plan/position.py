"""STATE.md to where the work stands. A field is its front-matter key, else a line of the body."""

import re
from collections.abc import Iterator

from msd_publisher.plan import front_matter
from msd_publisher.plan.ids import after_phase_word, leading_id
from msd_publisher.plan.lines import Document, Line
from msd_publisher.plan.model import STATE, Field, Finding, Position, Source
from msd_publisher.plan.patterns import pattern
from msd_publisher.plan.words import from_first_word, is_placeholder, plain

Fields = dict[str, Field]

_PAST = pattern(r"\b(?:archived?|history|historical)\b", re.I)
_NO_BLOCKER = pattern(
    r"(?:none|nothing|n/a)(?:$|[^\w ]| [-–—(]| (?:yet|known|currently|at|so|for|right|identified|active|open)\b)"
    r"|nothing (?:is )?block|no (?:\w+ ){0,2}block",
    re.I,
)
_OUT_OF = pattern(r" ?(?:\([^()]*\) )?(?:of |/ ?)(\d{1,9})\b")
_NUMBER = pattern(r"\d{1,9}(?!\d)")


def split_field(text: str) -> tuple[str, str]:
    """`**Paused At:** x` as `paused_at` and `x`. The key is empty where there is no colon."""
    key, colon, value = plain(text).replace("：", ":").partition(":")
    return (_key(key), value.strip()) if colon else ("", "")


def _key(label: str) -> str:
    return from_first_word(label).strip(" :").lower().replace(" ", "_").replace("-", "_")


def read_fields(state: Document) -> tuple[Fields, Fields, list[Finding]]:
    """The front matter's fields, the body's, and what was unclear."""
    values, bad = front_matter.read(state.front_matter)
    front = {key: Field(value.strip(), Source(STATE, line)) for key, (line, value) in values.items()}
    elsewhere: Fields = {}
    position: Fields = {}
    for heading, line in _present(state):
        if line.kind == "row" and len(line.cells) > 1:
            key, value = _key(plain(line.cells[0])), plain(line.cells[1])
        elif line.kind in ("field", "bullet") and ":" in line.text[:50].replace("：", ":"):
            key, value = split_field(line.text)
        else:
            continue
        fields = position if "position" in heading.text.lower() else elsewhere
        fields.setdefault(key, Field(value, Source(STATE, line.number)))
    findings = [
        Finding(
            "bad-front-matter",
            STATE,
            line,
            "this front-matter entry is not valid YAML",
            "Its value is the text after the first colon, and the other entries count as usual.",
            "Write it as key: 'value', with the value in single quotes.",
        )
        for line in bad
    ]
    return front, elsewhere | position, findings


def _present(state: Document) -> Iterator[tuple[Line, Line]]:
    """Each line that is not under an archive or history heading, after the heading above it."""
    heading, past = Line("heading", 0), 0
    for line in state.lines:
        if line.kind == "heading":
            heading = line
            if line.level <= past or not past:
                past = line.level if line.level > 1 and _PAST.search(line.text) else 0
        elif not past:
            yield heading, line


def read_position(state: Document, front: Fields, body: Fields, prefixed: bool) -> Position:
    def candidates(*keys: str) -> list[Field]:
        found = (fields.get(key) for fields in (front, body) for key in keys)
        return [field for field in found if field and not is_placeholder(field.value)]

    def first(*keys: str) -> Field | None:
        return next(iter(candidates(*keys)), None)

    def number(*keys: str) -> Field | None:
        found = ((_NUMBER.match(field.value), field) for field in candidates(*keys))
        return next((Field(str(int(digits[0])), field.source) for digits, field in found if digits), None)

    phase = out_of = None
    for field in candidates("current_phase", "phase"):
        text = from_first_word(field.value)
        text = after_phase_word(text) or text
        if spelled := leading_id(text, prefixed):
            phase = phase or Field(spelled, field.source)
            if not out_of and (total := _OUT_OF.match(text, len(spelled))):
                out_of = Field(str(int(total[1])), field.source)
    return Position(
        status=first("status"),
        paused_at=first("paused_at"),
        last_activity=first("last_activity"),
        current_phase=phase,
        current_plan=first("current_plan", "plan"),
        total_phases=number("progress.total_phases", "total_phases"),
        phase_out_of=out_of,
        percent=number("progress.percent", "progress"),
        blockers=tuple(_blockers(state)),
        is_msd="msd_state_version" in front,
    )


def _blockers(state: Document) -> Iterator[Field]:
    inside, margin = False, None
    for line in state.lines:
        if line.kind == "heading" and line.level <= 2:
            inside = line.level == 2 and _key(plain(line.text)) == "blockers"
        elif inside and line.kind == "bullet" and (margin is None or line.level <= margin):
            margin = line.level  # What is indented further only explains the bullet above it.
            text = plain(line.text)
            if not is_placeholder(text) and not _NO_BLOCKER.match(from_first_word(text)):
                yield Field(text, Source(STATE, line.number))
