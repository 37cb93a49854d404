"""A short run of the twin campaign, and proof that it can fail."""

import random

import pytest

from tests import needs
from tests.campaigns import installs, quiet
from tests.campaigns.sides import Fault
from tests.campaigns.twins import moves, original, rounds
from tests.campaigns.twins.player import Player
from tests.campaigns.twins.rounds import Lfs, Setup
from tests.support import script

pytestmark = needs.sh

HOOKS = Setup(watched=False, lfs=Lfs.NONE)


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    return original.make(tmp_path_factory.mktemp("twins"), installs.COMMANDS)


@pytest.mark.parametrize("setup", rounds.SETUPS, ids=str)
def test_each_move_leaves_the_wired_copy_like_the_bare_one(setup, start, host, tmp_path):
    if setup.lfs is not Lfs.NONE:
        needs.program("git-lfs")
    with rounds.wired_pair(setup, start, tmp_path, installs.COMMANDS) as pair:
        player = Player(pair, random.Random(str(setup)), host, races_removals=False)
        for move in setup.deck:
            move(player)
        player.check()
    assert pair.failed < pair.steps / 10


def commands_that_install(folder, hook, body):
    """The real commands, but that `msd-hooks install` writes only one hook."""
    written = script(folder / hook, body)
    script(folder / "msd-hooks", f"cp '{written}' .git/hooks/")
    for name in ("msd-mark", "msd-publish"):
        (folder / name).symlink_to(installs.COMMANDS / name)
    return folder


@pytest.mark.parametrize(
    ("hook", "body", "move", "fault"),
    [
        ("post-checkout", "exit 1", moves.visit_the_past, "gave Outcome.status=1"),
        ("post-commit", "echo published", moves.commit, "gave .*published"),
        ("post-commit", ": >.planning/lock", moves.commit, "files differ: work/.planning/lock"),
        ("post-commit", "mkdir -p .planning/.cache", moves.commit, "folders stay behind"),
        ("post-commit", ":", moves.visit_the_past, "stays missing"),
        ("post-commit", "echo {} >.planning/state.json", moves.push, "stays stale"),
    ],
)
def test_the_campaign_catches_a_harmful_hook(start, tmp_path, monkeypatch, hook, body, move, fault):
    monkeypatch.setattr(quiet, "TIME_TO_CATCH_UP", 0)
    commands = commands_that_install(tmp_path / "commands", hook, body)
    with pytest.raises(Fault, match=fault), rounds.wired_pair(HOOKS, start, tmp_path, commands) as pair:
        player = Player(pair, random.Random(1), host=None)
        move(player)
        player.check()


def test_the_campaign_catches_a_push_that_uploads_nothing(start, tmp_path):
    needs.program("git-lfs")
    commands = commands_that_install(tmp_path / "commands", "pre-push", ":")
    setup = Setup(watched=False, lfs=Lfs.AFTER_US)
    with pytest.raises(Fault, match="uploaded 0 objects"), rounds.wired_pair(setup, start, tmp_path, commands) as pair:
        moves.push_a_large_file(Player(pair, random.Random(1), host=None))
