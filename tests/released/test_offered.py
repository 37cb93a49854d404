import json
import sys

import pytest
import yaml

from tests.released import commands, python_names, python_values
from tests.released.conftest import RELEASES, recorded, releases_with
from tests.support import CHECKOUT, run


def each_of(part):
    return [(release, name) for release in RELEASES for name in recorded(release, part)]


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


@pytest.mark.parametrize("release", RELEASES)
def test_python_names_and_signatures(release):
    today = json.loads(run(sys.executable, "-P", python_names.__file__).stdout)
    for name, then in recorded(release, "python").items():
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


@pytest.mark.parametrize("release", releases_with("values"))
def test_the_attributes_of_what_the_functions_return(release, tmp_path):
    project = commands.make_full_project(tmp_path / "harbour")
    today = json.loads(run(sys.executable, "-P", python_values.__file__, project).stdout)
    for function, attributes in recorded(release, "values").items():
        assert_has_the_same_keys(function, attributes, today[function])


@pytest.mark.parametrize("page", sorted({page for _, page in each_of("flags")}))
def test_flags(page):
    offered = {flag for release in RELEASES for flag in recorded(release, "flags").get(page, ())}
    assert offered <= set(commands.flags(page))


@pytest.mark.parametrize("session", commands.SESSIONS)
def test_exit_statuses_and_json_keys(session, tmp_path):
    today = commands.outcomes(session, tmp_path)
    for release in RELEASES:
        for number, then in enumerate(recorded(release, "sessions").get(session, ())):
            now = today[number]
            assert (now["command"], now["status"]) == (then["command"], then["status"])
            assert_has_the_same_keys(then["command"], then["keys"], now["keys"])


def test_the_watchers_events(tmp_path):
    today = commands.watcher_events(tmp_path)
    for release, event in each_of("events"):
        assert_has_the_same_keys(event, recorded(release, "events")[event], today[event])


def test_the_ids_for_pre_commit():
    hooks = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_bytes())
    assert {"msd-mark", "msd-publish"} <= {hook["id"] for hook in hooks}
