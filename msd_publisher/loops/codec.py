"""JSON in and out, so that what we do not understand comes back as it was."""

import json
from decimal import Decimal
from typing import Any

import orjson

from msd_publisher.loops.model import LoopError

_DEEPEST = 100
_TOO_DEEP = f"it is nested more than {_DEEPEST} levels deep"


def parse(text: str) -> Any:
    """orjson would round long numbers, hide a repeated key and refuse half a surrogate pair, so it does not read."""
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise LoopError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        if text.rstrip().endswith(("}", "]")):
            raise LoopError(f"it is not valid JSON ({error})") from None
        raise LoopError(f"it is cut short, or is not valid JSON ({error})") from None
    except (ValueError, ArithmeticError) as error:
        raise LoopError(f"it is not valid JSON ({error})") from None
    if is_too_deep(value):
        raise LoopError(_TOO_DEEP)
    return value


def whole_numbers(value: Any) -> Any:
    """With 2.0 as 2, for a file that went through a tool with only one kind of number."""
    if isinstance(value, dict):
        return {key: whole_numbers(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [whole_numbers(inner) for inner in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def is_too_deep(value: object, levels_left: int = _DEEPEST) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        return False
    return levels_left == 0 or any(is_too_deep(inner, levels_left - 1) for inner in value)


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    value = dict(pairs)
    if len(value) < len(pairs):
        for key, inner in pairs:
            if value[key] != inner:
                raise ValueError(f'the key "{key}" has two values')
    return value


def _fraction(text: str) -> float | Decimal:
    """A float only where it is written back with the same digits."""
    number = float(text)
    return number if repr(number) == text else Decimal(text)


def _not_json(word: str) -> None:
    raise ValueError(f"{word} is no JSON value")


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_fraction, parse_constant=_not_json)


def encode(value: object) -> bytes:
    try:
        return orjson.dumps(_spelled_out(value), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    except (TypeError, ValueError) as error:
        raise LoopError(f"the state cannot be written as JSON ({error}).", "Give only JSON values.") from None


def _spelled_out(value: object) -> object:
    """With what orjson refuses as ready-made JSON: exact and huge numbers, half a surrogate pair."""
    if isinstance(value, dict):
        return {key: _spelled_out(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_spelled_out(inner) for inner in value]
    if isinstance(value, Decimal):
        return orjson.Fragment(str(value))
    try:
        return orjson.Fragment(orjson.dumps(value))
    except TypeError:
        return orjson.Fragment(json.dumps(value))
