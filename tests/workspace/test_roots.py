"""Choosing a planning root, and the prefix that an install answers to."""

import json
import os
from pathlib import Path

import pytest

import msd_publisher
from msd_publisher.freshness import pointer
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.workspace import installs, roots
from msd_publisher.workspace.project import Project
from tests import needs
from tests.support import roadmap, run, write


@pytest.fixture(autouse=True)
def outside_any_session(monkeypatch, tmp_path_factory):
    for name in (*pointer.KEYS, "TTY", "SSH_TTY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("temporary")))


def with_workstreams(folder, *names):
    for name in names:
        write(folder / ".planning/workstreams" / name / "ROADMAP.md", roadmap("In Progress"))
        write(folder / ".planning/workstreams" / name / "STATE.md", "# State\n")
    return folder


def chosen(folder, **names):
    return os.path.basename(roots.chosen(Project(folder), **names))


def test_a_flag_goes_over_a_variable_over_the_pointer_over_the_main_plan(project, monkeypatch):
    with_workstreams(project, "deck", "hold", "keel")
    write(project / ".planning/active-workstream", "sunk\n")
    assert chosen(project) == ".planning"
    (project / ".planning/active-workstream").write_text("deck\r\n", encoding="utf-16")
    assert chosen(project) == "deck"
    monkeypatch.setenv("GSD_WORKSTREAM", "hold")
    assert (chosen(project), chosen(project, workstream="keel")) == ("hold", "keel")
    with pytest.raises(msd_publisher.SettingsError, match='no workstream "mast"') as caught:
        chosen(project, workstream="mast")
    assert caught.value.remedy == "Choose one of: deck, hold, keel."


def test_an_only_workstream_is_taken_and_several_are_listed(tmp_path):
    write(tmp_path / ".planning/workstreams/left-over/state.json", "{}")
    assert chosen(with_workstreams(tmp_path, "deck")) == "deck"
    with pytest.raises(roots.SeveralRootsError, match="deck, hold"):
        chosen(with_workstreams(tmp_path, "hold"))


@pytest.mark.parametrize(
    ("variable", "value"), [("TMUX_PANE", "%3"), ("TERM_SESSION_ID", "w0t0p0:AB-é 1_"), ("SSH_TTY", "/dev/pts/7")]
)
def test_each_terminal_has_the_workstream_that_the_host_set_in_it(host, tmp_path, monkeypatch, variable, value):
    def hosts_choice():
        return json.loads(run(*host, "workstream", "get", cwd=tmp_path).stdout)["active"]

    with_workstreams(tmp_path, "deck", "hold")
    write(tmp_path / ".planning/active-workstream", "deck\n")
    monkeypatch.setenv(variable, value)
    run(*host, "workstream", "set", "hold", cwd=tmp_path)
    assert chosen(tmp_path) == hosts_choice() == "hold"
    monkeypatch.setenv(variable, "another")
    assert chosen(tmp_path) == hosts_choice()


def prefix(project):
    return msd_publisher.build(project).next.command[:5]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "/gsd:"),
        ({"~/.claude/settings.json": ""}, "/gsd:"),
        ({"~/.claude/gsd-core/VERSION": ""}, "/gsd-"),
        ({"~/.claude/msd-core/VERSION": ""}, "/msd-"),
        ({"~/.codex/gsd-core/VERSION": ""}, "$gsd-"),
        ({"~/.claude/gsd-core/VERSION": "", ".codex/gsd-core/VERSION": ""}, "$gsd-"),
        ({".agents/gsd-core/.gsd-runtime": "codex\n"}, "$gsd-"),
        ({".codex/gsd-core/.gsd-runtime": "codex", ".planning/config.json": '{"runtime": "claude"}'}, "/gsd-"),
        ({".codex/gsd-core/VERSION": "", ".planning/publisher.json": '{"command_prefix": "/msd:"}'}, "/msd:"),
    ],
)
def test_the_prefix_is_the_one_that_the_install_answers_to(project, files, expected):
    for name, text in files.items():
        write(project / Path(name).expanduser(), text)
    assert prefix(project) == expected


def test_variables_move_an_install_and_name_its_runtime(project, tmp_path, monkeypatch):
    write(tmp_path / "moved/gsd-core/VERSION", "")
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "moved"))
    assert prefix(project) == "$gsd-"
    monkeypatch.setenv("GSD_RUNTIME", "claude")
    assert prefix(project) == "/gsd-"


def test_an_install_replaces_the_last_prefix_and_between_two_the_last_one_stays(project):
    msd_publisher.publish(project)
    write(Path.home() / ".codex/gsd-core/VERSION", "")
    assert msd_publisher.publish(project)[0].snapshot.next.command.startswith("$gsd-")
    write(Path.home() / ".claude/gsd-core/VERSION", "")
    assert prefix(project) == "$gsd-"


@needs.links
def test_a_tool_inside_the_repository_is_never_the_one_to_run(project, monkeypatch):
    planted = write(project / ".claude/gsd-core/bin/gsd-tools.cjs", "")
    assert installs.tool(Ledger(), outside=project) is None
    (Path.home() / ".claude").symlink_to(project / ".claude")
    monkeypatch.setenv("CODEX_HOME", str(planted.parents[2]))
    assert installs.tool(Ledger(), outside=project) is None
    own = write(Path.home() / ".qwen/gsd-core/bin/gsd-tools.cjs", "")
    assert installs.tool(Ledger(), outside=project) == own
