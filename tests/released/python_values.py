"""Prints the type of each attribute of what the public functions return, for the project that is named.

It runs under any install, so it imports no test code.
"""

import dataclasses
import json
import sys
from pathlib import Path

import msd_publisher
from msd_publisher import loops


def attributes(value, path=""):
    """Like `{".phases": "tuple", ".phases[].number": "str"}`. What a dict holds is pinned with the commands' JSON."""
    if dataclasses.is_dataclass(value):
        found = {path: "object"}
        names = [field.name for field in dataclasses.fields(value) if not field.name.startswith("_")]
    else:
        found = {path: plain_type(value)}
        names = getattr(value, "_fields", ())
    for name in names:
        found |= attributes(getattr(value, name), f"{path}.{name}")
    if type(value) in (tuple, list):
        for member in reversed(value):
            found |= attributes(member, f"{path}[]")
    return found


def plain_type(value):
    """A subclass serves a caller as well."""
    kinds = (bool, int, float, str, bytes, tuple, list, dict, Path)
    return next((kind for kind in kinds if isinstance(value, kind)), type(value)).__name__


def results(project):
    store = loops.Store(project / ".codex/loop", project=project)
    store.create("rope", "Find a rope")
    store.update("rope", lambda state: loops.move(state, "explore", "agreed", now=loops.now()))
    (project / ".codex/loop/torn.state.json").write_text("{")
    return {
        "build": msd_publisher.build(project, contract="1.1"),
        "publish": msd_publisher.publish(project),
        "read": msd_publisher.read(project),
        "inspect": msd_publisher.inspect(project),
        "Store.load": store.load("rope"),
        "Store.listing": store.listing(),
    }


if __name__ == "__main__":
    print(json.dumps({name: attributes(value) for name, value in results(Path(sys.argv[1])).items()}))
