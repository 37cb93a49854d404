"""We do not leave a phase that GSD's `phase complete` would refuse. The real host is the oracle."""

import json
import os
import time

import pytest

from tests import needs
from tests.advice.plans import built_in, command_of, folder, inside, lay, plan, says, stages_of, uat
from tests.support import git, run, with_git

FOLDER = ".planning/phases/01-step"
PLAN, SUMMARY, REPORT = (f"{FOLDER}/01-{name}.md" for name in ("01-PLAN", "01-SUMMARY", "VERIFICATION"))
MOVES_ON, VERIFIES = "discuss-phase 2", "verify-work 1"


class Phase:
    """Phase 1 has run, and has no verification yet. Each action is a minute after the last, all of them long ago."""

    def __init__(self, project, host):
        self.project = lay(project, plan(":executed :"))
        self.host = host
        self.now = int(time.time()) - 3600
        git(project, "init", "-q")
        self.edit(SUMMARY)

    def touch(self, path):
        self.now += 60
        os.utime(self.project / path, (self.now, self.now))

    def edit(self, path, text="More words.\n"):
        with open(self.project / path, "a", encoding="utf-8", newline="") as file:
            file.write(text)
        self.touch(path)

    def commit(self, *paths):
        self.now += 60
        git(self.project, "add", *(paths or ["-A"]))
        git(self.project, "commit", "-qm", "Work", env=os.environ | {"GIT_COMMITTER_DATE": f"{self.now} +0000"})

    def verify(self, *covered):
        more = ""
        if covered:
            noted = self.gsd("verification", "fingerprint", FOLDER, *covered)
            more = "".join(f"{key}: {json.dumps(value)}\n" for key, value in noted.items())
        self.edit(REPORT, says("passed", more))

    def gsd(self, *words):
        return json.loads(run(*self.host, *words, cwd=self.project).stdout)

    def play(self, story):
        actions = {
            "commit": self.commit,
            "commit the report": lambda: self.commit(REPORT),
            "stage": lambda: git(self.project, "add", "-A"),
            "verify": self.verify,
            "fingerprint": lambda: self.verify(PLAN, SUMMARY, "oars.py"),
            "edit the summary": lambda: self.edit(SUMMARY),
            "touch the summary": lambda: self.touch(SUMMARY),
            "add a summary": lambda: self.edit(f"{FOLDER}/01-HOTFIX-SUMMARY.md"),
            "edit the report": lambda: self.edit(REPORT),
            "edit the plan": lambda: self.edit(PLAN),
            "edit the code": lambda: self.edit("oars.py"),
            "ignore the plan": lambda: self.edit(".gitignore", ".planning\n"),
            "convert line ends": lambda: git(self.project, "config", "core.autocrlf", "true"),
            "add a Windows line": lambda: self.edit(SUMMARY, "From Windows.\r\n"),
        }
        for action in story.split(", "):
            actions[action]()
        return self


STORIES = {
    "commit, verify, commit": MOVES_ON,
    "verify, edit the summary, commit": MOVES_ON,
    "verify, commit, edit the summary, commit": VERIFIES,
    "verify, commit, edit the summary, commit, edit the report": MOVES_ON,
    "verify, commit, edit the summary": VERIFIES,
    "verify, commit, touch the summary": MOVES_ON,
    "verify, commit, add a summary, commit": VERIFIES,
    "verify, commit, edit the plan, commit": MOVES_ON,
    "verify, commit the report, commit": VERIFIES,
    "verify, edit the summary, stage": VERIFIES,
    "ignore the plan, commit, verify, edit the summary": VERIFIES,
    "convert line ends, add a Windows line, verify, commit, touch the summary": MOVES_ON,
    "edit the code, fingerprint, commit the report, commit": MOVES_ON,
    "edit the code, fingerprint, edit the summary, commit": VERIFIES,
    "edit the code, fingerprint, add a summary, commit": VERIFIES,
    "edit the code, fingerprint, commit, edit the code": VERIFIES,
}


@pytest.mark.parametrize("story", STORIES)
def test_a_pass_is_stale_when_the_real_host_says_so(host, tmp_path, story):
    phase = Phase(tmp_path, host).play(story)
    is_stale = phase.gsd("verification", "status", FOLDER)["status"] == "stale"
    built = built_in(tmp_path)
    assert (command_of(built), is_stale) == (STORIES[story], STORIES[story] == VERIFIES)
    assert built.sources.context.warnings() == []


@pytest.mark.parametrize(
    "report",
    [says("passed"), says("verified"), says("PASSED"), says("passed (5/5)"), "**Status:** passed\n", "# Fine\n"],
)
def test_a_status_is_a_pass_when_the_real_host_takes_it(host, tmp_path, report):
    built = built_in(lay(tmp_path, plan(":executed :") | inside(1, {"VERIFICATION": report})))
    theirs = json.loads(run(*host, "verification", "status", FOLDER, cwd=tmp_path).stdout)
    codes = [(found.code, found.file) for found in built.findings if found.code != "table-behind-folder"]
    if theirs["status"] == "passed":
        assert (command_of(built), codes) == (MOVES_ON, [])
    else:
        assert theirs["next_command"].endswith("execute-phase 01")
        assert (command_of(built), codes) == ("execute-phase 1", [("refused-status", REPORT[len(".planning/") :])])


def test_a_clean_uat_leaves_the_verification_to_be_marked_as_passed(advised):
    built = advised(plan(":human_check :") | inside(1, {"UAT": uat("complete", "pass")}))
    assert (command_of(built), built.advice.attention, built.findings) == (VERIFIES, (), [])


@pytest.mark.parametrize(
    "files",
    [
        plan("x:executed :"),
        plan(":executed :discussed"),
        plan(":executed x:"),
        plan(":executed :", current=2),
        plan(":executed") | folder(2, "planned"),
        plan(":executed", status="Awaiting next milestone"),
    ],
)
def test_nothing_is_refused_once_the_owner_has_left_the_phase(advised, files):
    built = advised(files | inside(1, {"VERIFICATION": says("verified")}))
    assert stages_of(built)[0] == "verified"
    assert "refused-status" not in [found.code for found in built.findings]


def test_outside_git_no_time_makes_a_pass_stale(tmp_path):
    lay(tmp_path, plan(":verified :"))
    os.utime(tmp_path / REPORT, (1, 1))
    assert command_of(built_in(tmp_path)) == MOVES_ON


def test_a_fingerprint_is_not_followed_out_of_the_project(tmp_path):
    front = "covered_files: [../secret]\ncovered_digest: v1:sha256:00\n"
    built = built_in(
        lay(tmp_path / "project", plan(":executed :") | inside(1, {"VERIFICATION": says("passed", front)}))
    )
    assert command_of(built) == VERIFIES
    assert not [path for path in built.sources.ledger.paths() if "secret" in path]


def test_a_commit_that_makes_a_pass_stale_shows_in_the_ledger(host, tmp_path, monkeypatch):
    monkeypatch.setattr("msd_publisher.system.timing.COARSEST_TICK", -1)
    phase = Phase(tmp_path, host).play("verify, commit the report")
    before = built_in(tmp_path)
    assert (command_of(before), before.inputs_changed()) == (MOVES_ON, False)
    assert before.sources.is_volatile == (os.name == "nt")
    phase.commit()
    assert (command_of(built_in(tmp_path)), before.inputs_changed()) == (VERIFIES, True)


@needs.sh
def test_git_is_asked_only_in_that_state_and_a_publish_keeps_to_three_calls(host, tmp_path):
    project, calls = tmp_path / "project", tmp_path / "calls"
    Phase(project, host).play("verify, commit")
    git(project, "update-index", "--index-version", "4")  # Only git can say what such an index holds.
    counting = with_git(tmp_path / "bin", f'echo "$2" >>{calls}')
    run("msd-publish", project, env=counting)
    assert calls.read_text().split() == ["ls-files", "log", "config"]
    calls.unlink()
    lay(project, folder(2, "discussed"))
    run("msd-publish", project, env=counting)
    assert not calls.exists()


@needs.sh
def test_a_pass_stands_while_git_gives_no_answer(host, tmp_path, monkeypatch):
    Phase(tmp_path / "project", host).play("verify, commit, edit the summary, commit")
    monkeypatch.setenv("PATH", with_git(tmp_path / "bin", "exit 128")["PATH"])
    built = built_in(tmp_path / "project")
    assert (command_of(built), built.sources.is_volatile) == (MOVES_ON, True)
