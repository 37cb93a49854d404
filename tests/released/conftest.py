import json
import sysconfig

import pytest

from tests.install.conftest import new_git  # noqa: F401
from tests.released import folders
from tests.support import DATA

SCRIPTS = sysconfig.get_path("scripts")
RELEASES = sorted(folder.name for folder in (DATA / "released").iterdir())


def recorded(release, part):
    return json.loads((DATA / f"released/{release}/{part}.json").read_bytes())


def releases_with(part):
    return [release for release in RELEASES if (DATA / f"released/{release}/{part}.json").exists()]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home folder, which holds git's config and our settings where a user's does."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name)
    for name, value in (folders.IDENTITY | {"HOME": folder, "USERPROFILE": folder}).items():
        monkeypatch.setenv(name, str(value))
    return folder
