"""The plain fields and lists: setting, adding and removing, none of which can get round a rule."""

import re
from typing import Any, get_args, get_origin, is_typeddict

from msd_publisher.loops import checks, codec
from msd_publisher.loops.model import PHASES, LoopError, State
from msd_publisher.loops.rules import clear_verdict, editable, given, refusal

_DEBUG = ("bug_signature", "hypotheses", "red_evidence", "fix_attempts")
_PLAIN = (
    "goal",
    "tier",
    "tier_reason",
    "must_haves",
    "impact_closure",
    "evidence",
    "open_questions",
    "budget",
    *_DEBUG,
)
# The fields that rules guard, each with the command that changes it.
_GUARDED = {
    "status": "ship LOOP, abort LOOP --reason REASON or reopen LOOP",
    **dict.fromkeys(("phase", "iteration", "stopping_reason"), "phase LOOP PHASE --reason REASON"),
    "review": "review LOOP < REVIEW",
    "tasks": "task add|start|result|done LOOP ID",
    "verification": "verify LOOP VERDICT",
}
_SHORT = {
    **{name: f"must_haves.{name}" for name in ("truths", "artifacts", "key_links")},
    "questions": "open_questions",
    "closure": "impact_closure",
}
# What plain text stands for in a list of objects, and the letter of the ids that we make up.
_TEXT_KEY = {"evidence": "claim", "hypotheses": "claim", "artifacts": "path"}
_ID_LETTER = {"evidence": "E", "hypotheses": "H"}


class _Place:
    """A field of a state: the object that holds it, its key there, and its type in the model."""

    def __init__(self, state: State, field: str) -> None:
        head, dot, rest = re.sub(r"\[([^\]]*)\]", r".\1", field).partition(".")
        self.name = _SHORT.get(head, head) + dot + rest
        parts = self.name.split(".")
        if parts[0] not in _PLAIN:
            if parts[0] in _GUARDED:
                raise refusal(parts[0], "rules guard it, so it has a command of its own", _GUARDED[parts[0]])
            raise refusal(parts[0], f"it cannot be set; these can: {', '.join(_PLAIN)}", "set LOOP FIELD VALUE")
        if parts[0] in _DEBUG and state.get("skill", "loop-debug") != "loop-debug":
            raise refusal(parts[0], "only a debug loop has it", "init SLUG --goal GOAL --skill loop-debug")
        self.holder: Any = state
        self.key: Any = parts.pop(0)
        self.kind: Any = checks.fields_of(State)[self.key]
        while parts:
            self._enter(parts)

    def _enter(self, parts: list[str]) -> None:
        if get_origin(self.kind) is list:
            self.holder, self.kind = self.holder.setdefault(self.key, []), get_args(self.kind)[0]
            # An id may hold dots, so it is all but a last part that names a field.
            count = len(parts) - (len(parts) > 1 and parts[-1] in checks.fields_of(self.kind))
            self.key = self.index_in(self.holder, ".".join(parts[:count]))
            del parts[:count]
            return
        known = checks.fields_of(self.kind)
        if parts[0] not in known:
            has = f"has the fields {', '.join(known)}" if known else "has no fields"
            raise refusal(self.name, f"there is no such field; {self.key} {has}", "set LOOP FIELD VALUE")
        present = self.get()
        if not isinstance(present, dict):
            self.holder[self.key] = {} if present is None else {"text": present}
        self.holder, self.key = self.holder[self.key], parts.pop(0)
        self.kind = known[self.key]

    def index_in(self, items: list[Any], wanted: str) -> int:
        """The item with that id, path or text; else at that position, from 0."""
        for index, item in enumerate(items):
            if wanted in ((item.get("id"), item.get("path")) if isinstance(item, dict) else (item,)):
                return index
        if wanted.isdecimal() and int(wanted[:9]) < len(items):
            return int(wanted)
        raise refusal(self.name, f'the list has no item "{wanted}"', "show LOOP")

    def get(self) -> Any:
        return self.holder[self.key] if isinstance(self.holder, list) else self.holder.get(self.key)

    def items(self) -> list[Any]:
        if get_origin(self.kind) is not list:
            raise refusal(self.name, "it is not a list", f"set LOOP {self.name} VALUE")
        return list(self.holder.setdefault(self.key, []))


def _from_text(value: object, kind: Any) -> object:
    """What a word on the command line means for a field: text stays text, unless the field wants more."""
    options = checks.alternatives(kind)
    if not isinstance(value, str):
        return value
    takes_text = str in options or object in options
    if takes_text and not (any(map(is_typeddict, options)) and value.lstrip().startswith("{")):
        return value
    try:
        return codec.parse(value)
    except LoopError:
        return value


def set_field(state: State, field: str, value: object, *, reason: str | None = None) -> State:
    """Set a plain field. An object is merged into what is there, and `+N` adds to a counter."""
    changed = editable(state)
    place = _Place(changed, field)
    present = place.get()
    if place.kind is int and isinstance(value, str) and re.fullmatch(r"\+[0-9]{1,9}", value):
        value = (present or 0) + int(value)
    value = _from_text(value, place.kind)
    if place.name == "tier" and (value != present or reason):
        changed["tier_reason"] = given("tier_reason", reason, "set LOOP tier TIER --reason REASON")
    elif place.name in ("goal", "tier_reason") and isinstance(value, str | None):
        given(place.name, value, f"set LOOP {place.name} TEXT")
    place.holder[place.key] = _merged(present, value, place.name)
    return _checked(state, changed, place.name)


def _merged(present: object, value: object, name: str) -> object:
    if isinstance(present, dict) and isinstance(value, dict):
        return present | {key: _merged(present.get(key), inner, f"{name}.{key}") for key, inner in value.items()}
    holds_objects = isinstance(present, list) and any(isinstance(item, dict) for item in present)
    if holds_objects and value != present:
        raise refusal(name, "replacing the list would drop what other tools keep in it", f"add|remove LOOP {name} ITEM")
    if isinstance(present, dict) and present:
        raise refusal(name, "it is an object, and only its fields can be set", f"set LOOP {name}.FIELD VALUE")
    return value


def add_item(state: State, field: str, item: object) -> State:
    """Add to a list. Evidence and hypotheses may be given as their claim, and get an id and `open`."""
    changed = editable(state)
    place = _Place(changed, field)
    items, kind = place.items(), get_args(place.kind)[0]
    if isinstance(item, str):
        given(place.name, item, f"add LOOP {place.name} ITEM")
        if is_typeddict(kind):
            is_json = item.lstrip().startswith("{") or place.key not in _TEXT_KEY
            item = _from_text(item, kind) if is_json else {_TEXT_KEY[place.key]: item}
    if isinstance(item, dict) and place.key in _ID_LETTER:
        taken = {other["id"] for other in items}
        free = (f"{_ID_LETTER[place.key]}{number}" for number in range(len(items) + 1, 2 * len(items) + 2))
        item = {"id": next(id for id in free if id not in taken)} | item | {"status": item.get("status", "open")}
    place.holder[place.key] = [*items, item]
    return _checked(state, changed, place.name)


def remove_item(state: State, field: str, item: str) -> State:
    """Remove from a list by id, path, text or position: a question that has been answered, say."""
    changed = editable(state)
    place = _Place(changed, field)
    index = place.index_in(place.items(), item)
    del place.holder[place.key][index]
    return _checked(state, changed, place.name)


def _checked(old: State, new: State, name: str) -> State:
    if found := checks.errors(new):
        example = """ '{"from": "a.py", "to": "b.py", "via": "import"}'""" if "key_links" in name else " VALUE"
        verb = "add" if found[0].field.startswith(name + "[") else "set"
        raise refusal(found[0].field, f"it {found[0].message}", f"{verb} LOOP {name}{example}")
    if new.get("must_haves") != old.get("must_haves"):
        had, has = (any(map(str.strip, state.get("must_haves", {}).get("truths", ()))) for state in (old, new))
        if had and not has and PHASES.index(new["phase"]) > PHASES.index("clarify"):
            raise refusal("must_haves.truths", "a loop that is past clarify keeps at least one", "add LOOP truths TEXT")
        clear_verdict(new)  # It was given on other must-haves.
    return new
