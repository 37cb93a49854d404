"""No git call of ours runs a program that a repository names."""

import os
import re
from pathlib import Path

import pytest

import msd_publisher
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.workspace import git_calls
from msd_publisher.workspace.git import Questions
from msd_publisher.workspace.git_calls import Call
from msd_publisher.workspace.project import Project
from tests import needs
from tests.support import commit, finish_phase, git, run, script, settle, state, statuses, write

pytestmark = needs.sh

# Of the names in `git help config`, those whose value is a program, or a command line.
NAMES_A_PROGRAM = re.compile(
    r"(cmd|command|program|editor|pager|helper|askpass|fsmonitor|gitproxy|browser|viewer|external|textconv|driver"
    r"|\.clean|\.smudge|\.process|tunnel|difffilter|uploadpack|receivepack|hook|\.tool|guitool|(tool|man|browser)\.<\w+>\.path)$"
)
# These only sound like it, and git refuses to start when one is not a boolean.
IS_A_SWITCH = re.compile(r"^advice\.|^color\.|cachetextconv$")
# The list leaves these out, or gives only their section.
ALSO_PROGRAMS = (
    *(f"filter.trap.{key}" for key in ("clean", "smudge", "process")),
    *(f"pager.{command}" for command in {call.value.words.split()[0] for call in Call}),
    "hook.trap.command",
)
# What makes git reach for those programs.
TRIGGERS = {
    "log.diffMerges": "remerge",
    "log.showSignature": "true",
    "merge.default": "trap",
    "diff.submodule": "diff",
    "status.submoduleSummary": "true",
    "status.showStash": "true",
    "hook.trap.event": "post-index-change",
    "remote.origin.url": "ssh://localhost/absent",
    "remote.origin.promisor": "true",
}
ARGUMENTS = {
    Call.STASHES_WITH: ["--", ".planning/state.json"],
    Call.FOLDER_HISTORY: ["--", ".planning"],
    Call.SETTING_NAMES: ["^filter"],
    Call.SETTINGS: ["^hook"],
    Call.IS_IGNORED: [".planning/state.json"],
    Call.UNTRACK: ["--", ".planning/STATE.md"],
    Call.CONFIG_FILE: [".git/config", "--list"],
    Call.HOOKS_AT: ["post-commit"],
}
IN_OUR_OWN_FOLDER = (Call.INIT, Call.STAGE)


def settings_that_name_a_program():
    listed = run("git", "help", "--config").stdout.split()
    programs = [name for name in listed if NAMES_A_PROGRAM.search(name.lower()) and not IS_A_SWITCH.search(name)]
    return [re.sub(r"<.*>|\*", "trap", name) for name in programs]


@pytest.fixture
def trapped(repository, tmp_path):
    """With a merge for a stash, and files that git would have to read anew."""
    msd_publisher.publish(repository)
    git(repository, "switch", "-qc", "side")
    write(repository / ".planning/STATE.md", state("planning"))
    commit(repository)
    git(repository, "switch", "-q", "main")
    write(repository / ".planning/STATE.md", state("ready"))
    commit(repository)
    git(repository, "merge", "-q", "-s", "ours", "side", "-m", "merge")
    git(repository, "update-ref", "--create-reflog", "-m", "stash", "refs/stash", "HEAD")
    git(repository, "update-index", "--index-version", "4")
    trap = script(tmp_path / "trap", f'echo "$0 $*" >>{tmp_path}/ran; exit 1')
    for name in ("post-index-change", "reference-transaction", "fsmonitor-watchman"):
        script(repository / ".git/hooks" / name, f"exec {trap}")
    write(repository / ".git/info/attributes", "* filter=trap diff=trap merge=trap\n")
    programs = [*settings_that_name_a_program(), *ALSO_PROGRAMS]
    assert {"core.sshCommand", "diff.external", "merge.trap.driver", "gpg.program"} <= set(programs)
    for name, value in (dict.fromkeys(programs, trap) | TRIGGERS).items():
        git(tmp_path, "config", "--file", repository / ".git/config", name, value)
    os.utime(repository / ".planning/ROADMAP.md", (1, 1))
    return repository


def has_run(tmp_path):
    return (tmp_path / "ran").exists() and (tmp_path / "ran").read_text()


def test_the_traps_spring_on_a_plain_git(trapped, tmp_path):
    git(trapped, "status", check=False)
    assert has_run(tmp_path)


@pytest.mark.parametrize("call", [call for call in Call if call not in IN_OUR_OWN_FOLDER], ids=lambda call: call.name)
def test_a_call_springs_no_trap(trapped, tmp_path, call):
    settings = Questions(Project(trapped)).filters_off() if call is Call.STATUS else None
    try:
        git_calls.run(call, trapped, *ARGUMENTS.get(call, ()), settings=settings, timeout=60)
    except NoAnswerError as error:
        assert call in (Call.HOOKS_AT, Call.RESTORE_LFS_HOOKS), error  # An older git has neither.
    assert not has_run(tmp_path)


def test_a_marker_and_a_look_spring_no_trap(trapped, tmp_path):
    (trapped / ".planning/state.json").unlink()
    finish_phase(trapped)
    run("msd-mark", cwd=trapped)
    settle(trapped)
    run("msd-state", cwd=trapped)
    assert (statuses(trapped), has_run(tmp_path)) == (["complete", "complete"], False)


def test_no_other_module_runs_git():
    package = Path(msd_publisher.__file__).parent
    starts_git = re.compile(r"""\[\s*["']git["'],""")
    callers = [path.name for path in package.rglob("*.py") if starts_git.search(path.read_text(encoding="utf-8"))]
    assert callers == ["git_calls.py"]
