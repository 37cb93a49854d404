import pytest

from tests.plan.reading import read


def front(**fields):
    return "---\n" + "".join(f"{key}: {value}\n" for key, value in fields.items()) + "---\n"


@pytest.mark.parametrize(
    ("roadmap", "state", "expected"),
    [
        ("# R", front(milestone='"v1.1"', milestone_name="Tides"), ("v1.1", "Tides")),
        ("# R", front(milestone="v1.1", milestone_name="milestone"), ("v1.1", None)),
        ("# R", front(milestone="none", milestone_name="Tides"), None),
        ("# R", front(milestone_name="Tides"), None),
        ("# R", "**Milestone:** v1 — Tides", ("v1", "Tides")),
        ("**Milestone:** v1 — Tides", None, ("v1", "Tides")),
        (None, front(milestone="v1.1"), None),
        ("## 🚧 v1.1 Tides", front(milestone="v1.1", milestone_name="Old name"), ("v1.1", "Tides")),
        ("## v0.7.0 Tides", front(milestone="v0.7"), ("v0.7", "Tides")),
        ("## v1.1 Phase Details\n<summary>v1.1 Tides</summary>", front(milestone="v1.1"), ("v1.1", "Tides")),
        ("### v1.1 UX Polish (In Progress)", None, ("v1.1", "UX Polish")),
        ("### v1.1 Tides (Phases 5-8) -- ACTIVE", None, ("v1.1", "Tides")),
        ("## Current Milestone: v2026.5.0 Tides", None, ("v2026.5.0", "Tides")),
        ("# Roadmap: Ferry v1.0-beta", None, ("v1.0-beta", None)),
        ("We left v1.0 behind.\n## Post-v1 ideas\n### Phase 1: Port to v2.0\n- v3 would be nice", None, None),
        ("## v1.0 A\n- 🚧 **v2.0 B** - Phases 3-4", None, ("v2.0", "B")),
        ("## ✅ v1.0 A\n## 📋 v3.0 C\n## v2.0 B", None, ("v2.0", "B")),
        ("## ✅ v1.0 A\n## Milestone v2.0", None, ("v2.0", None)),
        ("## ✅ v1.0 A\n## v2 Requirements\n## v3 Future work\n## Later milestones (v4)", None, ("v1.0", "A")),
        ("## v1.0 A — COMPLETE\n## 📋 v2.0 B", None, ("v1.0", "A")),
        ("- ✅ **v1.0 A**\n## 🚧 v1.0 A\n## v2.0 B", None, ("v2.0", "B")),
        ("- ✅ **v2.0 B** (shipped 2026-01-01)\n- ✅ **v1.9 A** (shipped 2026-02-01)", None, ("v1.9", "A")),
        ("- ✅ **v1.10 B**\n- ✅ **v1.9 A**", None, ("v1.10", "B")),
        (
            "## Completed Milestones\n- [v1.0](a.md) — A (phases 1-5)\n- [v1.1](b.md) — B (phases 6-8)",
            None,
            ("v1.1", "B"),
        ),
    ],
)
def test_the_current_milestone(roadmap, state, expected):
    milestone = read(roadmap, state).milestone
    assert (milestone and (milestone.version, milestone.name)) == expected
