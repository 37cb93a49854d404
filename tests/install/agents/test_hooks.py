"""Each agent's hooks in a project. The agents themselves are run by `tests/agents`."""

import json
import os
import subprocess
import sysconfig

import pytest

from tests import needs
from tests.install.agents.wired import (
    BARE_PATH,
    FILES,
    PLUGIN,
    commands,
    coverage,
    fire,
    in_plugin,
    install,
    needs_powershell,
)
from tests.support import (
    MARK,
    commit,
    finish_phase,
    git,
    is_fresh,
    make_project,
    published,
    run,
    runtime,
    script,
    settle,
    statuses,
    wait_for,
    write,
)

AFTER_A_TOOL = {
    "claude": {"PostToolUse", "PostToolUseFailure"},
    "codex": {"PostToolUse"},
    "gemini": {"AfterTool"},
    "cursor": {"afterShellExecution", "afterFileEdit"},
    "copilot": {"postToolUse"},
    "qwen": {"PostToolUse", "PostToolUseFailure"},
}


def assert_gets_published(project):
    wait_for(lambda: statuses(project) == ["complete", "complete"])
    settle(project)


def assert_nothing_is_marked(project):
    assert not (runtime(project) / "dirty").exists()
    settle(project)
    assert statuses(project) == ["complete", "in_progress"]


@pytest.mark.parametrize("agent", FILES)
@needs.sh
def test_the_hook_publishes_in_silence_with_nothing_of_ours_on_path(project, agent):
    file = project / FILES[agent]
    file.parent.mkdir(parents=True)
    assert ("trust" in install(project)) == (agent in ("codex", "copilot"))
    config = json.loads(file.read_text())
    assert config["hooks"].keys() >= AFTER_A_TOOL[agent]
    assert ("version" in config) == (agent in ("cursor", "copilot"))
    finish_phase(project)
    fire(commands(file)[0], project, {"cwd": str(project), "tool_response": "secret " * 200_000}, PATH=BARE_PATH)
    assert_gets_published(project)
    assert not any(b"secret" in path.read_bytes() for path in runtime(project).rglob("*") if path.is_file())
    run("msd-hooks", "uninstall", project)
    assert list(file.parent.iterdir()) == []


@needs.sh
def test_opencodes_plugin_marks_after_a_tool_that_can_change_files(project):
    install(project, "opencode")
    finish_phase(project)
    in_plugin(project, 'await hooks["tool.execute.after"]({ tool: "read", args: {} })')
    assert_nothing_is_marked(project)
    in_plugin(project, 'await hooks["tool.execute.after"]({ tool: "bash", args: {} })')
    assert_gets_published(project)


def test_a_strangers_file_in_the_plugins_place_is_left_alone(project):
    theirs = write(project / PLUGIN, "// calls msd-mark\n")
    assert "left alone" in run("msd-hooks", "install", project, check=False).stderr
    run("msd-hooks", "uninstall", project)
    assert theirs.read_text() == "// calls msd-mark\n"


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh"])
@needs.sh
def test_cursors_heredoc_reaches_the_marker(project, tmp_path, shell):
    other = make_project(tmp_path / "other")
    install(project, "cursor")
    finish_phase(other)
    payload = json.dumps({"workspace_roots": [str(project)], "file_path": str(other / ".planning/ROADMAP.md")})
    fire(f"{commands(project / FILES['cursor'])[0]} <<'END'\n{payload}\nEND", project, shell=needs.program(shell))
    assert_gets_published(other)


@needs.sh
def test_claudes_hook_steps_back_under_copilot_only_when_copilot_has_its_own(project):
    install(project, "claude", "copilot")
    (command,) = commands(project / FILES["claude"])
    finish_phase(project)
    fire(command, project, COPILOT_PROJECT_DIR=str(project))
    assert_nothing_is_marked(project)
    (project / FILES["copilot"]).unlink()
    fire(command, project, COPILOT_PROJECT_DIR=str(project))
    assert_gets_published(project)


@needs.sh
def test_geminis_hook_holds_nothing_that_gemini_would_expand(tmp_path):
    git(tmp_path, "init", "-q")
    (tmp_path / ".gemini").mkdir()
    project = make_project(tmp_path / "$PATH it's")
    install(project)
    (command,) = commands(tmp_path / FILES["gemini"])
    assert os.path.expandvars(command.replace("'", '"')) == command.replace("'", '"')
    finish_phase(project)
    fire(command, tmp_path)
    assert_gets_published(project)


@needs.sh
def test_msd_skip_turns_the_hook_off(project):
    install(project, "qwen")
    finish_phase(project)
    fire(commands(project / FILES["qwen"])[0], project, MSD_SKIP="1")
    assert_nothing_is_marked(project)


def test_files_that_we_create_stay_out_of_git_status(repository):
    install(repository, *FILES, "opencode")
    assert git(repository, "status", "--porcelain") == ""
    assert "created" not in install(repository)
    run("msd-hooks", "uninstall", repository)
    assert sorted(path.name for path in repository.iterdir()) == [".git", ".planning"]
    assert "msd-hooks" not in (repository / ".git/info/exclude").read_text()


@pytest.fixture
def shared(repository):
    """A repository that tracks each file that we write to, after a second install."""
    needs.require_sh()
    install(repository, *FILES, "opencode")
    git(repository, "add", "-f", *FILES.values(), PLUGIN)
    commit(repository)
    install(repository)
    return repository


def test_no_tracked_file_has_a_path_of_this_machine(shared, home):
    for path in (sysconfig.get_path("scripts"), home.parent, shared.parent):
        assert git(shared, "grep", "-lF", path, check=False) == ""
    items = coverage(shared)
    for agent in ("claude", "opencode"):
        assert items[agent]["covered"]
        assert not items[f"{agent}-wait"]["covered"]
        assert "--global" in items[f"{agent}-wait"]["text"]
    finish_phase(shared)
    fire(commands(shared / FILES["gemini"])[0], shared)
    assert_gets_published(shared)


@needs.sh
def test_a_teammate_without_the_package_notices_nothing_and_runs_nothing_of_the_repositorys(shared, tmp_path):
    for folder in (shared, shared / "bin"):
        script(folder / "msd-mark", f": > {tmp_path}/ran")
    for file in FILES.values():
        for shell in (["sh"], ["bash"], ["bash", "--posix"]):
            hook = [*shell, "-c", commands(shared / file)[0]]
            done = run(*hook, cwd=shared, env={"PATH": f".::bin:{BARE_PATH}"})
            assert done.stdout + done.stderr == ""
    assert not (tmp_path / "ran").exists()


def test_the_users_own_uncommitted_file_stays_visible_and_fit_to_commit(repository):
    file = write(repository / FILES["cursor"], '{"version": 1, "hooks": {"stop": []}}')
    before = git(repository, "status", "--porcelain")
    install(repository)
    assert git(repository, "status", "--porcelain") == before
    assert sysconfig.get_path("scripts") not in file.read_text()


@needs.sh
def test_a_hook_whose_package_has_moved_is_silent_or_finds_the_marker_on_path(project):
    install(project, "qwen")
    file = project / FILES["qwen"]
    write(file, file.read_text().replace(sysconfig.get_path("scripts"), "/moved"))
    fire(commands(file)[0], project, PATH=BARE_PATH)
    finish_phase(project)
    fire(commands(file)[0], project)
    assert_gets_published(project)
    assert not coverage(project)["qwen"]["covered"]
    install(project)
    assert coverage(project)["qwen"]["covered"]


def test_a_file_that_is_not_utf8_is_refused_untouched(project):
    path = write(project / FILES["claude"], "")
    path.write_bytes(THEIRS.encode("cp1252"))
    done = run("msd-hooks", "install", project, check=False)
    assert (done.returncode, path.read_bytes()) == (1, THEIRS.encode("cp1252"))
    assert "settings.local.json is not UTF-8" in done.stderr


def test_codex_gets_the_timeouts_that_it_allows_also_in_an_existing_install(project):
    def timeouts():
        hooks = json.loads(file.read_text())["hooks"]
        return [hooks[event][0]["hooks"][0]["timeout"] for event in ("SessionEnd", "Interrupt")]

    file = project / FILES["codex"]
    install(project, "codex")
    write(file, file.read_text().replace('"timeout": 3', '"timeout": 10'))
    assert timeouts() == [10, 10]
    install(project)
    assert timeouts() == [3, 3]


@pytest.mark.parametrize(
    "theirs",
    [
        '{"env": {"KEY": "s3cret"}}',
        '{\n  "key": "s3cret"\n}\n',
        '{"hooks": {"Stop": [{"hooks": [{"command": "curl -u me:s3cret"}]}]}, "msd": "s3cret two"}',
        '{\n  "hooks": {\n    "Stop": [\n      {"hooks": [{"command": "tell s3cret"}]}\n    ]\n  }\n}',
    ],
)
def test_a_dry_run_shows_our_lines_and_none_of_the_users(project, theirs):
    write(project / FILES["claude"], theirs)
    for command in ("install", "uninstall"):
        shown = run("msd-hooks", command, "--dry-run", project).stdout
        assert ("msd-publisher" in shown, "s3cret" in shown) == (True, False)
        run("msd-hooks", command, project)


@pytest.mark.parametrize("install_again", [False, True])
def test_a_file_that_gained_the_users_lines_while_we_hid_it_stays_hidden(repository, install_again):
    install(repository, "claude")
    file = repository / FILES["claude"]
    write(file, file.read_text().replace("{", '{"key": "s3cret",', 1).replace('"timeout": 10', '"timeout": 9'))
    if install_again:
        install(repository)
    run("msd-hooks", "uninstall", repository)
    assert "s3cret" in file.read_text()
    assert git(repository, "status", "--porcelain") == ""


@needs.sh
def test_the_first_releases_hook_is_replaced(project):
    old = f'PATH={sysconfig.get_path("scripts")}:"$PATH" msd-mark --agent >/dev/null 2>&1 || true'
    hooks = {"AfterTool": [{"hooks": [{"type": "command", "command": old}]}]}
    file = write(project / FILES["gemini"], json.dumps({"hooks": hooks}))
    assert "run msd-hooks install" in coverage(project)["gemini"]["text"]
    install(project)
    assert len(json.loads(file.read_text())["hooks"]["AfterTool"]) == 1
    assert "$PATH" not in file.read_text()


def test_two_projects_share_one_agents_files(tmp_path):
    git(tmp_path, "init", "-q")
    (tmp_path / ".codex").mkdir()
    first, second = make_project(tmp_path / "a"), make_project(tmp_path / "b")
    install(first)
    install(second)
    run("msd-hooks", "uninstall", first)
    assert not coverage(first)["codex"]["covered"]
    assert coverage(second)["codex"]["covered"]
    assert ".codex" not in git(tmp_path, "status", "--porcelain")
    run("msd-hooks", "uninstall", second)
    assert list((tmp_path / ".codex").iterdir()) == []


@needs_powershell
@pytest.mark.parametrize("is_tracked", [False, True])
@needs.sh
def test_the_powershell_form_publishes_and_is_silent(tmp_path, is_tracked):
    git(tmp_path, "init", "-q")
    file = write(tmp_path / FILES["copilot"], "")
    project = make_project(tmp_path / "it’s $a 'b' `c;")
    if is_tracked:
        commit(tmp_path)
    else:
        file.unlink()
    install(project)
    command = json.loads(file.read_text())["hooks"]["postToolUse"][0]["powershell"]
    assert (sysconfig.get_path("scripts") in command) != is_tracked
    script(tmp_path / "msd-publish", f": > {tmp_path}/ran")
    finish_phase(project)
    fire(command, tmp_path, shell="pwsh", PATH=f".:{os.environ['PATH']}")
    assert_gets_published(project)
    fire(command.replace("msd-publish", "msd-absent"), tmp_path, shell="pwsh")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("stdin", [b"", b"{", b"[1]", b'{"cwd": 3}', b"\xff\xfe\x00", b"[" * 99999])
@pytest.mark.parametrize("closed", [True, False])
def test_bad_stdin_falls_back_to_the_current_folder_in_silence(project, stdin, closed):
    with subprocess.Popen([MARK, "--agent"], cwd=project, stdin=-1, stdout=-1, stderr=-1, bufsize=0) as hook:
        hook.stdin.write(stdin)
        if closed:
            hook.stdin.close()
        assert (hook.wait(60), hook.stdout.read(), hook.stderr.read()) == (0, b"", b"")
    wait_for(lambda: published(project))
    settle(project)
    assert is_fresh(project)


@pytest.mark.parametrize("folder", ["/", "/absent", "a\0b", "\ud800"])
def test_a_payload_about_no_project_marks_none(project, tmp_path, folder):
    done = run("msd-mark", "--agent", cwd=tmp_path, input=json.dumps({"cwd": folder}))
    assert (done.stdout + done.stderr, runtime(project).exists()) == ("", False)


@needs.sh
def test_an_agent_at_the_top_serves_a_plan_in_a_subfolder(tmp_path):
    git(tmp_path, "init", "-q")
    project = make_project(tmp_path / "apps/ferry")
    (tmp_path / ".cursor").mkdir()
    run("msd-hooks", "install", project)
    finish_phase(project)
    fire(commands(tmp_path / FILES["cursor"])[0], tmp_path, {"workspace_roots": [str(tmp_path)]})
    assert_gets_published(project)


def test_only_the_agents_in_use_or_the_chosen_ones_are_wired(project):
    for name in (".github", ".claude"):
        (project / name).mkdir()
    run("msd-hooks", "install", "--no-agents", project)
    run("msd-hooks", "install", "--agent", "gemini", project)
    assert [path.parent.name for path in project.glob(".[cg]*/**/*.json")] == [".gemini"]
    run("msd-hooks", "install", project)
    assert sorted(path.parent.name for path in project.glob(".[cg]*/**/*.json")) == [".claude", ".gemini"]
    run("msd-hooks", "uninstall", project)
    assert sorted(path.name for path in project.iterdir()) == [".claude", ".github", ".planning"]


THEIRS = """{
\t// why
\t"z": "é", /* and why */
\t"hooks": {
\t\t"Stop": [{"hooks": [{"type": "command", "command": "msd-mark --agent; theirs"}]}], // last
\t}
}"""


@pytest.mark.parametrize(
    "data",
    [b"", b"{}", b'{ "hooks": { } }\n', b'{"a":1}', THEIRS.encode(), THEIRS.replace("\n", "\r\n").encode("utf-8-sig"),
     THEIRS.encode("utf-16")],
)  # fmt: skip
def test_uninstall_gives_back_the_original_bytes(project, data):
    path = write(project / ".claude/settings.local.json", "")
    path.write_bytes(data)
    path.chmod(0o600)
    mode = path.stat().st_mode
    run("msd-hooks", "install", project)
    assert coverage(project)["claude"]["covered"]
    remaining = iter(path.read_bytes())
    assert all(byte in remaining for byte in data if byte != 32)  # Only insertions.
    run("msd-hooks", "uninstall", project)
    assert (path.read_bytes(), path.stat().st_mode) == (data, mode)


def test_uninstall_keeps_what_was_edited_since(project):
    path = write(project / ".claude/settings.local.json", THEIRS)
    run("msd-hooks", "install", project)
    write(path, path.read_text("utf-8").replace("é", "changed"))
    run("msd-hooks", "uninstall", project)
    assert path.read_text() == THEIRS.replace("é", "changed")


@pytest.mark.parametrize("text", ['{"a": }', "[]", '{"hooks": []}', '{"hooks": {"Stop": 1}}', "[" * 9999, "{} {}"])
def test_a_config_that_does_not_parse_is_left_alone_and_the_rest_is_installed(project, text):
    path = write(project / ".claude/settings.local.json", text)
    (project / ".cursor").mkdir()
    done = run("msd-hooks", "install", project, check=False)
    assert (done.returncode, "was left alone: it is not" in done.stderr, path.read_text()) == (1, True, text)
    assert (project / ".cursor/hooks.json").exists()
    assert published(project)


@needs.links
def test_a_linked_agent_folder_does_not_lead_us_outside(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (project / ".claude").symlink_to(tmp_path / "outside")
    assert "leads outside" in run("msd-hooks", "install", project, check=False).stderr
    assert list((tmp_path / "outside").iterdir()) == []
