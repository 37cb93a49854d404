"""What users do in a project works as it does without us."""

import errno
import json
import os
import shutil
import subprocess
import sys
import zlib

import filelock
import pytest

import msd_publisher
from msd_publisher.publisher import one_root
from msd_publisher.publisher.decide import Request, decide
from msd_publisher.publisher.publish import publish
from msd_publisher.system import locks
from msd_publisher.workspace.project import Project
from tests import needs
from tests.support import (
    commit,
    finish_phase,
    git,
    is_fresh,
    make_project,
    published,
    publishers,
    roadmap,
    run,
    runtime,
    script,
    settle,
    standing_still,
    state,
    statuses,
    wait_for,
    with_git,
    write,
)

OLD, NEW = ["complete", "in_progress"], ["complete", "complete"]


def mark(project, **options):
    run("msd-mark", cwd=project, **options)
    settle(project)


def test_the_work_tree_gets_only_state_json(repository):
    mark(repository)
    run("msd-publish", repository)
    assert git(repository, "status", "--porcelain", "--ignored") == "!! .planning/state.json\n"


def test_each_project_of_a_repository_has_files_of_its_own(tmp_path):
    git(tmp_path, "init", "-q")
    projects = [make_project(tmp_path / name) for name in ("", "dirty", "apps/web")]
    for project in projects:
        mark(project)
    assert [statuses(project) for project in projects] == [OLD] * 3
    assert all((runtime(project) / "log").is_file() for project in projects)


@pytest.mark.parametrize("diff_merges", ["separate", "first-parent", "off"])
def test_a_stash_of_all_files_can_be_popped(repository, diff_merges):
    git(repository, "config", "log.diffMerges", diff_merges)
    mark(repository)
    finish_phase(repository)
    git(repository, "stash", "--all")
    mark(repository)
    write(repository / ".planning/STATE.md", state("verifying"))
    git(repository, "stash")
    mark(repository)
    for _ in range(2):
        git(repository, "stash", "pop")
        mark(repository)
    assert (statuses(repository), is_fresh(repository)) == (NEW, True)


def test_a_file_that_is_stashed_between_the_decision_and_the_write_stays_away(repository, monkeypatch):
    mark(repository)
    finish_phase(repository)
    commit(repository)

    def decide_and_stash(*facts):
        decision = decide(*facts)
        git(repository, "stash", "--all")
        return decision

    monkeypatch.setattr(one_root, "decide", decide_and_stash)
    publish(Project(repository), Request(background=True, waits_for_quiet=False), "test")
    git(repository, "stash", "pop")
    assert statuses(repository) == OLD


def test_the_file_returns_when_that_stash_is_dropped_and_other_work_trees_get_theirs(repository, tmp_path):
    mark(repository)
    git(repository, "stash", "--all")
    git(repository, "worktree", "add", "-q", tmp_path / "linked")
    mark(tmp_path / "linked")
    git(repository, "stash", "drop")
    mark(repository)
    assert statuses(repository) == statuses(tmp_path / "linked") == OLD


def test_a_plain_stash_does_not_keep_a_deleted_file_away(repository):
    mark(repository)
    finish_phase(repository)
    git(repository, "stash")
    git(repository, "clean", "-fdxq")
    mark(repository)
    assert statuses(repository) == OLD


def test_a_stash_does_not_make_new_workstreams_wait_for_another_publish(repository):
    finish_phase(repository)
    git(repository, "stash")
    for name in "abcde":
        write(repository / f".planning/workstreams/{name}/ROADMAP.md", roadmap("Complete"))
    report = publish(Project(repository), Request(background=True, waits_for_quiet=False), "test")
    assert [outcome.result for outcome in report.outcomes] == ["written"] * 6


def test_a_workstreams_folder_goes_with_its_branch(repository):
    git(repository, "switch", "-qc", "deck")
    write(repository / ".planning/workstreams/deck/ROADMAP.md", roadmap("Complete"))
    commit(repository)
    mark(repository)
    assert statuses(repository, "workstreams/deck") == ["complete"]
    git(repository, "switch", "-q", "main")
    mark(repository)
    assert not (repository / ".planning/workstreams").exists()


def test_the_plans_folder_goes_with_its_branch(tmp_path):
    git(tmp_path, "init", "-q")
    commit(tmp_path)
    git(tmp_path, "switch", "-qc", "planned")
    project = make_project(tmp_path / "apps/web")
    commit(tmp_path)
    mark(project)
    git(tmp_path, "switch", "-q", "main")
    run("msd-mark", "-C", "apps/web")
    wait_for(lambda: os.listdir(tmp_path) == [".git"])


@pytest.mark.parametrize("whose", ["tracked", "another tool's"])
def test_a_file_that_is_not_ours_to_remove_stays_when_its_plan_goes(repository, whose):
    deck = write(repository / ".planning/workstreams/deck/ROADMAP.md", roadmap("Complete"))
    msd_publisher.publish(repository)
    if whose == "tracked":
        git(repository, "add", "-f", deck.with_name("state.json"))
    else:
        write(deck.with_name("state.json"), '{"tasks": []}')
    deck.unlink()
    msd_publisher.publish(repository)
    assert deck.with_name("state.json").exists()


def test_a_project_with_only_workstreams_gets_no_file_of_its_own(tmp_path):
    write(tmp_path / ".planning/workstreams/deck/ROADMAP.md", roadmap("Complete"))
    assert [each.path.parent.name for each in msd_publisher.publish(tmp_path)] == ["deck"]


@pytest.fixture
def large(repository):
    for phase in range(1, 61):
        for plan in range(1, 13):
            write(repository / f".planning/phases/{phase:02}-step/{phase:02}-{plan:02}-PLAN.md", "plan\n")
    commit(repository)
    return repository


@pytest.mark.parametrize("remover", [["git", "worktree", "remove"], ["rm", "-rf"]], ids=["git", "rm"])
@needs.signals
def test_a_work_tree_can_be_removed_at_each_stage_of_its_first_publish(large, tmp_path, remover):
    for stage in ("alive", "claimed.*", "lock", "memory.json"):
        linked = tmp_path / stage.strip(".*")
        git(large, "worktree", "add", "-q", "--detach", linked)
        ours = runtime(linked)
        run("msd-mark", cwd=linked)
        wait_for(lambda: (list(ours.glob(stage)) and publishers(linked)) or published(linked))  # noqa: B023
        with standing_still(publishers(linked)):
            run(*remover, linked, cwd=large)
        settle(tmp_path)
        assert not linked.exists()
        assert ours.exists() == (remover[0] == "rm")  # Only git clears its own record of the work tree.


@needs.sh
def test_no_file_appears_in_the_way_of_a_remover_that_has_begun(repository):
    asking_at_each_file = ["sh", "-c", 'rm -ri "$1"; :', "sh", repository]  # Our own children would not count.
    with subprocess.Popen(asking_at_each_file, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as remover:
        remover.stderr.read(1)
        report = publish(Project(repository), Request(background=True, waits_for_quiet=False), "test")
    assert (report.put_off, published(repository)) == (True, None)
    publish(Project(repository), Request(background=True, waits_for_quiet=False), "test")
    assert statuses(repository) == OLD


def test_an_edit_is_published_while_a_commit_waits_for_its_message(repository, tmp_path):
    mark(repository)
    write(repository / ".planning/STATE.md", state("verifying"))
    editor = script(tmp_path / "editor", f'touch {tmp_path}/open; read _ <{tmp_path}/typed; echo message >"$1"')
    os.mkfifo(tmp_path / "typed")
    committing = subprocess.Popen(
        ["git", "commit", "-qa"], cwd=repository, env=os.environ | {"GIT_EDITOR": str(editor)}
    )
    wait_for((tmp_path / "open").exists)
    finish_phase(repository)
    patient = "from msd_publisher.publisher import serve; serve.timing.GIT_AGE = 3600; serve.serve(input())"
    try:
        run(sys.executable, "-c", patient, input=str(repository))
    finally:
        write(tmp_path / "typed", "\n")
    assert (statuses(repository), committing.wait()) == (NEW, 0)


def test_the_formatter_lets_a_commit_of_named_files_through(tracked):
    script(tracked / ".git/hooks/pre-commit", "exec msd-publish --pre-commit")
    finish_phase(tracked)
    git(tracked, "commit", "-qm", "docs", "--", ".planning/ROADMAP.md")
    settle(tracked)
    write(tracked / "code", "")
    git(tracked, "add", "code")
    git(tracked, "commit", "-qm", "skipped", env=os.environ | {"MSD_SKIP": "1"})
    assert "Stage it" in run("git", "commit", "--allow-empty", "-m", "x", cwd=tracked, check=False).stderr


def test_a_plan_that_keeps_changing_costs_git_three_calls(repository, tmp_path):
    write(repository / ".planning/STATE.md", state("unknown"))
    editing = with_git(tmp_path / "bin", f"echo >>{tmp_path}/calls; echo >>.planning/ROADMAP.md")
    run("msd-publish", repository, env=editing)
    assert len((tmp_path / "calls").read_text()) <= 3
    assert is_fresh(repository)


def test_what_release_0_1_0_left_in_the_work_tree_is_carried_over_and_cleared(repository):
    old = repository / ".planning/.cache/msd"
    write(old / ".gitignore", "*\n")
    write(old / "memory.json", json.dumps({"prefix state.json": "$gsd-"}))
    write(old / "dirty", "0 mark\n")
    good = zlib.compress(roadmap("Complete").encode())
    (old / f"good.{zlib.crc32(b'good ROADMAP.md'):08x}").write_bytes(good)
    write(repository / ".planning/ROADMAP.md", "<<<<<<< ours\n=======\n>>>>>>> theirs\n")
    mark(repository)
    assert (statuses(repository), published(repository)["next"]["command"][:5]) == (["complete"], "$gsd-")
    assert not old.parent.exists()


def test_the_file_is_published_where_there_are_no_locks(project, monkeypatch):
    def refuses(*_, **__):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr(filelock, "lock_descriptor", refuses)
    assert msd_publisher.publish(project)[0].written
    with pytest.raises(msd_publisher.FileError, match="gives no locks") as refusal:
        locks.try_lock(str(project / "lock"))
    assert "local disk" in refusal.value.remedy


def test_a_timestamp_from_before_the_clock_was_set_back_is_renewed(project):
    msd_publisher.publish(project)
    write(project / ".planning/state.json", json.dumps(published(project) | {"updated_at": "2999-01-01T00:00:00.000Z"}))
    mark(project)
    assert published(project)["updated_at"] < "2999"


@needs.sh
def test_a_very_deep_folder_is_no_trouble(tmp_path):
    deep = ".planning/" + "d/" * 1500
    run("mkdir", "-p", deep)
    try:
        run("touch", deep + "file")
        for command in (["msd-publish"], ["msd-mark"], ["msd-state"], ["msd-state", "line"]):
            assert "Traceback" not in run(*command).stderr
        settle(tmp_path)
    finally:
        run("rm", "-rf", ".planning")


@pytest.mark.parametrize("config", [{"sub_repos": ["api"]}, {"planning": {"sub_repos": ["api"]}}, {"multiRepo": True}])
def test_a_command_in_a_sub_repo_belongs_to_the_plan_above(project, config):
    write(project / ".planning/config.json", json.dumps(config, indent=2, separators=(",", " : ")))
    inside = write(project / "api/src/main.py", "").parent
    git(project / "api", "init", "-q")
    run("msd-mark", cwd=inside)
    wait_for(lambda: statuses(project) == OLD)
    assert msd_publisher.read(inside).path == project / ".planning/state.json"


@needs.links
def test_a_plan_that_links_out_of_the_project_is_read_and_never_written(project, tmp_path):
    elsewhere = shutil.move(project / ".planning", tmp_path / "elsewhere")
    (project / ".planning").symlink_to(elsewhere)
    done = run("msd-publish", project, check=False)
    assert (done.returncode, "outside the project" in done.stderr) == (1, True)
    assert len(msd_publisher.build(project).phases) == 2
    assert "Crossing" in run("msd-state", cwd=project).stdout
    assert sorted(os.listdir(elsewhere)) == ["ROADMAP.md", "STATE.md"]


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_stash_can_be_popped_after_our_folder_in_git_was_deleted(repository, tmp_path, is_linked):
    if is_linked:
        git(repository, "worktree", "add", "-q", tmp_path / "linked")
        os.utime(repository / ".git/worktrees/linked/commondir", (1, 1))  # It was not added in the stash's second.
        repository = tmp_path / "linked"
    mark(repository)
    git(repository, "stash", "--all")
    shutil.rmtree(runtime(repository))
    mark(repository)
    git(repository, "stash", "pop")
    assert statuses(repository) == OLD


def test_no_advice_and_no_command_without_force_breaks_the_pop(repository):
    mark(repository)
    git(repository, "stash", "--all")
    for command in (["msd-state"], ["msd-publish", "--check"], ["msd-publish"], ["msd-hooks", "install"]):
        done = run(*command, cwd=repository, check=False)
        assert "op or drop that stash" in done.stdout + done.stderr
    git(repository, "stash", "pop")
    assert statuses(repository) == OLD


@needs.modes
def test_what_we_keep_of_a_plan_is_for_its_owner_alone(repository):
    def open_to_others():
        kept = [path for path in runtime(repository).iterdir() if path.stat().st_size]
        assert any(path.name.startswith("good.") for path in kept)
        return [path.name for path in kept if path.stat().st_mode & 0o077]

    run("msd-publish", repository)
    assert open_to_others() == []
    for path in runtime(repository).glob("good.*"):  # as an earlier release left them
        path.chmod(0o644)
    run("msd-publish", repository)
    assert open_to_others() == []
