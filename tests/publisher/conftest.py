import pytest

from msd_publisher.publisher import settling


@pytest.fixture
def no_wait_for_quiet(monkeypatch):
    monkeypatch.setattr(settling, "QUIET", 0)
    monkeypatch.setattr(settling, "QUIET_AT_FIRST", 0)
