import json
import sysconfig

import pytest

from tests.support import DATA

SCRIPTS = sysconfig.get_path("scripts")


def recorded(part):
    return json.loads((DATA / f"released/{part}.json").read_bytes())


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
