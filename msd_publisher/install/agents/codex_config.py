"""The preload in Codex's `config.toml`, under `[shell_environment_policy.set]`.

A value there replaces the one that Codex was started with, or has from the user's own config. So
that one is copied in, and noted under `_COPIED` to be taken out again.
"""

import os
import tomllib
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from msd_publisher.errors import FileError
from msd_publisher.install import preload
from msd_publisher.install.agents.commands import Call
from msd_publisher.system import files
from msd_publisher.system.json_files import as_object
from msd_publisher.system.text import decode

NAME = "config.toml"

_POLICY = "shell_environment_policy"
_COPIED = "MSD_COPIED_NODE_OPTIONS"
_OUR_VARIABLES = ("NODE_OPTIONS", preload.MARKER_VARIABLE, preload.HOOK_VARIABLE, _COPIED)


def wire(text: str, call: Call) -> str:
    bare = strip(text, call)
    wanted = call.fixed_variables()
    own = _variables_in(bare).get("NODE_OPTIONS")
    if own is None:
        own = _inherited_options(call) or _variables_in(text).get(_COPIED, "")
        if own:
            wanted[_COPIED] = own
    wanted["NODE_OPTIONS"] = preload.added_to(str(own))
    if wanted.items() <= _variables_in(text).items():
        return text
    return _with_variables(bare, _variables_in(bare) | wanted)


def strip(text: str, call: Call) -> str:
    variables = _variables_in(text)
    if preload.MARKER_VARIABLE not in variables:
        return text
    options = preload.removed_from(str(variables.get("NODE_OPTIONS", "")))
    own_options = options.replace(variables.get(_COPIED, ""), "", 1).strip()
    kept = {name: value for name, value in variables.items() if name not in _OUR_VARIABLES}
    if own_options:
        kept["NODE_OPTIONS"] = own_options
    return _with_variables(text, kept)


def obstacle(text: str, call: Call) -> str | None:
    """Why the variables would not arrive."""
    allowed = as_object(_parse(text).get(_POLICY)).get("include_only") or ["*"]
    for name in ("NODE_OPTIONS", preload.MARKER_VARIABLE):
        if not any(fnmatch(name, str(pattern).upper()) for pattern in allowed):
            return f"include_only in its {NAME} leaves out {name}"
    wire(text, call)  # It may find that it cannot.
    return None


def overruled(folder: Path, call: Call) -> str | None:
    """Why Codex, started in `folder`, would not use the variables in the user's config."""
    local = folder / ".codex" / NAME
    if local != call.file.with_name(NAME) and _options_in(local) is not None:
        return f"{local} sets its own NODE_OPTIONS; run msd-hooks install --agent codex"
    return None


def _options_in(config: Path) -> str | None:
    with suppress(FileError, KeyError, ValueError):
        text = decode(files.read(config) or b"", str(config))
        return str(_variables_in(text)["NODE_OPTIONS"])
    return None


def _inherited_options(call: Call) -> str:
    options = os.environ.get("NODE_OPTIONS", "")
    if call.is_in_project:
        options = _options_in(call.agent.user_folder.path() / NAME) or options
    return preload.removed_from(options)


def _with_variables(text: str, variables: dict[str, Any]) -> str:
    """The text with exactly these variables. Tomlkit can misplace a key, so its work is read back."""
    for inline in (False, True):  # Only an inline table can stand among dotted keys.
        with suppress(TOMLKitError, ValueError):
            edited = _edit(text, variables, inline)
            if _variables_in(edited) == variables and _all_else(edited) == _all_else(text):
                return edited
    raise ValueError(f"its {_POLICY} is laid out in a way that we cannot change")


def _edit(text: str, variables: dict[str, Any], inline: bool) -> str:
    document: Any = tomlkit.parse(text)
    policy = as_object(_parse(text).get(_POLICY))
    if not variables and policy.keys() == {"set"}:
        del document[_POLICY]
    elif not variables:
        del document[_POLICY]["set"]
    elif _POLICY not in document:
        document[_POLICY] = {"set": variables}
    elif "set" not in policy:
        table = tomlkit.inline_table() if inline else tomlkit.table()
        table.update(variables)
        document[_POLICY]["set"] = table
    else:
        for name in policy["set"].keys() - variables.keys():
            del document[_POLICY]["set"][name]
        for name, value in variables.items():
            if policy["set"].get(name) != value:
                document[_POLICY]["set"][name] = value
    return tomlkit.dumps(document)


def _all_else(text: str) -> dict[str, Any]:
    config = _parse(text)
    config.setdefault(_POLICY, {}).pop("set", None)
    return config


def _variables_in(text: str) -> dict[str, Any]:
    policy = _parse(text).get(_POLICY, {})
    if not isinstance(policy, dict) or not isinstance(policy.get("set", {}), dict):
        raise ValueError(f"its {_POLICY}.set is not a table")
    return as_object(policy.get("set"))


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid TOML ({error})") from None
