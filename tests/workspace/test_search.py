import pytest

from msd_publisher.errors import FileError
from msd_publisher.workspace import search
from tests import needs
from tests.support import git, make_project, write


def found(*folders):
    return [project.folder for project in search.projects_under(folders)]


def test_it_finds_each_project_once_nested_ones_too(tmp_path):
    projects = [make_project(tmp_path / name) for name in ("a", "a/packages/inner", "b/c")]
    assert found(tmp_path, tmp_path / "b", tmp_path / "a") == projects


def test_it_stops_at_the_stated_depth(tmp_path):
    deepest = make_project(tmp_path.joinpath(*["down"] * search.DEPTH))
    make_project(deepest / "too deep")
    assert found(tmp_path) == [deepest]


@pytest.mark.parametrize("name", ["node_modules", "target", ".cache", "env", "app/.planning/archive"])
def test_it_skips_dependencies_build_output_and_hidden_folders(tmp_path, name):
    write(tmp_path / "env/pyvenv.cfg", "")
    hidden = make_project(tmp_path / name / "package")
    assert hidden not in found(tmp_path)
    assert hidden in found(tmp_path / name)


@needs.links
def test_it_follows_no_link(tmp_path):
    outside = make_project(tmp_path / "outside/project")
    (tmp_path / "code/.claude").mkdir(parents=True)
    for name in ("link", ".worktrees", ".claude/worktrees"):
        (tmp_path / "code" / name).symlink_to(outside.parent, target_is_directory=True)
    assert found(tmp_path / "code") == []


@pytest.mark.parametrize("place", ["../beside", ".worktrees/x", ".claude/worktrees/x", ".trees/deep/x", "build/x"])
def test_it_finds_worktrees_wherever_they_lie(repository, tmp_path, place):
    git(repository, "worktree", "add", "-q", "--detach", place)
    assert set(found(tmp_path)) == {repository, (repository / place).resolve()}


@pytest.mark.parametrize("place", [".worktrees/x", ".claude/worktrees/x"])
def test_the_usual_places_for_worktrees_need_no_register(tmp_path, place):
    copy = make_project(tmp_path / "code" / place)
    assert found(tmp_path) == [copy]


def test_a_worktree_outside_the_folders_is_left_out(repository):
    git(repository, "worktree", "add", "-q", "--detach", "../beside")
    assert found(repository) == [repository]


def test_a_folder_that_holds_only_our_file_is_no_project_yet(tmp_path):
    write(tmp_path / "left/.planning/state.json", "{}")
    assert found(tmp_path) == []
    assert search.survey([tmp_path]).candidates == [tmp_path / "left"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileError, match="absent"):
        found(tmp_path / "absent")


def test_it_tells_each_folder_that_it_enters(tmp_path):
    make_project(tmp_path / "group/one")
    entered = []
    search.projects_under([tmp_path], entered.append)
    assert entered == [tmp_path, tmp_path / "group", tmp_path / "group/one"]
