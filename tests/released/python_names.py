"""Prints the public Python names and their signatures. It runs under any install, so it imports no test code."""

import dataclasses
import inspect
import json

import msd_publisher
from msd_publisher import loops


def parameters(function):
    described = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name.startswith("_"):
            continue
        entry = {"name": parameter.name, "kind": parameter.kind.name}
        if parameter.default is not parameter.empty:
            entry["default"] = "a function" if callable(parameter.default) else repr(parameter.default)
        described.append(entry)
    return described


def fields(kind):
    if dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
    else:
        names = getattr(kind, "_fields", None) or getattr(kind, "__annotations__", ())
    return [name for name in names if not name.startswith("_")]


def methods(kind):
    own = {name: member for name, member in vars(kind).items() if inspect.isfunction(member)}
    return {name: parameters(member) for name, member in own.items() if name == "__init__" or name[0] != "_"}


def describe(thing):
    if not inspect.isclass(thing):
        return {"parameters": parameters(thing)}
    return {"bases": [base.__name__ for base in thing.__mro__], "fields": fields(thing), "methods": methods(thing)}


if __name__ == "__main__":
    public = {
        f"{module.__name__}.{name}": describe(getattr(module, name))
        for module in (msd_publisher, loops)
        for name in module.__all__
    }
    print(json.dumps(public))
