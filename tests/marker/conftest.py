import pytest

from msd_publisher.publisher import serve
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.runtime import prepare
from tests.support import runtime


@pytest.fixture
def server(project):
    """A publisher in this process, already answering as alive, for the test to step."""
    made = serve.server_of(Project(project))
    prepare(Project(project))
    (runtime(project) / "alive").touch()
    made.announce()
    yield made
    made.withdraw()
