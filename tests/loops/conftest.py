import json

import pytest

from tests.support import run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, isolated):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "home"))
    monkeypatch.setenv("MSD_LOOP_DIR", str(tmp_path / "loops"))
    (tmp_path / "loops").mkdir()
    return tmp_path / "loops"


@pytest.fixture
def loop():
    """Run msd-loop, and give its JSON."""

    def command(*words, status=0, **options):
        done = run("msd-loop", *words, "--json", check=False, **options)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    return command
