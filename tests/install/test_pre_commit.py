"""The real pre-commit and the real prek, which install this package from a git URL."""

import os
import re
import shutil
import sys

import pytest
import yaml

from tests import needs
from tests.install.git_story import tell_the_story
from tests.install.wired import copy_of_our_commands, covered, hook_names, hooks
from tests.support import (
    CHECKOUT,
    commit,
    finish_phase,
    git,
    is_fresh,
    roadmap,
    run,
    script,
    settle,
    wait_for,
    write,
)


# Each runner's tests go to one worker, which installs this package for it once.
@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("pre-commit", "prek")])
def runner(request, tmp_path_factory, monkeypatch):
    for variable in ("PRE_COMMIT_HOME", "PREK_HOME"):
        monkeypatch.setenv(variable, str(tmp_path_factory.getbasetemp() / request.param))
    return request.param


def as_in_the_readme(source):
    """With the one change that it asks for. The repository has no tag."""
    pasted = re.search(r"```yaml\n(.*?)```", (CHECKOUT / "README.md").read_text("utf-8"), re.S)[1]
    return yaml.safe_load(pasted.replace("/path/to/msd-publisher", str(source)))


def by_revision(source, hook="msd-mark"):
    """As the README of 0.2.0 had it. Such configs are in use."""
    repo = {"repo": source.as_uri(), "rev": git(source, "rev-parse", "HEAD").strip(), "hooks": [{"id": hook}]}
    stages = ["pre-commit", "post-commit", "post-checkout", "post-merge", "post-rewrite"]
    return {"default_install_hook_types": stages, "repos": [repo]}


def local_hook(entry, **more):
    hook = {"id": "local", "name": "local", "entry": entry, "language": "system"}
    return {"repo": "local", "hooks": [hook | {"always_run": True, "pass_filenames": False} | more]}


def configure(project, runner, config, *more_repos):
    config["repos"] += more_repos
    write(project / ".pre-commit-config.yaml", yaml.safe_dump(config))
    commit(project)
    return run(runner, "install", cwd=project)


@pytest.mark.parametrize("entry", [as_in_the_readme, by_revision])
@needs.sh
def test_the_snapshot_is_fresh_after_every_stage_with_no_other_install(
    repository, tmp_path, runner, source, entry, monkeypatch
):
    done = configure(repository, runner, entry(source))
    assert "warning" not in (done.stdout + done.stderr).lower()
    assert "pre-commit" in covered(repository)
    for name in ("pre-commit", "prek", "uv"):
        (tmp_path / "bin").mkdir(exist_ok=True)
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    others = [folder for folder in os.get_exec_path() if not os.path.exists(f"{folder}/msd-mark")]
    monkeypatch.setenv(
        "PATH", os.pathsep.join([str(tmp_path / "bin"), *others, os.path.dirname(os.path.realpath(sys.executable))])
    )
    tell_the_story(repository, tmp_path)


@pytest.mark.parametrize("written_by", ["the README", "install"])
@needs.sh
def test_a_commit_starts_the_runner_once_and_a_rebase_twice(repository, tmp_path, runner, source, written_by):
    def starts_during(*words):
        log = write(tmp_path / "starts", "")
        git(repository, *words)
        settle(repository)
        assert is_fresh(repository)
        return len(log.read_text().splitlines())

    git(repository, "switch", "-qc", "side")
    for count in range(10):
        write(repository / ".planning/ROADMAP.md", roadmap(*["Complete"] * (count + 3)))
        commit(repository)
    git(repository, "switch", "-q", "main")
    config = as_in_the_readme(source)
    if written_by == "install":
        hooks(repository, "install", "--pre-commit")
        config = yaml.safe_load((repository / ".pre-commit-config.yaml").read_text())
    configure(repository, runner, config, local_hook(str(script(tmp_path / "count", f"echo >>{tmp_path}/starts"))))
    run("git", "switch", "-q", "side", cwd=repository, env=os.environ | {"PRE_COMMIT_ALLOW_NO_CONFIG": "1"})

    assert starts_during("rebase", "-q", "main") == 2
    finish_phase(repository)
    assert starts_during("commit", "-qam", "done") == 1


@needs.sh
def test_a_tracked_file_fails_no_commit_and_loses_no_work(tracked, tmp_path, runner, source):
    configure(tracked, runner, as_in_the_readme(source))
    tell_the_story(tracked, tmp_path, tracked=True)


@pytest.mark.parametrize("track", [False, True])
@needs.sh
def test_the_runners_stashed_plan_is_never_published(request, tmp_path, runner, source, watch, track):
    project = request.getfixturevalue("tracked" if track else "repository")
    # This hook keeps the stash in place until a second marker has been claimed, after the first one's second.
    lingering = script(
        tmp_path / "linger",
        f"""import sys; sys.path.insert(0, {str(CHECKOUT)!r})
from tests.support import *
for _ in range(20):
    run("msd-mark", env={{"PATH": os.environ["PATH"]}})
    wait_for(lambda: not (runtime(Path.cwd()) / "dirty").exists())""",
        sys.executable,
    )
    configure(project, runner, as_in_the_readme(source), local_hook(str(lingering), stages=["pre-commit"]))
    watcher = watch("--json", project)
    wait_for(watcher.out)
    for count in range(3, 6):
        unstaged = roadmap(*["Complete"] * count)
        write(project / ".planning/ROADMAP.md", unstaged)
        if track:  # The background leaves a clean tracked file alone.
            run("msd-publish", project)
        wait_for(lambda: is_fresh(project))
        write(project / "code", str(count))
        git(project, "add", "code")
        git(project, "commit", "-qm", "code")
        assert (project / ".planning/ROADMAP.md").read_text(encoding="utf-8") == unstaged
        wait_for(lambda: is_fresh(project))
    assert watcher.stop() == 0
    assert "phase_removed" not in watcher.out()


@needs.sh
def test_the_formatter_hook_fails_once_and_never_for_a_timestamp(tracked, runner, source):
    write(tracked / ".git/info/exclude", "")
    configure(tracked, runner, by_revision(source, "msd-publish"))
    finish_phase(tracked)
    done = run("git", "commit", "-qam", "done", cwd=tracked, check=False)
    assert (done.returncode, "Stage it" in done.stdout + done.stderr) == (1, True)
    git(tracked, "commit", "-qam", "done")
    (tracked / ".planning/STATE.md").touch()
    commit(tracked)
    assert is_fresh(tracked)
    assert git(tracked, "status", "--porcelain") + (tracked / ".git/info/exclude").read_text() == ""


THEIRS = "repo: meta\n{0}  hooks:\n{0}    - id: identity  # stays\n"


@pytest.mark.parametrize(
    "config",
    [
        None,
        "repos: []\n",
        "# ours\nrepos:\n  - " + THEIRS.format("  ") + "\n# about the next key\nfail_fast: true",
        ("repos:\n- " + THEIRS.format("") + "default_install_hook_types: [pre-commit]\n").replace("\n", "\r\n"),
        "\ufefffail_fast: true\n",
    ],
)
@needs.sh
def test_install_adds_an_entry_that_works_and_uninstall_gives_the_bytes_back(repository, runner, config):
    path = repository / ".pre-commit-config.yaml"
    if config is not None:
        path.write_bytes(config.encode())
    said = run("msd-hooks", "install", "--pre-commit", cwd=repository).stdout
    wired = path.read_bytes()
    run("msd-hooks", "install", "--pre-commit", cwd=repository)
    assert path.read_bytes() == wired
    assert all(line in wired.decode() for line in (config or "").replace("repos: []", "").splitlines())
    run(runner, *re.search(r"Next: run pre-commit (.*)", said)[1].split(), cwd=repository)
    assert "Covered:\n  commit, checkout" in run("msd-hooks", "status", cwd=repository).stdout
    finish_phase(repository)
    commit(repository)
    settle(repository)
    assert is_fresh(repository)
    run("msd-hooks", "uninstall", cwd=repository)
    assert path.read_bytes().decode() == ("repos: []\n" if config is None else config)  # It is tracked by now.


@pytest.mark.parametrize("runner", ["prek"], indirect=True)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@needs.sh
def test_prek_toml_gains_the_entry_and_its_checks_still_fail(repository, runner, newline):
    check = '{ id = "no", name = "no", entry = "no secrets", language = "fail", files = "secret" }'
    original = newline.join(["# ours", "[[repos]]", 'repo = "local"', f"hooks = [{check}]"]).encode()
    path = repository / "prek.toml"
    path.write_bytes(original)
    assert "run prek install -t" in hooks(repository, "install", "--pre-commit").stdout
    run("prek", "install", cwd=repository)
    assert "through prek" in covered(repository)["pre-commit"]
    finish_phase(repository)
    commit(repository)
    settle(repository)
    assert is_fresh(repository)
    git(repository, "add", write(repository / "secret", ""))
    assert run("git", "commit", "-m", "leak", cwd=repository, check=False).returncode == 1
    hooks(repository, "uninstall")
    assert path.read_bytes() == original
    assert not (repository / ".pre-commit-config.yaml").exists()


@needs.sh
def test_the_entry_holds_no_path_and_status_notices_when_the_package_is_gone(repository, tmp_path, runner, each_git):
    """With a new git, prek registers its hooks in git's config."""
    commands = copy_of_our_commands(tmp_path / "elsewhere")
    run(commands / "msd-hooks", "install", "--pre-commit", cwd=repository)
    run(runner, "install", cwd=repository)
    assert "elsewhere" not in (repository / ".pre-commit-config.yaml").read_text()
    assert ", through " in run(commands / "msd-hooks", "status", cwd=repository).stdout.partition("Not covered")[0]
    shutil.rmtree(commands)
    assert covered(repository) == {}
    commit(repository)


def test_uninstall_keeps_later_edits_to_the_config(repository):
    path = write(repository / ".pre-commit-config.yaml", "repos: []\n")
    run("msd-hooks", "install", "--pre-commit", cwd=repository)
    write(path, path.read_text() + "fail_fast: true\n")
    run("msd-hooks", "uninstall", cwd=repository)
    assert path.read_text() == "repos: []\nfail_fast: true\n"


@pytest.mark.parametrize("config", ["repos: [", "- a list", "repos: [{repo: meta}]", "{fail_fast: true}"])
def test_a_config_that_we_cannot_edit_is_left_alone(repository, config):
    path = write(repository / ".pre-commit-config.yaml", config)
    done = run("msd-hooks", "install", "--pre-commit", cwd=repository, check=False)
    assert (done.returncode, "was left alone" in done.stderr, path.read_text()) == (1, True, config)


@needs.sh
def test_plain_hooks_still_run_and_uninstall_after_pre_commit_took_their_place(repository, old_git):
    run("msd-hooks", "install", cwd=repository)
    write(repository / ".pre-commit-config.yaml", "repos: []\n")
    run(
        "pre-commit",
        "install",
        "-t",
        "prepare-commit-msg",
        cwd=repository,
        env=os.environ | {"PRE_COMMIT_HOME": str(repository / ".git/pc")},
    )
    assert "Covered:\n  git commit" in run("msd-hooks", "status", cwd=repository).stdout
    run("msd-hooks", "uninstall", cwd=repository)
    assert hook_names(repository) == ["prepare-commit-msg"]
