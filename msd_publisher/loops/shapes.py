"""Whether a JSON value has the shape of a type of the model. The model's annotations are the only schema."""

import json
from collections.abc import Iterator
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Required, Union, get_args, get_origin, is_typeddict

from msd_publisher.loops.model import Problem

Route = tuple[str | int, ...]  # the keys and indexes that lead to a value

_TYPE_WORDS = {
    str: "text",
    int: "a whole number from 0",
    bool: "true or false",
    NoneType: "null",
    list: "a list",
    dict: "an object",
}


class Shape:
    """What one annotation allows."""

    def __init__(self, annotation: Any) -> None:
        self.types: list[Any] = []  # `object` stands for any
        self.literals: list[str | int] = []
        self.fields: dict[str, Shape] = {}
        self.required: list[str] = []
        self.item: Shape | None = None
        self._allow(annotation)

    def _allow(self, annotation: Any) -> None:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin in (Union, UnionType, Required):
            for alternative in arguments:
                self._allow(alternative)
        elif origin is Literal:
            self.literals += arguments
        elif origin is list:
            self.types.append(list)
            self.item = shape_of(arguments[0])
        elif is_typeddict(annotation):
            self.types.append(dict)
            self.fields = {name: shape_of(hint) for name, hint in annotation.__annotations__.items()}
            self.required = sorted(annotation.__required_keys__)
        else:
            self.types.append(origin or annotation)

    def takes_text(self) -> bool:
        return str in self.types or object in self.types

    def problems(self, value: Any, route: Route = ()) -> Iterator[Problem]:
        if self.fields and type(value) is dict:
            yield from self._problems_of_fields(value, route)
        elif self.item and type(value) is list:
            for index, item in enumerate(value):
                yield from self.item.problems(item, (*route, index))
        elif not self._admits(value):
            yield Problem(_field_name(route), f"is {quoted(value)}, but must be {self._in_words()}")

    def _problems_of_fields(self, record: dict[str, object], route: Route) -> Iterator[Problem]:
        for name in self.required:
            if name not in record:
                yield Problem(_field_name((*route, name)), "is missing")
        for name, value in record.items():
            if name in self.fields:
                yield from self.fields[name].problems(value, (*route, name))

    def _admits(self, value: Any) -> bool:
        kind = type(value)
        if kind in self.types:
            return kind is not int or value >= 0
        if kind in (str, int) and value in self.literals:
            return True
        return object in self.types

    def _in_words(self) -> str:
        choices = [_TYPE_WORDS[kind] for kind in self.types]
        if self.literals:
            choices.insert(0, ", ".join(map(json.dumps, self.literals)))
        return " or ".join(choices)


@cache
def shape_of(annotation: Any) -> Shape:
    return Shape(annotation)


def quoted(value: object) -> str:
    """The start of a value, for a message."""
    return json.dumps(value, default=str)[:60]


def _field_name(route: Route) -> str:
    parts = [f"[{part}]" if isinstance(part, int) else f".{part}" for part in route]
    return "".join(parts).lstrip(".")
