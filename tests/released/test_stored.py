"""An upgrade in place: what the release wrote now names today's scripts."""

import json
import os
import re

import pytest

from msd_publisher import loops
from tests import needs
from tests.released import folders
from tests.released.conftest import SCRIPTS, recorded
from tests.support import finish_phase, git, published, run, settle, statuses, wait_for

AGENT_FILES = [name for name, entry in recorded("hooks")["wired"].items() if "receipt" in entry]
LEFT_BY_UNINSTALL = (".planning/", ".git/info/exclude", ".git/msd/")


def restore(entries, tmp_path):
    folder = tmp_path.resolve() / "ferry"
    git(tmp_path, "init", "-q", folder)
    folders.unpack(entries, folder, SCRIPTS)
    return folder


def without_leftovers(entries):
    return {name: entry for name, entry in entries.items() if not name.startswith(LEFT_BY_UNINSTALL)}


def assert_gets_published(folder):
    wait_for(lambda: statuses(folder) == ["complete", "complete"])
    settle(folder)


@pytest.fixture
def wired(tmp_path):
    return restore(recorded("hooks")["wired"], tmp_path)


@needs.sh
@pytest.mark.parametrize("install_again", [False, True])
def test_git_hooks_still_fire_and_so_do_the_strangers(wired, install_again):
    if install_again:
        run("msd-hooks", "install", wired)
    finish_phase(wired)
    git(wired, "commit", "-q", "--allow-empty", "-m", "work")
    git(wired, "checkout", "-q", "-b", "side")
    assert_gets_published(wired)
    assert (wired / ".git/stranger.log").read_text().split() == ["post-commit", "post-checkout"]


@needs.sh
@pytest.mark.parametrize("config", AGENT_FILES)
def test_an_agents_hook_still_fires(wired, config):
    quoted = re.search(r'"PATH=.*?\|\| true"', (wired / config).read_text(encoding="utf-8"))[0]
    finish_phase(wired)
    done = run("sh", "-c", json.loads(quoted), cwd=wired, input=json.dumps({"cwd": str(wired)}))
    assert done.stdout + done.stderr == ""
    assert_gets_published(wired)


@needs.sh
@pytest.mark.parametrize("install_again", [False, True])
@pytest.mark.parametrize(("way", "flags"), [("hooks", []), ("pre-commit", ["--pre-commit"])])
def test_uninstall_gives_back_the_original_bytes(tmp_path, way, flags, install_again):
    folder = restore(recorded(way)["wired"], tmp_path)
    if install_again:
        run("msd-hooks", "install", *flags, folder)
    run("msd-hooks", "uninstall", folder)
    settle(folder)
    assert without_leftovers(folders.pack(folder, SCRIPTS)) == without_leftovers(recorded(way)["bare"])
    assert not (folder / ".codex").exists()


@needs.sh
def test_loop_files_open_whole_and_can_be_continued(tmp_path):
    folder = restore(recorded("loops"), tmp_path)
    store = loops.Store(folder / ".codex/loop", project=folder)
    stored = {path.name: json.loads(path.read_bytes()) for path in folder.glob(".codex/loop/*")}
    assert {os.path.basename(loop.path): loop.state for loop in store.listing().loops} == stored
    assert all(store.owns(loop) for loop in store.listing().loops)
    run("msd-loop", "task", "start", "export", "T2", cwd=folder)
    run("msd-loop", "reopen", "dropped", cwd=folder)
    assert store.load("export").state["tasks"][1]["attempt"] == 2
    assert store.load("dropped").state["status"] == "active"


def test_settings_keep_their_meaning(tmp_path, monkeypatch):
    folder = restore(recorded("settings"), tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    then = published(folder)
    finish_phase(folder)
    run("msd-publish", folder)
    now = published(folder)
    assert (now["contract"], list(now), list(now["phases"][0])) == ("1.1.0", list(then), list(then["phases"][0]))
    assert statuses(folder) == ["complete", "complete"]
    assert now["next"]["command"].startswith("$msd-")
    assert "state.json" not in (folder / ".git/info/exclude").read_text()
