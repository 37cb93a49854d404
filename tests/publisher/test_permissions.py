"""Folders that are closed to us. Under root, each command first gives up the right to ignore permissions."""

import ctypes
import json
import os

import pytest

from tests import needs
from tests.support import finish_phase, is_fresh, publishers, run, statuses, wait_for

pytestmark = needs.modes

PR_CAPBSET_DROP, DAC_OVERRIDE, DAC_READ_SEARCH, FOWNER = 24, 1, 2, 3


def without_privilege():
    for capability in (DAC_OVERRIDE, DAC_READ_SEARCH, FOWNER) if os.geteuid() == 0 else ():
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, capability, 0, 0, 0)


@pytest.fixture
def as_user(tmp_path):
    def command(*words, cwd=tmp_path):
        return run(*words, cwd=cwd, check=False, preexec_fn=without_privilege)

    (tmp_path / "probe").touch(0)
    if command("cat", "probe").returncode == 0:
        pytest.skip("this root cannot give up its privileges")
    return command


@pytest.mark.parametrize("published_before", [False, True])
@pytest.mark.parametrize("mode", [0o555, 0o000], ids=["read-only", "unreadable"])
def test_a_closed_plan_folder(project, as_user, mode, published_before):
    if published_before:
        run("msd-publish", project)
        finish_phase(project)
    before = statuses(project)
    (project / ".planning").chmod(mode)
    marked = as_user("msd-mark", cwd=project)
    done = as_user("msd-publish", project)
    viewed = [as_user("msd-state", *view, cwd=project) for view in ([], ["line"], ["next"])]
    wait_for(lambda: not publishers(project))
    (project / ".planning").chmod(0o755)
    assert (marked.returncode, marked.stdout + marked.stderr) == (0, "")
    assert (done.returncode, "Permission denied" in done.stderr, "Check the permissions" in done.stderr) == (
        1,
        True,
        True,
    )
    assert [view.returncode for view in viewed] == [0, 0, 0]
    assert (statuses(project), list(project.rglob("*.tmp"))) == (before, [])


def test_an_unreadable_document_is_named_and_costs_only_its_own_values(project, as_user):
    (project / ".planning/STATE.md").chmod(0)
    done = as_user("msd-publish", project)
    assert (done.returncode, "STATE.md: Permission denied" in done.stderr) == (1, True)
    assert statuses(project) == ["complete", "in_progress"]


def test_a_read_only_git_folder_does_not_stop_the_publish(repository, as_user):
    (repository / ".git/info/exclude").chmod(0o444)
    (repository / ".git/hooks").chmod(0o555)
    done = as_user("msd-hooks", "install", repository)
    assert (done.returncode, "hooks/post-index-change" in done.stderr, ".gitignore" in done.stderr) == (1, True, True)
    assert is_fresh(repository)


def test_a_loop_in_a_read_only_folder_still_reads(tmp_path, as_user):
    run("msd-loop", "--dir", "loops", "init", "a", "--goal", "g")
    (tmp_path / "loops").chmod(0o555)
    assert json.loads(as_user("msd-loop", "--dir", "loops", "show", "a", "--json").stdout)["goal"] == "g"
    assert "Permission denied" in as_user("msd-loop", "--dir", "loops", "set", "a", "goal", "h").stderr
