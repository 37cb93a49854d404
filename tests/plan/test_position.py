import pytest

from tests.plan.reading import read


@pytest.mark.parametrize(
    ("state", "field", "expected"),
    [
        ("---\nstatus: planning\n---\nStatus: done", "status", "planning"),
        ("---\nstatus: >\n  ready\n  to plan\n---", "status", "ready to plan"),
        ("---\nstatus: planning # for now\n---", "status", "planning"),
        ("---\nother: &a done\nstatus: *a\n---", "status", None),
        ("---\nstopped_at: Phase 2: done\nstatus: planning\n---", "status", "planning"),
        ("- **STATUS**: planning", "status", "planning"),
        ("| Status | Owner |\n|-|-|\n| Status | planning |", "status", "planning"),
        ("| Phase | 7 |\n|-|-|\n| x | y |", "current_phase", None),
        ("## History\n### May\nStatus: done\n## Now\nStatus: planning", "status", "planning"),
        ("## Reference\nStatus: green\n## Current Position\nStatus: planning", "status", "planning"),
        ("---\nphase: 04-some-slug\n---", "current_phase", "04"),
        ("---\ncurrent_phase: null\n---\nPhase: 2.10 of 5", "current_phase", "2.10"),
        ("Phase: Not started", "current_phase", None),
        ("---\nprogress: {total_phases: 7, percent: 3}\n---", "total_phases", "7"),
        ("---\nprogress:\n\ttotal_phases: 7\n---", "total_phases", "7"),
        ("**Total Phases:** 7", "total_phases", "7"),
        ("---\nprogress: 33.5%\n---", "percent", "33"),
        ("Progress: [██░░] 40%", "percent", None),
        ("---\npaused_at: null\n---\nPaused At: None", "paused_at", None),
    ],
)
def test_a_field(state, field, expected):
    found = getattr(read("", state).position, field)
    assert (found and found.value) == expected


@pytest.mark.parametrize(
    ("section", "count"),
    [
        ("## Blockers\n- no rope\n  - asked twice\n* tide", 2),
        ("## Blockers\n- None\n- No blockers known\n- _None yet._\n- (none)", 0),
        ("## Blockers\n- None of the pumps work\n- No access to the quay", 2),
        ("### Blockers/Concerns\n- tide", 0),
        ("## Blockers\n## Notes\n- tide", 0),
    ],
)
def test_blockers(section, count):
    assert len(read("", section).position.blockers) == count
