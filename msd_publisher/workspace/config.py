"""GSD's own `config.json`: the few of its settings that bear on our answer."""

import json
from pathlib import Path
from typing import Any

from msgspec import Struct

from msd_publisher.advice.facts import Workflow
from msd_publisher.errors import FileError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan.text.ids import IdStyle
from msd_publisher.system.json_files import as_object
from msd_publisher.system.text import decode
from msd_publisher.workspace.project import HOST_CONFIG, Project

_LARGEST = 1024 * 1024
_SWITCH = {"true": True, "false": False}


class BadConfig(Struct, frozen=True):
    path: Path
    line: int | None
    problem: str  # a clause, without the path


class HostConfig(Struct, frozen=True):
    id_style: IdStyle
    workflow: Workflow
    runtime: str  # the agent that GSD runs in; may be empty
    bad: list[BadConfig]


def load(project: Project, root: Path, ledger: Ledger) -> HostConfig:
    """A planning root's own file goes over that of `.planning/`. One that does not parse counts as empty."""
    values: dict[str, Any] = {}
    workflow: dict[str, Any] = {}
    bad = []
    for folder in dict.fromkeys((project.planning, root)):
        found = _read(folder / HOST_CONFIG, ledger)
        if isinstance(found, BadConfig):
            bad.append(found)
            continue
        values |= {key: value for key, value in found.items() if value is not None}
        workflow |= as_object(found.get("workflow"))
    runtime = values.get("runtime")
    return HostConfig(
        id_style=_id_style(values),
        workflow=Workflow(
            verifier=_switch(workflow.get("verifier")),
            skip_discuss=bool(_switch(workflow.get("skip_discuss"))),
        ),
        runtime=runtime if isinstance(runtime, str) else "",
        bad=bad,
    )


def _id_style(values: dict[str, Any]) -> IdStyle:
    if values.get("phase_naming") == "custom":
        return "custom"
    return "prefixed" if values.get("phase_id_convention") == "milestone-prefixed" else "plain"


def _switch(value: object) -> bool | None:
    return _SWITCH.get(str(value).lower())


def _read(path: Path, ledger: Ledger) -> dict[str, Any] | BadConfig:
    try:
        data = ledger.read(path, _LARGEST)
        # Not orjson, which refuses a tab or a line break inside a string.
        values = {} if data is None else json.loads(decode(data), strict=False)
    except FileError as error:
        return BadConfig(path=path, line=None, problem=str(error).replace(str(path), "it").rstrip("."))
    except json.JSONDecodeError as error:
        return BadConfig(path=path, line=error.lineno, problem="it is not valid JSON")
    except (ValueError, RecursionError):
        return BadConfig(path=path, line=None, problem="it holds too long a number, or is nested too deeply")
    if not isinstance(values, dict):
        return BadConfig(path=path, line=None, problem="it does not hold a JSON object")
    return values
