"""A short run of the fault campaign, and proof that it can fail."""

import pytest

from tests.campaigns.faults import DECK, Campaign, Fault


@pytest.mark.parametrize("tracked", [False, True])
def test_a_short_campaign_finds_no_fault(host, tmp_path, tracked):
    assert Campaign(tmp_path, 1, host, tracked=tracked).run(DECK.total()) == DECK


@pytest.mark.parametrize(("sabotage", "fault"), [("no-last-look", "stays stale"), ("write-in-place", "torn")])
def test_the_campaign_catches_a_broken_protocol(tmp_path, sabotage, fault):
    with pytest.raises(Fault, match=fault):
        Campaign(tmp_path, 1, None, sabotage).run(300)
