import json
import os
from pathlib import Path

import pytest

from msd_publisher.workspace import settings
from tests.support import published, run, script, write


def test_a_flag_beats_a_variable_beats_the_project_beats_the_user(project, monkeypatch):
    def printed(*flags):
        content = json.loads(run("msd-publish", "--print", *flags, project).stdout)
        return content["contract"], content["next"]["command"][:5]

    write(Path(settings.user_file()), '{"contract": 1.1, "command_prefix": "/gsd-"}')
    assert printed() == ("1.1.0", "/gsd-")
    write(project / ".planning/publisher.json", '{"contract": "1.0"}')
    assert printed() == ("1.0.0", "/gsd-")
    monkeypatch.setenv("MSD_CONTRACT", "1.1")
    assert printed() == ("1.1.0", "/gsd-")
    assert printed("--contract", "1.0") == ("1.0.0", "/gsd-")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('{"contrakt": "1.1"}', "contrakt"),
        ('{"contract": "2"}', '"1.0" or "1.1"'),
        ('{"command_prefix": "go "}', "/gsd:"),
        ('{"git_exclude": "maybe"}', "true or false"),
        ('{"contract": "1.0", "contract": "1.1"}', "two values"),
        ('{"contract": ', "line 1"),
        ("[]", "object"),
    ],
)
def test_a_wrong_setting_is_named_with_its_file(project, text, names):
    write(project / ".planning/publisher.json", text)
    done = run("msd-publish", project, check=False)
    assert (done.returncode, names in done.stderr, "publisher.json" in done.stderr) == (1, True, True)
    assert published(project) is None


def test_comments_and_a_last_comma_are_allowed(project):
    write(project / ".planning/publisher.json", '{\n  // "contract": "9",\n  "contract": "1.1", /* ours */\n}')
    run("msd-publish", project)
    assert published(project)["contract"] == "1.1.0"


def test_a_repository_cannot_choose_what_we_run(project, tmp_path):
    program = script(project / "gsd-tools", f"touch {tmp_path}/ran")
    write(project / ".planning/publisher.json", json.dumps({"classifier": "host", "host": str(program)}))
    assert "is ignored" in run("msd-publish", cwd=project).stderr
    environment = os.environ | {"MSD_CLASSIFIER": "host", "PATH": ".:" + os.environ["PATH"]}
    run("msd-publish", cwd=project, env=environment)
    assert run("msd-publish", cwd=project, env=environment | {"MSD_HOST": "./gsd-tools"}, check=False).returncode == 1
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("platform", "windows", "expected"),
    [("linux", False, "/h/.config"), ("darwin", False, "/h/Library/Application Support"), ("win32", True, "/appdata")],
)
def test_the_users_file_is_in_the_platforms_config_folder(monkeypatch, platform, windows, expected):
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setenv("HOME", "/h")
    monkeypatch.setenv("APPDATA", "/appdata")
    monkeypatch.setattr(settings.sys, "platform", platform)
    monkeypatch.setattr(settings.files, "WINDOWS", windows)
    assert settings.user_file() == f"{expected}/msd-publisher/settings.json"
