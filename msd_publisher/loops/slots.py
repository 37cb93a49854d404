"""Finding the plain field that a name like `evidence.E1.status` stands for."""

import re
import shlex
from typing import Any

from msgspec import Struct

from msd_publisher.loops import queries
from msd_publisher.loops.model import State
from msd_publisher.loops.refusals import commands_onward, refusal, what_is_there
from msd_publisher.loops.shapes import Shape, quoted, shape_of

_DEBUG_FIELDS = ("bug_signature", "hypotheses", "red_evidence", "fix_attempts")
_PLAIN_FIELDS = (
    "goal",
    "tier",
    "tier_reason",
    "must_haves",
    "impact_closure",
    "evidence",
    "open_questions",
    "budget",
    *_DEBUG_FIELDS,
)
# The fields that rules guard, each with the commands that change it.
_GUARDED_FIELDS = {
    "status": "ship, abort or reopen",
    "phase": "phase",
    "iteration": "phase",
    "stopping_reason": "phase",
    "review": "review",
    "tasks": "task",
    "verification": "verify",
}
_SHORT_NAMES = {
    "truths": "must_haves.truths",
    "artifacts": "must_haves.artifacts",
    "key_links": "must_haves.key_links",
    "questions": "open_questions",
    "closure": "impact_closure",
}
_KEY_LINK = """'{"from": "a.py", "to": "b.py", "via": "import"}'"""


class Slot(Struct, frozen=True):
    """A field of a draft."""

    holder: Any  # the object or list that holds it
    key: str | int
    shape: Shape
    name: str  # in full, like `evidence.E1.status`

    def get(self) -> Any:
        if isinstance(self.holder, list):
            return self.holder[int(self.key)]
        return self.holder.get(self.key)

    def put(self, value: object) -> None:
        self.holder[self.key] = value

    def field(self, key: str) -> "Slot":
        name = f"{self.name}.{key}"
        if key not in self.shape.fields:
            message = f"there is no such field in {self.name}; {what_is_there(list(self.shape.fields))}"
            raise refusal(name, message, self.example_command())
        if self.get() is None:
            self.put({})
        elif not isinstance(self.get(), dict):
            self.put({"text": self.get()})
        return Slot(self.get(), key, shape=self.shape.fields[key], name=name)

    def item_shape(self) -> Shape:
        if self.shape.item is None:
            raise refusal(self.name, "it is not a list", self.example_command())
        return self.shape.item

    def item(self, wanted: str) -> "Slot":
        """The item with that id, path or text; else the one at that position, from 0."""
        shape = self.item_shape()
        items = self.get() or []
        index = _index_of(items, wanted)
        if index is None:
            labels = [f"{position} {quoted(_label(item))}" for position, item in enumerate(items)]
            raise refusal(self.name, f'there is no item "{wanted}"; {what_is_there(labels)}', "show LOOP")
        return Slot(items, index, shape=shape, name=f"{self.name}.{wanted}")

    def example_command(self) -> str:
        """A command that this field takes."""
        return _example_command(self.name, self.shape)


def find(draft: State, field: str) -> Slot:
    first, *parts = _full_name(field).split(".")
    _require_plain(draft, first)
    slot = Slot(draft, first, shape=shape_of(State).fields[first], name=first)
    while parts and slot.shape.item is None:
        slot = slot.field(parts.pop(0))
    if not parts:
        return slot
    # An id may hold dots, so it is all but a last part that names a field.
    if len(parts) > 1 and parts[-1] in slot.item_shape().fields:
        return slot.item(".".join(parts[:-1])).field(parts[-1])
    return slot.item(".".join(parts))


def _full_name(field: str) -> str:
    dotted = re.sub(r"\[([^\]]*)\]", r".\1", field)
    first, dot, rest = dotted.partition(".")
    return _SHORT_NAMES.get(first, first) + dot + rest


def _require_plain(state: State, field: str) -> None:
    if field in _GUARDED_FIELDS:
        own_commands = {"tasks": ["task add LOOP ID"], "review": ["review LOOP < REVIEW"]}
        message = f"rules guard it, so only msd-loop {_GUARDED_FIELDS[field]} changes it"
        raise refusal(field, message, *own_commands.get(field, commands_onward(state)))
    if field not in _PLAIN_FIELDS:
        raise refusal(field, f"it cannot be set; these can: {', '.join(_PLAIN_FIELDS)}", "set LOOP goal TEXT")
    if field in _DEBUG_FIELDS and not queries.may_debug(state):
        raise refusal(field, "only a debug loop has it", "init SLUG --goal GOAL --skill loop-debug")


def _index_of(items: list[Any], wanted: str) -> int | None:
    for index, item in enumerate(items):
        if item == wanted or (isinstance(item, dict) and wanted in (item.get("id"), item.get("path"))):
            return index
    is_a_position = re.fullmatch(r"\d{1,100}", wanted)  # int() refuses thousands of digits.
    if is_a_position and int(wanted) < len(items):
        return int(wanted)
    return None


def _label(item: object) -> object:
    if isinstance(item, dict):
        return item.get("id") or item.get("path") or item
    return item


def _example_command(name: str, shape: Shape) -> str:
    if name == "tier":
        return "set LOOP tier TIER --reason REASON"
    if name == "must_haves.key_links":
        return f"add LOOP {name} {_KEY_LINK}"
    if shape.item:
        return f"add LOOP {name} TEXT"
    if shape.fields:
        key = next(key for key in shape.fields if key != "id")
        return _example_command(f"{name}.{key}", shape.fields[key])
    return f"set LOOP {shlex.quote(name)} {_example_value(shape)}"


def _example_value(shape: Shape) -> str:
    if int in shape.types:
        return "+1"
    if bool in shape.types:
        return "true"
    if shape.literals:
        return str(shape.literals[0])
    return "TEXT"
