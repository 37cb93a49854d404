"""Real coding agents against a stand-in model: `make agents`. The file's name keeps it out of `make test`.

`harness/run` installs the pinned agents on first use, and gives each run a scratch home and loopback alone.
It needs Linux, unshare, ip and micromamba. Each check is made inside a step, since the hooks at the end
of a session would hide a miss.
"""

import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support import (
    commit,
    install_gsd,
    launcher_of,
    make_project,
    roadmap,
    run,
    script,
    settle,
    wait_for,
    with_git,
    write,
)

HARNESS = Path(__file__).with_name("harness") / "run"
USER_FOLDERS = {
    "claude": ".claude",
    "codex": ".codex",
    "gemini": ".gemini",
    "copilot": ".copilot",
    "opencode": ".config/opencode",
    "opencode2": ".config/opencode",
    "qwen": ".qwen",
}
WITHOUT_WAIT = ("claude", "opencode", "opencode2")
SETTINGS = [
    *(pytest.param(agent, [], id=agent) for agent in USER_FOLDERS),
    *(pytest.param(agent, ["--sandbox"], id=f"{agent}-sandbox") for agent in ("claude", "codex")),
]
OUR_WORDS = re.compile(r"msd[-_]|host-preload|hook (error|failed)", re.IGNORECASE)
PLAN = roadmap("Complete", "In Progress") + "\n### Phase 1: Step 1\n\n### Phase 2: Step 2\n"
# It answers in a file, since Qwen Code now and then drops the output of a short command.
AWAIT = """for _ in $(seq 150); do
  grep -qs "$1" "${2:-.}/.planning/state.json" && exec echo "$1" >>arrived
  sleep 0.1
done
exit 1"""
# Only the host's status sleeps: the agents ask for one too.
SLOW_STATUS = 'case "$1 $(xargs -0 </proc/$PPID/cmdline)" in "status "*gsd-tools*) : >waited; sleep 5 ;; esac'


class Stage:
    """A project, a home, and programs whose paths have none of our words, since the model sees them."""

    def __init__(self, folder, host):
        self.folder = folder
        self.home = folder / "home"
        self.project = make_project(folder / "ferry", repository=True)
        write(self.project / ".planning/ROADMAP.md", PLAN)
        self._host = host
        script(folder / "bin/gsd-tools", f'exec {shlex.join(host)} "$@"')
        script(folder / "bin/await", AWAIT)
        self.environment = {"PATH": with_git(folder / "bin", SLOW_STATUS)["PATH"], "HOME": str(self.home)}

    def wire(self, agent, level):
        agent = agent.removesuffix("2")
        (self.home / USER_FOLDERS[agent]).mkdir(parents=True)
        if agent in WITHOUT_WAIT:  # Its commands reach GSD as the workflows of a real install do.
            install_gsd(self._host, agent, self.home)
            launcher = launcher_of(self.home / USER_FOLDERS[agent])
            script(self.folder / "bin/gsd-tools", f'{launcher}\ngsd_run "$@"', "/bin/bash")
        flags = ["--global"] if level == "global" else ["--agent", agent]
        run("msd-hooks", "install", *flags, cwd=self.project, env=self.environment)

    def play(self, agent, flags, *steps):
        """What the model was told about the steps."""
        command = [sys.executable, HARNESS, agent, "--home", self.home, *flags, self.project, *steps]
        done = run(*command, env=os.environ | {"PATH": self.environment["PATH"]}, timeout=600)
        settle(self.project)
        self.agents_output = done.stderr
        return done.stdout

    def our_words_to_the_model(self):
        return OUR_WORDS.findall((self.home / "requests.json").read_text().replace("msd-agents", ""))

    def arrived(self):
        """The words that `await` has found in state.json, in order."""
        answers = self.project / "arrived"
        return answers.read_text().split() if answers.exists() else []

    def host_waited(self):
        return (self.project / "waited").exists()


@pytest.fixture
def stage(host):
    with tempfile.TemporaryDirectory(prefix="stage-", ignore_cleanup_errors=True) as folder:
        yield Stage(Path(folder).resolve(), host)


@pytest.mark.parametrize("level", ["local", "global"])
@pytest.mark.parametrize(("agent", "flags"), SETTINGS)
def test_the_file_is_fresh_after_each_step_and_the_model_hears_nothing(stage, agent, flags, level):
    stage.wire(agent, level)
    write(stage.project / "next.md", PLAN.replace("Step 2", "Failed"))
    told = stage.play(
        agent,
        flags,
        "write:.planning/ROADMAP.md:" + PLAN.replace("Step 2", "Edited"),
        "sh:await Edited",
        "sh:cp next.md .planning/ROADMAP.md; exit 3",
        "sh:await Failed",
        "sh:gsd-tools phase add Keel",
        "sh:await Keel",
    )
    assert stage.arrived() == ["Edited", "Failed", "Keel"], told
    assert stage.our_words_to_the_model() == []
    assert stage.host_waited() == (agent not in WITHOUT_WAIT)
    wait_for(lambda: "!" not in run("msd-state", "line", "--all", env=stage.environment).stdout, 5)  # It has not died.


@pytest.mark.parametrize("agent", USER_FOLDERS)
def test_an_edit_in_another_project_refreshes_that_one(stage, agent):
    other = make_project(stage.project / "apps/other")
    stage.wire(agent, "local")
    told = stage.play(agent, [], f"write:{other}/.planning/ROADMAP.md:{roadmap('Complete')}", f"sh:await Step {other}")
    assert stage.arrived() == ["Step"], told


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_under_msd_run_with_no_hooks_the_sandboxed_host_publishes_by_itself(stage, agent):
    run("msd-run", "true", env=stage.environment)
    stage.play(agent, ["--sandbox"], "sh:msd-run gsd-tools phase add Keel")
    assert stage.host_waited()
    assert (stage.project / ".planning/state.json").exists()


@pytest.mark.parametrize("agent", USER_FOLDERS)
def test_outside_a_project_a_large_write_brings_no_complaint_and_no_file(stage, agent):
    stage.wire(agent, "global")
    (stage.project / ".planning").rename(stage.folder / "away")
    stage.play(agent, [], "write:large.txt:" + "word\n" * 20_000)
    assert stage.our_words_to_the_model() == []
    assert not re.search(r"hook.*(error|fail)", stage.agents_output, re.IGNORECASE)
    assert not list(stage.project.glob(".git/msd*")) + list(stage.project.glob(".planning"))


@pytest.mark.parametrize("is_tracked", [False, True])
def test_gemini_warns_of_the_projects_hook_only_once(stage, is_tracked):
    if is_tracked:
        write(stage.project / ".gemini/settings.json", "{}")
        commit(stage.project)
    stage.wire("gemini", "local")
    warned = []
    for extra in ("/first", "/second"):
        stage.environment["PATH"] += os.pathsep + extra
        stage.play("gemini", [], "sh:true")
        warned.append("msd_agent" in stage.agents_output)
    assert warned == [True, False]
