import pytest

from msd_publisher.system import paths
from tests.support import make_project, run


@pytest.fixture
def ignoring_case(tmp_path):
    (tmp_path / "Code/Ferry").mkdir(parents=True)
    if not (tmp_path / "code").exists():
        pytest.skip("this disk heeds case")
    return tmp_path


def test_a_folder_has_one_spelling_on_a_disk_that_ignores_case(ignoring_case):
    assert str(paths.as_on_disk(ignoring_case / "cODE/ferry/absent")) == str(ignoring_case / "Code/Ferry/absent")


def test_two_spellings_are_one_project(ignoring_case):
    make_project(ignoring_case / "Code/Ferry")
    assert run("msd-state", "projects", "code", "CODE/ferry", "--json").stdout.count('"branch"') == 1


def test_a_spelling_is_kept_where_it_names_another_folder_or_none(tmp_path):
    for name in ("Ferry", "ferry", "船"):
        (tmp_path / name).mkdir(exist_ok=True)
    for name in [*(path.name for path in tmp_path.iterdir()), "absent/Deck"]:
        assert str(paths.as_on_disk(tmp_path / name)) == str(tmp_path / name)
