import json
import os
from pathlib import Path

import platformdirs
import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix

from msd_publisher.workspace import settings
from msd_publisher.workspace.project import find
from tests import needs
from tests.support import is_on_record, published, resavings, run, script, write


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


@pytest.mark.parametrize(("platform", "expected"), [(Unix, ".config"), (MacOS, "Library/Application Support")])
@needs.sh
def test_the_users_file_is_where_earlier_releases_had_it(monkeypatch, platform, expected):
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setattr(platformdirs, "PlatformDirs", platform)
    assert settings.user_file() == Path.home() / expected / "msd-publisher/settings.json"


@pytest.mark.parametrize(
    "data",
    [
        *resavings('// café\n{\n  "contract": "1.1",\n}\n').values(),
        '{"contract":\xa0"1.1\xa0"}'.encode(),
        b'{"contract": "1.1"}\r\n\x1a',
        b'{"contract": "1.1.0", "contract": "1.1.0", "command_prefix": null}',
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_files_settings(project, data):
    (project / ".planning/publisher.json").write_bytes(data)
    assert settings.load(find(str(project))) == settings.Settings(contract="1.1")


@pytest.mark.parametrize("text", ["", " \n", "// later"])
def test_a_file_with_nothing_in_it_gives_the_defaults(project, text):
    write(project / ".planning/publisher.json", text)
    assert settings.load(find(str(project))) == settings.Settings()


def test_an_unknown_key_gets_a_warning_and_stops_nothing(project):
    write(project / ".planning/publisher.json", '{"contrakt": "1.1", "command_prefix": "/msd-"}')
    assert 'unknown setting "contrakt"' in run("msd-publish", project).stderr
    assert published(project)["next"]["command"].startswith("/msd-")
    assert is_on_record(project)
