"""The milestone that STATE.md points to."""

from typing import NamedTuple

from msd_publisher.plan.fields import Fields
from msd_publisher.plan.markup import from_first_word, is_placeholder, plain
from msd_publisher.plan.milestones.mention import MILESTONE_KEYS
from msd_publisher.plan.milestones.naming import milestone_name
from msd_publisher.plan.model import Field, Milestone
from msd_publisher.plan.versions import VERSION

_DEFAULTS = {"milestone": "v1.0", "milestone_name": "milestone"}


class Pointer(NamedTuple):
    milestone: Milestone
    is_default: bool  # GSD writes these values when it finds no milestone.


def read_pointer(fields: Fields) -> Pointer | None:
    """The front matter may call a milestone anything. In the body, only a version tells one from prose."""
    milestone = _named_in(fields.front, needs_version=False) or _named_in(fields.body, needs_version=True)
    if milestone is None:
        return None
    written = {key: fields.front[key].value for key in _DEFAULTS if key in fields.front}
    return Pointer(milestone=milestone, is_default=written == _DEFAULTS)


def _named_in(fields: dict[str, Field], *, needs_version: bool) -> Milestone | None:
    for key in MILESTONE_KEYS:
        field = fields.get(key)
        if not field or _says_none(field.value):
            continue
        words = from_first_word(field.value)
        naming = fields.get("milestone_name")
        if version := VERSION.match(words):
            if name := milestone_name(words[version.end() :]):
                naming = Field(name, field.source)
            return _milestone(Field(version[0], field.source), naming)
        if not needs_version:
            return _milestone(field, naming)
    return None


def _milestone(version: Field, naming: Field | None) -> Milestone:
    if naming and not _says_none(naming.value) and (name := milestone_name(plain(naming.value))):
        return Milestone(version=version.value, name=name, source=version.source, name_source=naming.source)
    return Milestone(version=version.value, name=None, source=version.source, name_source=None)


def _says_none(value: str) -> bool:
    words = from_first_word(value).lower()
    return is_placeholder(value) or words == "milestone" or words.startswith(("none ", "between"))
