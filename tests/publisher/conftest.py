import pytest

from msd_publisher.system import timing


@pytest.fixture
def no_wait_for_quiet(monkeypatch):
    monkeypatch.setattr(timing, "QUIET", 0)
    monkeypatch.setattr(timing, "QUIET_AT_FIRST", 0)
