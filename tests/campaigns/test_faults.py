"""A short run of the fault campaign, and proof that it can fail."""

import random

import pytest

from tests import needs
from tests.campaigns import quiet
from tests.campaigns.faults import moves
from tests.campaigns.faults.play import play
from tests.campaigns.faults.world import World
from tests.campaigns.sides import Fault

pytestmark = needs.sh


@pytest.mark.parametrize("tracked", [False, True])
def test_each_move_without_a_watcher_and_with_one_finds_no_fault(host, tmp_path, tracked):
    world = World(tmp_path, random.Random(1), host, tracked=tracked)
    each = [move for move in moves.deck(tracked=tracked) if move is not moves.start_or_end_the_watcher]
    play(world, [*each, moves.start_or_end_the_watcher, *each])
    assert world.pair.steps > len(each)


@pytest.mark.parametrize(("sabotage", "fault"), [("no_last_look", "stays stale"), ("write_in_place", "torn")])
def test_the_campaign_catches_a_broken_protocol(tmp_path, monkeypatch, sabotage, fault):
    monkeypatch.setattr(quiet, "TIME_TO_CATCH_UP", 0)
    world = World(tmp_path, random.Random(1), host=None, sabotage=sabotage)
    with pytest.raises(Fault, match=fault):
        play(world, [moves.edit_as_it_publishes] * 30)
