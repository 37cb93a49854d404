"""When a need is told. The clock is passed in."""

import time

import pytest

from msd_publisher import inspect
from msd_publisher.watcher.notifier import Notifier
from tests.agent_events import tell
from tests.support import commit, git, write
from tests.tmux import attached


def block(project, *blockers):
    bullets = "".join(f"- {blocker}\n" for blocker in blockers)
    write(project / ".planning/STATE.md", f"---\nstatus: executing\n---\n\n## Blockers\n\n{bullets}")


class Watch:
    """A notifier that has just started on some projects."""

    def __init__(self, *projects):
        self.projects, self.now, self._sent = list(projects), 0.0, []
        self._notifier = Notifier(self._sent.append, pytest.fail)
        for project in projects:
            self._notifier.note([inspect(each) for each in projects], as_at_start=project)
        self._notifier.step(self.now)

    def after(self, seconds):
        """The messages of each notification, once the plans have been as they are now for so long."""
        self._notifier.note([inspect(project) for project in self.projects])
        self._notifier.step(self.now)
        self.now += seconds
        self._notifier.step(self.now)
        self.last, self._sent[:] = list(self._sent), []
        return [[notice.message() for notice in notices] for notices in self.last]


def test_a_need_is_told_once_after_it_has_held(project):
    watch = Watch(project)
    block(project, "No quota")
    assert [watch.after(2.9), watch.after(0.5), watch.after(60)] == [[], [["No quota"]], []]


def test_one_that_goes_sooner_is_not_told(project):
    watch = Watch(project)
    block(project, "No quota")
    assert watch.after(2) == []
    block(project)
    assert watch.after(60) == []


@pytest.mark.parametrize(("away", "told_again"), [(1, []), (4, [["No quota"]])])
def test_one_that_comes_back_is_new_only_if_it_was_gone_for_a_while(project, away, told_again):
    watch = Watch(project)
    block(project, "No quota")
    watch.after(4)
    block(project)
    watch.after(away)
    block(project, "No quota")
    assert watch.after(4) == told_again


def test_what_waits_at_the_very_first_start_is_not_told_and_a_restart_repeats_nothing(project):
    block(project, "Old")
    tell(project, "claude", "question")
    first = Watch(project)
    block(project, "Old", "Told")
    assert first.after(4) == [["Told"]]
    block(project, "Meanwhile", "Old", "Told")
    assert Watch(project).after(4) == [["Meanwhile"]]


def test_two_watchers_tell_once_between_them(project):
    watches = Watch(project), Watch(project)
    block(project, "No quota")
    assert [watch.after(4) for watch in watches] == [[["No quota"]], []]


@pytest.mark.parametrize(("blockers", "told"), [("abc", [["a"], ["b"], ["c"]]), ("abcd", [["a", "b", "c", "d"]])])
def test_more_than_three_at_once_make_one_notification(project, blockers, told):
    watch = Watch(project)
    block(project, *blockers)
    assert watch.after(4) == told


def test_a_new_worktree_does_not_repeat_its_repositorys_need(repository, tmp_path):
    block(repository, "No quota")
    commit(repository)
    watch = Watch(repository)
    git(repository, "worktree", "add", "-q", tmp_path / "side")
    watch.projects.append(tmp_path / "side")
    assert watch.after(4) == []


def test_while_an_agent_works_its_plan_is_quiet_and_its_stop_names_the_need(project):
    watch = Watch(project)
    tell(project, "claude", "prompted")
    block(project, "No quota", "No key")
    assert watch.after(60) == []
    tell(project, "claude", "done")
    assert [watch.after(4), watch.after(60)] == [[["claude has stopped. No quota"]], []]


def test_each_stop_is_told_with_the_command_to_type(project):
    watch = Watch(project)
    for _ in range(2):
        tell(project, "codex", "prompted", "done")
        assert watch.after(4) == [["codex has stopped"]]
        assert watch.last[0][0].command() == inspect(project).step.command


def test_a_dialog_in_the_pane_that_the_user_is_at_is_told_later(project, tmux, monkeypatch):
    watch, pane = Watch(project), tmux.new_pane()
    with attached(tmux.socket):
        tmux("select-window", "-t", pane["pane"])
        tell(project, "claude", "permission", **pane)
        assert watch.after(4) == []
        later = time.time() + 61
        monkeypatch.setattr(time, "time", lambda: later)
        assert watch.after(1) == [["claude is asking you for permission"]]
