"""The plain fields and lists: setting, adding and removing, none of which can get round a rule."""

import re
from typing import Any

from msd_publisher.loops import checks, codec, queries, slots
from msd_publisher.loops.drafts import clear_verdict, draft_of, unused_id
from msd_publisher.loops.model import LoopError, State
from msd_publisher.loops.refusals import ADD_A_TRUTH, refusal, require_text
from msd_publisher.loops.shapes import Shape
from msd_publisher.loops.slots import Slot

# What plain text stands for in a list of objects.
_TEXT_KEYS = {"evidence": "claim", "hypotheses": "claim", "must_haves.artifacts": "path"}
_ID_LETTERS = {"evidence": "E", "hypotheses": "H"}


def set_field(state: State, field: str, value: object, *, reason: str | None = None) -> State:
    """Set a plain field. An object is merged into what is there, and `+N` adds to a counter."""
    draft = draft_of(state)
    slot = slots.find(draft, field)
    value = _meant_value(slot, value)
    if slot.name == "tier" and (value != slot.get() or reason):
        draft["tier_reason"] = require_text("tier_reason", reason, slot.example_command())
    if slot.name in ("goal", "tier_reason") and isinstance(value, str | None):
        require_text(slot.name, value, slot.example_command())
    slot.put(_merged(slot.get(), value, slot))
    return _checked(state, draft, slot)


def add_item(state: State, field: str, item: object) -> State:
    """Add to a list. Evidence and hypotheses may be given as their claim, and get an id and `open`."""
    draft = draft_of(state)
    slot = slots.find(draft, field)
    shape = slot.item_shape()
    items = slot.get() or []
    if isinstance(item, str):
        require_text(slot.name, item, slot.example_command())
        item = _item_from_text(item, shape, _TEXT_KEYS.get(slot.name))
    if isinstance(item, dict) and slot.name in _ID_LETTERS:
        item = _as_claim(item, items, _ID_LETTERS[slot.name])
    slot.put([*items, item])
    return _checked(state, draft, slot)


def remove_item(state: State, field: str, item: str) -> State:
    """Remove from a list by id, path, text or position: a question that has been answered, say."""
    draft = draft_of(state)
    slot = slots.find(draft, field)
    found = slot.item(item)
    del found.holder[found.key]
    return _checked(state, draft, slot)


def _meant_value(slot: Slot, value: object) -> object:
    """What a word on the command line means for a field: text stays text, unless the field wants more."""
    if not isinstance(value, str):
        return value
    if int in slot.shape.types and re.fullmatch(r"\+[0-9]{1,9}", value):
        return (slot.get() or 0) + int(value)
    is_a_record = slot.shape.fields and _looks_like_an_object(value)
    if slot.shape.takes_text() and not is_a_record:
        return value
    return _json_or_text(value)


def _item_from_text(text: str, shape: Shape, text_key: str | None) -> object:
    if not shape.fields:
        return text
    if text_key and not _looks_like_an_object(text):
        return {text_key: text}
    return _json_or_text(text)


def _as_claim(item: dict[str, Any], others: list[Any], letter: str) -> dict[str, Any]:
    taken = {other["id"] for other in others}
    claim = {"id": unused_id(letter, taken, start=len(others) + 1), **item}
    claim.setdefault("status", "open")
    return claim


def _looks_like_an_object(text: str) -> bool:
    return text.lstrip().startswith("{")


def _json_or_text(text: str) -> object:
    try:
        return codec.parse(text)
    except LoopError:
        return text


def _merged(present: object, value: object, slot: Slot) -> object:
    if isinstance(present, dict) and isinstance(value, dict):
        return present | {key: _merged(present.get(key), inner, slot) for key, inner in value.items()}
    holds_objects = isinstance(present, list) and any(isinstance(item, dict) for item in present)
    if holds_objects and value != present:
        message = "replacing a list of objects would drop what other tools keep in it; add or remove its items"
        raise refusal(slot.name, message, slot.example_command())
    if isinstance(present, dict) and present:
        command = slot.example_command() if slot.shape.fields else "show LOOP"
        raise refusal(slot.name, "an object cannot be replaced; set its fields", command)
    return value


def _checked(old: State, draft: State, slot: Slot) -> State:
    if found := checks.errors(draft):
        raise refusal(found[0].field, f"it {found[0].message}", slot.example_command())
    if draft.get("must_haves") == old.get("must_haves"):
        return draft
    loses_its_last_truth = _has_a_truth(old) and not _has_a_truth(draft)
    if loses_its_last_truth and queries.is_before("clarify", draft["phase"]):
        raise refusal("must_haves.truths", "a loop that is past clarify keeps at least one", ADD_A_TRUTH)
    clear_verdict(draft)  # It was given on other must-haves.
    return draft


def _has_a_truth(state: State) -> bool:
    return any(truth.strip() for truth in queries.truths(state))
