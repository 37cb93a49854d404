"""The rule for writing, row by row, with no repository."""

import pytest
from msgspec.structs import replace

from msd_publisher.publisher.decide import Decision, Request, StoredFile, decide

FRESH = StoredFile(exists=True, is_foreign=False, is_stale=False, is_behind=False)
STALE = replace(FRESH, is_stale=True)
BEHIND = replace(FRESH, is_behind=True)
MISSING = replace(STALE, exists=False)
FOREIGN = replace(STALE, is_foreign=True)
FOREGROUND, BACKGROUND = Request(), Request(background=True)
TRACKED = {"tracks_the_file": True}
EDITED = TRACKED | {"file_differs_from_index": True}


class Git:
    """Says no to all but the given facts, and notes what it was asked."""

    def __init__(self, **facts):
        self.facts, self.asked = facts, []

    def __getattr__(self, name):
        self.asked.append(name)
        return lambda: self.facts.get(name, False)


TABLE = {
    "untracked": (STALE, {}, BACKGROUND, Decision.WRITE),
    "untracked and missing": (MISSING, {}, BACKGROUND, Decision.WRITE),
    "untracked, older than an input": (BEHIND, {}, BACKGROUND, Decision.WRITE),
    "untracked, during a rebase": (STALE, {"is_in_operation": True}, BACKGROUND, Decision.WRITE),
    "untracked, during a checkout": (STALE, {"may_be_starting_to_track": True}, BACKGROUND, Decision.WAIT),
    "untracked, in a stash": (MISSING, {"has_stashed_the_file": True}, BACKGROUND, Decision.HOLD_STASHED),
    "untracked, during a stash": (STALE, {"may_be_stashing_the_file": True}, BACKGROUND, Decision.WAIT),
    "in a stash, but also there": (STALE, {"has_stashed_the_file": True}, BACKGROUND, Decision.WRITE),
    "in a stash, and asked for": (MISSING, {"has_stashed_the_file": True}, FOREGROUND, Decision.HOLD_STASHED),
    "in a stash, by force": (MISSING, {"has_stashed_the_file": True}, Request(force=True), Decision.WRITE),
    "no call left for the stash": (MISSING, {"has_stashed_the_file": None}, BACKGROUND, Decision.WAIT),
    "under a hook runner": (STALE, {"hook_runner_is_at_work": True}, BACKGROUND, Decision.WAIT),
    "tracked, in the foreground": (STALE, TRACKED, FOREGROUND, Decision.WRITE),
    "tracked, during an install": (STALE, TRACKED, Request(spares_tracked=True), Decision.HOLD_TRACKED),
    "tracked, older than an input": (BEHIND, TRACKED, FOREGROUND, Decision.LEAVE),
    "tracked, and clean": (STALE, TRACKED, BACKGROUND, Decision.HOLD_TRACKED),
    "tracked, and modified": (STALE, EDITED, BACKGROUND, Decision.WRITE),
    "tracked, during a rebase": (STALE, EDITED | {"is_in_operation": True}, BACKGROUND, Decision.HOLD_TRACKED),
    "tracked, beside a git command": (STALE, EDITED | {"command_is_under_way": True}, BACKGROUND, Decision.WAIT),
    "tracked, clean, beside git": (STALE, TRACKED | {"command_is_under_way": True}, BACKGROUND, Decision.WAIT),
    "tracked on purpose": (STALE, TRACKED, Request(formatter=True), Decision.WRITE),
    "about to be tracked on purpose": (BEHIND, {}, Request(formatter=True), Decision.LEAVE),
    "git is silent": (STALE, {"tracks_the_file": None}, BACKGROUND, Decision.REFUSE_UNKNOWN),
    "git is silent, and no file": (MISSING, {"tracks_the_file": None}, BACKGROUND, Decision.WRITE),
    "another tool's": (FOREIGN, {}, FOREGROUND, Decision.REFUSE_FOREIGN),
    "another tool's, by force": (FOREIGN, {}, Request(force=True), Decision.WRITE),
}


@pytest.mark.parametrize("row", TABLE)
def test_when_we_write(row):
    file, facts, request, expected = TABLE[row]
    assert decide(file, Git(**facts), request) == expected


def test_a_fresh_file_costs_git_no_question():
    git = Git()
    assert (decide(FRESH, git, BACKGROUND), git.asked) == (Decision.LEAVE, [])


@pytest.mark.parametrize("what_starts", ["command_is_under_way", "is_in_operation", "index_has_changed"])
def test_a_command_that_starts_during_the_status_is_waited_for(what_starts):
    git = Git(**TRACKED)
    git.file_differs_from_index = lambda: git.facts.setdefault(what_starts, True)
    assert decide(STALE, git, BACKGROUND) == Decision.WAIT
