"""JSON in and out, so that what we do not understand comes back as it was."""

import json
from typing import Any

import orjson

from msd_publisher.loops.model import LoopError

_DEEPEST = 100


def parse(text: str) -> Any:
    """orjson would round large numbers and hide a repeated key, so the standard library reads."""
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        value = None
    except ValueError as error:
        cut_short = isinstance(error, json.JSONDecodeError) and not text.rstrip().endswith(("}", "]"))
        raise LoopError(f"it is {'cut short, or is ' * cut_short}not valid JSON ({error})") from None
    else:
        if text.count("{") + text.count("[") <= _DEEPEST or not is_too_deep(value):
            return value
    raise LoopError(f"it is nested more than {_DEEPEST} levels deep")


def whole_numbers(value: Any) -> Any:
    """With 2.0 as 2, for a file that went through a tool with only one kind of number."""
    if isinstance(value, dict):
        return {key: whole_numbers(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [whole_numbers(inner) for inner in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(_DEEPEST):
        inner = (part.values() if isinstance(part, dict) else part for part in level if isinstance(part, dict | list))
        level = [part for parts in inner for part in parts if isinstance(part, dict | list)]
    return bool(level)


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    value = dict(pairs)
    if len(value) < len(pairs) and (lost := [key for key, inner in pairs if value[key] != inner]):
        raise ValueError(f'the key "{lost[0]}" has two values')
    return value


def _fraction(text: str) -> object:
    if repr(number := float(text)) == text:
        return number
    from decimal import Decimal

    return Decimal(text)


def _not_json(word: str) -> None:
    raise ValueError(f"{word} is no JSON value")


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_fraction, parse_constant=_not_json)


def encode(value: object) -> bytes:
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    try:
        return orjson.dumps(value, option=options)
    except TypeError:
        try:
            return orjson.dumps(_spelled_out(value), option=options)
        except TypeError as error:
            raise LoopError(f"the state cannot be written as JSON ({error}).", "Give only JSON values.") from None


def _spelled_out(value: object) -> object:
    """With what orjson refuses as ready-made JSON: exact and huge numbers, half a surrogate pair."""
    if isinstance(value, dict):
        return {key: _spelled_out(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_spelled_out(inner) for inner in value]
    try:
        return orjson.Fragment(orjson.dumps(value))
    except TypeError:
        return orjson.Fragment(str(value) if type(value).__name__ == "Decimal" else json.dumps(value))
