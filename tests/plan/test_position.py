import pytest

from msd_publisher.plan.model import Field, Source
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
        ("Phase: [KILN.02] 03 of 5", "current_phase", "03"),
        ("Phase: v6.0 Phase 3", "current_phase", "3"),
        ("Phase: 2 (Sails) of 05", "phase_out_of", "5"),
        ("Phase: 2 (Sails)", "phase_out_of", None),
        ("| Status |\nStatus: planning", "status", "planning"),
        ("Status：planning", "status", "planning"),
        ("# History of tides\nStatus: planning", "status", "planning"),
        ("## History\n## Now\nStatus: planning\nStatus: done", "status", "planning"),
        ("## History\n### May\nStatus: done", "status", None),
        ('---\nlast_updated: "2026-01-02T03:04:05Z"\n---', "last_updated", "2026-01-02T03:04:05Z"),
        ("Last activity: 2026-01-02", "last_activity", "2026-01-02"),
        ("**Paused At:** lunch", "paused_at", "lunch"),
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
        ("## Blockers\n- ~~no rope~~ bought\n- [x] tide\n- **RESOLVED** fog\n- Resolved: ice", 0),
        ("## Blockers\n- [ ] tide\n### Older\n- Resolved names leak", 2),
        ("### Blockers\n- tide\n# Blockers\n- fog", 0),
        ("### Blockers/Concerns\n- tide", 0),
        ("## Blockers\n## Notes\n- tide", 0),
    ],
)
def test_blockers(section, count):
    assert len(read("", section).position.blockers) == count


@pytest.mark.parametrize(
    ("section", "concerns"),
    [
        ("### Blockers/Concerns\n- **tide**\n  - at noon\n- ~~fog~~\n### Todos\n- paint", [("tide", 2)]),
        ("## Open Concerns\n- tide\n### Blockers\n- fog", [("tide", 2), ("fog", 4)]),
        ("### Blockers/Concerns\n- None yet.\n- No open concerns", []),
        ("### Concerns\n- a **spring\n  tide**\n  - at noon\n- fog\nProse", [("a spring tide", 2), ("fog", 5)]),
        ("## Blockers\n- tide", []),
        ("- tide", []),
        ("### Resolved Blockers\n- tide", []),
        ("## Archive\n### Blockers/Concerns\n- tide", []),
    ],
)
def test_concerns(section, concerns):
    assert read("", section).position.concerns == tuple(
        Field(text, Source("STATE.md", line)) for text, line in concerns
    )
