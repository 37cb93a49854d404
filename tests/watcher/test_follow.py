"""The following engine, on real files and events."""

import threading
import time
from contextlib import ExitStack

import pytest

from msd_publisher.system import timing
from msd_publisher.watcher.follow import FollowedAnswer, Following
from msd_publisher.watcher.loop import WatchOptions
from msd_publisher.workspace import search
from msd_publisher.workspace.project import Project
from tests import needs
from tests.agent_events import tell
from tests.support import files_in, git, make_project, remove_folder, wait_for, write
from tests.watcher.support import Exhausted, blink, only_inotify


class View:
    """Its answer is the roadmap's text, and the text of each file in `loops/`."""

    def __init__(self):
        self.asked = []
        self.warnings = []
        self.shown = []

    def answer(self, project, ledger):
        self.asked.append(project.folder)
        loops = project.folder / "deep/loops"
        paths = [project.planning / "ROADMAP.md", *(loops / name for name in ledger.names(loops))]
        return FollowedAnswer(b"".join(ledger.read(path) or b"" for path in paths).decode())

    def until(self, condition):
        def holds():
            if self.following.wait(0.01):
                self.shown.append(self.following.answers())
            return self.shown and condition(self.shown[-1])

        wait_for(holds)

    def until_text(self, project, text):
        self.until(lambda answers: answers.get(project) == text)

    def until_projects(self, *projects):
        self.until(lambda answers: set(answers) == set(projects))


@pytest.fixture
def view(monkeypatch, each_source):
    """With the safety looks an hour apart, only an event can have caused what a test sees."""
    monkeypatch.setattr(timing, "SAFETY_INTERVAL", 3600)
    with ExitStack() as stack:

        def start(*projects, under=(), **options):
            made = View()
            made.following = Following(
                made.answer,
                projects=[Project(project) for project in projects],
                under=under,
                warn=made.warnings.append,
                options=WatchOptions(**options),
            )
            stack.enter_context(made.following)
            made.until(lambda _: True)
            return made

        yield start


def save(project, text):
    write(project / ".planning/ROADMAP.md", text)


def test_it_answers_at_once_and_after_each_change_only_for_that_project(tmp_path, view):
    one, other = make_project(tmp_path / "one"), make_project(tmp_path / "other")
    following = view(under=[tmp_path])
    assert list(following.shown[0]) == [one, other]
    for text in ("first", "again"):
        save(one, text)
        following.until_text(one, text)
    assert following.asked.count(other) == 1


@needs.nested_folder_events
def test_it_follows_an_extra_folder_that_is_made_later(project, view):
    save(project, "plan")
    following = view(project)
    for text in ("+a", "+b"):
        write(project / "deep/loops/one.json", text)
        following.until_text(project, "plan" + text)


@needs.links
def test_it_follows_a_linked_file(project, tmp_path, view):
    target = write(tmp_path / "elsewhere/roadmap", "old")
    (project / ".planning/ROADMAP.md").unlink()
    (project / ".planning/ROADMAP.md").symlink_to(target)
    following = view(project)
    write(target, "new")
    following.until_text(project, "new")


@pytest.mark.parametrize("where", ["ferry/docs", "outside"])
@needs.links
def test_it_follows_a_linked_folder(tmp_path, view, where):
    project = make_project(tmp_path / "ferry")
    target = (project / ".planning").rename(tmp_path / where)
    (project / ".planning").symlink_to(target)
    following = view(project)
    for text in ("first", "again", "once more"):
        write(target / "ROADMAP.md", text)
        following.until_text(project, text)


def test_projects_and_worktrees_come_and_go(repository, tmp_path, view):
    following = view(under=[tmp_path])
    late = make_project(tmp_path / "group/late")
    following.until_projects(repository, late)
    git(repository, "worktree", "add", "-q", "--detach", ".claude/worktrees/x")
    following.until_projects(repository, late, repository / ".claude/worktrees/x")
    git(repository, "worktree", "remove", ".claude/worktrees/x")
    renamed = late.rename(tmp_path / "renamed")
    following.until_projects(repository, renamed)
    remove_folder(renamed)
    following.until_projects(repository)


def test_a_plan_that_is_away_for_a_moment_is_listed_when_it_is_back(project, tmp_path, view, monkeypatch):
    has_blinked = blink(monkeypatch, project, search, "is_worth_listing")
    following = view(under=[tmp_path], poll=True, interval=0.01)
    following.until_projects(project)
    assert has_blinked()


def test_an_empty_planning_folder_is_listed_once_it_has_a_plan(tmp_path, view):
    (tmp_path / "new/.planning").mkdir(parents=True)
    following = view(under=[tmp_path])
    assert following.shown == [{}]
    make_project(tmp_path / "new")
    following.until_projects(tmp_path / "new")


def test_an_emptied_file_is_waited_out(project, view, monkeypatch):
    monkeypatch.setattr(timing, "FOLLOWER_PATIENCE", 3600)
    following = view(project)
    monkeypatch.setattr(timing, "QUIET", 3600)
    save(project, "")
    following.until(lambda _: len(following.asked) > 3)
    save(project, "whole" * 100)
    following.until_text(project, "whole" * 100)
    assert len(following.shown) == 2


def test_a_file_that_stays_empty_is_shown_in_the_end(project, view):
    following = view(project)
    save(project, "")
    following.until_text(project, "")


@only_inotify
def test_a_file_that_is_still_open_is_waited_out(tmp_path, view, monkeypatch):
    monkeypatch.setattr(timing, "OPEN_FILE_CEILING", 3600)
    slow, other = make_project(tmp_path / "slow"), make_project(tmp_path / "other")
    following = view(slow, other)
    for text in ("settle", "down"):
        save(other, text)
        following.until_text(other, text)
    with (slow / ".planning/ROADMAP.md").open("w", encoding="utf-8") as file:
        print("half", end="", file=file, flush=True)
        save(other, "later")
        following.until_text(other, "later")
        file.write(" and half")
    following.until_text(slow, "half and half")
    assert "half" not in [answers[slow] for answers in following.shown]


def test_without_watches_it_polls_and_says_so_once(tmp_path, view):
    one = make_project(tmp_path / "one")
    following = view(under=[tmp_path], open_source=Exhausted, interval=0.01)
    save(one, "polled")
    following.until_text(one, "polled")
    following.until_projects(one, make_project(tmp_path / "two"))
    assert ["polling every 0.01 s" in str(warning) for warning in following.warnings] == [True]


def test_it_writes_nothing(repository, view):
    save(repository, "plan")
    before = files_in(repository)
    view(under=[repository]).until_text(repository, "plan")
    assert files_in(repository) == before


def test_a_bug_in_the_answer_reaches_the_caller(project):
    following = Following(lambda *_: 1 / 0, projects=[Project(project)], warn=print)
    with following, pytest.raises(ZeroDivisionError):
        following.wait(30)


def test_waking_ends_a_wait(project, view):
    following = view(project).following
    following.wake()
    assert following.wait(3600) is False


def test_an_agents_event_reads_no_plan(project):
    readings = []
    with Following(lambda *_: FollowedAnswer(readings.append(1)), projects=[Project(project)], warn=print) as following:
        assert following.wait(30)
        before = len(readings)
        tell(project, "claude", "question")
        assert following.wait(30)
        assert ([session.state for session in following.sessions()], len(readings)) == (["asking"], before)


def test_a_worktree_outside_is_followed_while_an_agent_is_open_there(tmp_path):
    ferry = make_project(tmp_path / "code/ferry", repository=True)
    git(ferry, "worktree", "add", "-q", tmp_path / "outside")
    with Following(lambda *_: FollowedAnswer(True), under=[tmp_path / "code"], warn=print) as following:
        for meaning, folders in (("working", [ferry, tmp_path / "outside"]), ("ended", [ferry])):
            tell(tmp_path / "outside", "codex", meaning)
            wait_for(lambda folders=folders: following.wait(0.1) and list(following.answers()) == folders)


def test_a_burst_over_many_projects_is_one_piece_of_news(tmp_path):
    roadmaps = [make_project(tmp_path / f"boat-{number}") / ".planning/ROADMAP.md" for number in range(20)]

    def answer(project, ledger):
        return FollowedAnswer(ledger.read(project.planning / "ROADMAP.md"))

    options = WatchOptions(clock=lambda: time.monotonic() / 1000)  # So a busy machine does not wear out its patience.
    with Following(answer, under=[tmp_path], warn=print, options=options) as following:
        assert following.wait(0.03)
        for roadmap_file in roadmaps:
            save(roadmap_file.parent.parent, "# Changed\n")
        news = 0
        while set(following.answers().values()) != {b"# Changed\n"}:
            news += following.wait(0.03)
    assert news < len(roadmaps) / 2


def test_a_long_first_search_tells_its_progress(tmp_path):
    make_project(tmp_path / "quick")
    slow = make_project(tmp_path / "slow")
    told, may_answer = [], threading.Event()

    def answer(project, _):
        return FollowedAnswer(project.folder != slow or may_answer.wait(30))

    with Following(answer, under=[tmp_path], warn=print, on_progress=lambda *counts: told.append(counts)) as following:
        wait_for(lambda: not following.wait(0.01) and (1, 2) in told)
        may_answer.set()
        assert following.wait(30)
