import pytest


@pytest.fixture(autouse=True)
def home(isolated, tmp_path_factory, monkeypatch):
    """A home folder with awkward characters in its name."""
    folder = tmp_path_factory.mktemp("home") / "o'brien $USER 船"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.delenv("XDG_CONFIG_HOME")
    return folder
