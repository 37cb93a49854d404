"""From a session's events to its state."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from msd_publisher.sessions import state
from msd_publisher.sessions.events import MEANINGS, Event


def events_of(words):
    """Each is `meaning` or `subagent:meaning`, with `!` if it stops subagents. The first is at second 0, and so on."""
    events = []
    for second, word in enumerate(words.split()):
        subagent, _, meaning = word.rstrip("!").rpartition(":")
        events.append(
            Event(name=str(second), at=second, meaning=meaning, subagent=subagent, stops_subagents=word.endswith("!"))
        )
    return events


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("started", None),
        ("done", ("stopped", "done", 0)),
        ("prompted working working", ("working", None, 0)),
        ("prompted working prompted", ("working", None, 2)),
        ("working asking", ("asking", None, 1)),
        ("working permission question", ("asking", "question", 1)),
        ("working permission working working", ("working", None, 2)),
        ("working stopped stopped", ("stopped", None, 1)),
        ("working done interrupted", ("stopped", "done", 1)),
        ("working interrupted failed", ("stopped", "failed", 1)),
        ("working done ended", None),
        ("working ended done", None),
        ("working ended working", ("working", None, 2)),
        ("working a:permission b:working working b:done", ("asking", "permission", 1)),
        ("working a:permission b:question a:working", ("asking", "question", 2)),
        ("working a:permission done", ("asking", "permission", 1)),
        ("working a:working done", ("working", None, 1)),
        ("working a:working done a:failed", ("stopped", "done", 3)),
        ("working a:permission done!", ("stopped", "done", 2)),
        ("working a:done a:ended", ("working", None, 0)),
        ("working done seen", ("stopped", "done", 1)),
    ],
)
def test_events_give_a_state_its_reason_and_its_beginning(words, expected):
    assert state.state_of(events_of(words)) == expected


@given(st.lists(st.tuples(st.sampled_from(["", "", "a", "b"]), st.sampled_from([*MEANINGS, "done!"])), max_size=40))
def test_what_is_forgotten_never_changes_the_state(story):
    events = events_of(" ".join(f"{who}:{meaning.rstrip('!') if who else meaning}" for who, meaning in story))
    kept = []
    for count, event in enumerate(events, 1):
        names = state.deciding([*kept, event])
        kept = [each for each in [*kept, event] if each.name in names]
        assert state.state_of(kept) == state.state_of(events[:count])
