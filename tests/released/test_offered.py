import json
import sys

import pytest
import yaml

from tests.released import commands, python_names
from tests.released.conftest import recorded
from tests.support import CHECKOUT, run


def assert_takes_the_same_calls(name, then, now):
    positional = [parameter for parameter in then if parameter["kind"] != "KEYWORD_ONLY"]
    by_name = {parameter["name"]: parameter for parameter in now}
    assert list(by_name)[: len(positional)] == [parameter["name"] for parameter in positional], name
    for parameter in then:
        assert parameter.items() <= by_name.pop(parameter["name"]).items(), name
    for added in by_name.values():
        assert "default" in added or added["kind"].startswith("VAR_"), (name, added)


def assert_has_the_same_keys(name, then, now):
    """Any value may be null, and then has no keys."""
    nulls = tuple(f"{path}." for path, kind in now.items() if kind == "NoneType")
    for path, kind in then.items():
        if not path.startswith(nulls):
            assert path in now, (name, path)
            assert now[path] == kind or "NoneType" in (kind, now[path]), (name, path)


def test_python_names_and_signatures():
    today = json.loads(run(sys.executable, "-P", python_names.__file__).stdout)
    for name, then in recorded("python").items():
        now = today[name]
        if "parameters" in then:
            assert_takes_the_same_calls(name, then["parameters"], now["parameters"])
            continue
        assert set(then["bases"]) <= set(now["bases"]), name
        assert set(then["fields"]) <= set(now["fields"]), name
        if "tuple" in then["bases"]:  # A caller may unpack it.
            assert then["fields"] == now["fields"], name
        for method, parameters in then["methods"].items():
            assert_takes_the_same_calls(f"{name}.{method}", parameters, now["methods"][method])


@pytest.mark.parametrize(("page", "flags"), recorded("flags").items(), ids=list(recorded("flags")))
def test_flags(page, flags):
    assert set(flags) <= set(commands.flags(page))


@pytest.mark.parametrize("session", recorded("sessions"))
def test_exit_statuses_and_json_keys(session, tmp_path):
    for then, now in zip(recorded("sessions")[session], commands.outcomes(session, tmp_path), strict=True):
        assert (now["command"], now["status"]) == (then["command"], then["status"])
        assert_has_the_same_keys(then["command"], then["keys"], now["keys"])


def test_the_watchers_events(tmp_path):
    today = commands.watcher_events(tmp_path)
    for event, keys in recorded("events").items():
        assert_has_the_same_keys(event, keys, today[event])


def test_the_ids_for_pre_commit():
    hooks = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_bytes())
    assert {"msd-mark", "msd-publish"} <= {hook["id"] for hook in hooks}
