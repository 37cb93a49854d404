import pytest

from tests.advice.plans import built_in, lay


@pytest.fixture
def advised(tmp_path_factory):
    """Lay files in a new project, and give what is built from them."""
    return lambda files: built_in(lay(tmp_path_factory.mktemp("project"), files))
