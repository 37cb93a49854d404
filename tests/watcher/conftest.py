import pytest

from msd_publisher.system import file_events
from msd_publisher.system.file_events.trees import Trees
from tests import needs


@pytest.fixture(params=[pytest.param("inotify", marks=needs.proc), "trees"])
def each_source(request, monkeypatch):
    """Each source of events in turn, for this process. That of macOS and Windows runs on Linux too."""
    if request.param == "trees":
        monkeypatch.setattr(file_events, "NativeSource", Trees)
    return request.param
