"""Each agent's documented config and payload. No agent itself is run."""

import json
import subprocess

import pytest

from tests.support import finish_phase, git, is_fresh, make_project, published, run, runtime, settle, write

GROUPED = ["PostToolUse", "Stop", "SessionStart"]
AGENTS = {
    "claude": (".claude/settings.local.json", GROUPED, "cwd", {"matcher": "Bash|Edit|Write|MultiEdit", "timeout": 10}),
    "codex": (".codex/hooks.json", GROUPED, "cwd", {"matcher": "Bash|apply_patch", "timeout": 10}),
    "gemini": (
        ".gemini/settings.json",
        ["AfterTool"],
        "cwd",
        {"matcher": "run_shell_command|write_file|replace", "timeout": 10000},
    ),
    "cursor": (".cursor/hooks.json", ["afterShellExecution", "afterFileEdit"], "workspace_roots", {"timeout": 10}),
    "copilot": (".github/hooks/msd-publisher.json", ["postToolUse"], "cwd", {"timeoutSec": 10, "type": "command"}),
}


@pytest.mark.parametrize("agent", AGENTS)
def test_the_installed_command_serves_the_documented_payload(project, tmp_path, agent):
    file, events, key, expected = AGENTS[agent]
    (project / file).parent.mkdir(parents=True)
    said = run("msd-hooks", "install", project).stdout
    assert ("trust" in said) == (agent == "codex")
    config = json.loads((project / file).read_text())
    assert (list(config["hooks"]), config.get("version")) == (events, 1 if agent in ("cursor", "copilot") else None)
    assert not any("matcher" in config["hooks"][event][0] for event in events[1:])
    (entry,) = config["hooks"][events[0]]
    entry |= entry.get("hooks", [{}])[0]
    assert entry | expected == entry
    finish_phase(project)
    folder = [str(tmp_path / "other"), str(project)] if key == "workspace_roots" else str(project)
    payload = json.dumps({"hook_event_name": events[0], key: folder, "tool_response": "secret " * 200_000})
    done = run(
        "/bin/sh", "-c", entry.get("command") or entry["bash"], input="\ufeff" + payload, env={"PATH": "/usr/bin:/bin"}
    )
    settle(project)
    assert (done.stdout + done.stderr, is_fresh(project)) == ("", True)
    assert f"agent {events[0]} ->" in (runtime(project) / "log").read_text()
    assert not any(b"secret" in path.read_bytes() for path in runtime(project).iterdir())
    run("msd-hooks", "uninstall", project)
    assert list((project / file).parent.iterdir()) == []


@pytest.mark.parametrize("stdin", [b"", b"{", b"[1]", b'{"cwd": 3}', b"\xff\xfe\x00", b"[" * 99999])
@pytest.mark.parametrize("closed", [True, False])
def test_bad_stdin_falls_back_to_the_current_folder_in_silence(project, stdin, closed):
    with subprocess.Popen(["msd-mark", "--agent"], cwd=project, stdin=-1, stdout=-1, stderr=-1, bufsize=0) as hook:
        hook.stdin.write(stdin)
        if closed:
            hook.stdin.close()
        assert (hook.wait(60), hook.stdout.read(), hook.stderr.read()) == (0, b"", b"")
    settle(project)
    assert is_fresh(project)


@pytest.mark.parametrize("folder", ["/", "/absent", "a\0b", "\ud800"])
def test_a_payload_about_no_project_marks_none(project, folder):
    done = run("msd-mark", "--agent", cwd=project, input=json.dumps({"cwd": folder}))
    assert (done.stdout + done.stderr, runtime(project).exists()) == ("", False)


def test_an_agent_at_the_top_serves_a_plan_in_a_subfolder(tmp_path):
    git(tmp_path, "init", "-q")
    project = make_project(tmp_path / "apps/ferry")
    (tmp_path / ".cursor").mkdir()
    run("msd-hooks", "install", project)
    finish_phase(project)
    command = json.loads((tmp_path / ".cursor/hooks.json").read_text())["hooks"]["afterFileEdit"][0]["command"]
    run("sh", "-c", command, input=json.dumps({"workspace_roots": [str(tmp_path)]}))
    settle(project)
    assert is_fresh(project)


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
     THEIRS.encode("utf-16"), THEIRS.encode("cp1252")],
)  # fmt: skip
def test_uninstall_gives_back_the_original_bytes(project, data):
    path = write(project / ".claude/settings.local.json", "")
    path.write_bytes(data)
    path.chmod(0o600)
    run("msd-hooks", "install", project)
    assert "Covered:\n  Claude Code" in run("msd-hooks", "status", project).stdout
    remaining = iter(path.read_bytes())
    assert all(byte in remaining for byte in data if byte != 32)  # Only insertions.
    run("msd-hooks", "uninstall", project)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (data, 0o600)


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


def test_a_linked_agent_folder_does_not_lead_us_outside(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (project / ".claude").symlink_to(tmp_path / "outside")
    assert "leads outside" in run("msd-hooks", "install", project, check=False).stderr
    assert list((tmp_path / "outside").iterdir()) == []
