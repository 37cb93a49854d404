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
        ("- ✅ **v1.0 A** (shipped 2026-01-01)\n- ✅ **v1.1 B**", None, ("v1.1", "B")),
        ("- ✅ **v1.8 A**\n- 🚧 **v1.10 B**", front(milestone="v1.8", milestone_name="A"), ("v1.10", "B")),
        ("- ✅ **v1.8 A**\n- 🚧 **v0.2 B**", front(milestone="v1.8"), ("v0.2", "B")),
        ("- 🚧 **v1.9 B**\n- ✅ **v1.8 A**", front(milestone="v1.8"), ("v1.9", "B")),
        ("- 🚧 **v1.2 B**\n- ✅ **v1.8 A**", front(milestone="v1.8"), ("v1.8", "A")),
        ("- ✅ **v1.8 A**\n- 📋 **v1.9 B**", front(milestone="v1.8"), ("v1.8", "A")),
        ("- 🚧 **v0.3 B**", front(milestone="v1.0", milestone_name="milestone"), ("v0.3", "B")),
        ("- 🚧 **v0.3 B**", front(milestone="v1.0", milestone_name="A"), ("v1.0", "A")),
        ("- 🚧 **v0.3 B**\n- 🚧 **v1.0 A**", front(milestone="v1.0", milestone_name="milestone"), ("v1.0", "A")),
        ("## 🚧 depot-v1.1 Yard", None, ("depot-v1.1", "Yard")),
        ("## 🚧 depot-v1.1 Yard", front(milestone="v1.1"), ("depot-v1.1", "Yard")),
        ("## ✅ v1.1 A\n## depot-v1.1 Yard", None, ("depot-v1.1", "Yard")),
        ("# R", front(milestone="depot-v1.1 Yard"), ("depot-v1.1", "Yard")),
        ("## Post-v1.0 ideas\n## v1.0 - v1.4 Early days", None, None),
        ("## [KILN.02] Firings", None, ("v2.0", "Firings")),
        ("## About [KILN.02] firings\n- [KILN.02] Firings", None, None),
        ("## Milestone 2: Kitchen (in progress)", None, None),
        ("# R", front(milestone="spring"), ("spring", None)),
        ("# R", front(milestone="spring", milestone_name="Tides"), ("spring", "Tides")),
        ("# R", front(milestone="none", current_milestone="v1.1"), ("v1.1", None)),
        ("## v0.7.0 Tides", front(milestone="0.7"), ("0.7", "Tides")),
        ("- ✅ **v1.0 A**\n- ✅ **v1.1 B** (shipped 2026-01-01)", None, ("v1.1", "B")),
        ("<summary>[KILN.02] Firings</summary>", None, ("v2.0", "Firings")),
        ("- 🚧 Work on the milestone after v2.0", None, None),
        ("# R", "Milestone: spring", None),
        ("# R", front(milestone="between milestones"), None),
        ("**Shipped:** v1.0 A\nv1.1 note: later", None, None),
        ("## The Milestone of v2.0 Tides", None, ("v2.0", "Tides")),
        ("## Phase 1: Milestone v2.0 work", None, None),
        ('## v1.1 "Tides"', None, ("v1.1", "Tides")),
        ("- 🚧 **v1.1 Tides** and what they bring", None, ("v1.1", "Tides")),
        ("## 🚧 v1.0 A\n- 🚧 **v2.0 B**", None, ("v2.0", "B")),
        ("## v1.0 A\n**Milestone:** v2.0 B", None, ("v2.0", "B")),
        ("# Ferry v1.0\n## v2.0", None, ("v2.0", None)),
        ("- ✅ **v1.0 A**\n- [ ] v2.0 B", None, ("v2.0", "B")),
        ("# Ferry v2.0\n- ✅ **v1.0 A**", None, ("v2.0", None)),
        ("<details>\n\n## v1.0 A\n</details>\n## v2.0 B", None, ("v2.0", "B")),
        ("## 📋 v2.0 B\n## 📋 v3.0 C", None, ("v2.0", "B")),
        ("## v1.0 A\n## v2.0 In Progress", None, ("v2.0", None)),
        ("## v1.0 A\n## Current Milestone: v2.0 B", None, ("v2.0", "B")),
        ("# v1.1 Title\n## v1.1 Heading\n- 🚧 **v1.1 Bullet**", None, ("v1.1", "Bullet")),
        ("# v1.1 Title\n### v1.1 Heading", None, ("v1.1", "Heading")),
        ("# v1.1 Title", front(milestone="v1.1", milestone_name="Tides"), ("v1.1", "Title")),
        ("#### v1.1 Deep\n## ✅ v1.1 Closed", front(milestone="v1.1", milestone_name="Tides"), ("v1.1", "Tides")),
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


@pytest.mark.parametrize(
    "words",
    ["Complete", "In Progress", "Shipped 2026-01-02", "2026-01-02", "March 2026", "Phases 5-8", "5-8", "...", "→"],
)
def test_a_status_a_date_a_range_or_punctuation_is_no_name(words):
    assert read(f"## v1.1 {words}").milestone.name is None
    assert read("", front(milestone="v1.1", milestone_name=f'"{words}"')).milestone.name is None


def test_a_version_and_its_name_in_one_span_of_code():
    assert read("", "- Milestone: `v1.1 estuary-gauges` — shipped 2026-01-02\n").milestone.name == "estuary-gauges"


@pytest.mark.parametrize("name", ["Complete Coverage of Tides", "Active Learning", "2026 Season", "3D"])
def test_a_name_may_start_like_one_of_those(name):
    assert read(f"## v1.1 {name}").milestone.name == name


@pytest.mark.parametrize(
    ("line", "shipped"),
    [
        ("## Milestone 1: Bookings (shipped)", True),
        ("## Previous Milestone: v1.0 A", True),
        ("## v1.0 Shipped", True),
        ("## ✅ v1.0 Work in progress", True),
        ("- [x] v1.0 A", True),
        ("- [x] First Milestone: v1.0 A", True),
        ("- **v1.0 A** [archive](milestones/v1.0-ROADMAP.md)", True),
        ("## Shipped Milestones\n- **v1.0 A**", True),
        ("## Shipped Milestones\n- 📋 **v1.0 A**", False),
        ("## Shipped Milestones\n- 🚧 **v1.0 A**", False),
        ("## Shipped Milestones\n## v1.0 A", False),
        ("## v1.0 A — PARTIALLY COMPLETE", False),
        ("## v1.0 Complete Rewrite", False),
        ("- 🟡 **v1.0 A** - the first half is DONE", False),
    ],
)
def test_whether_a_milestone_has_shipped(line, shipped):
    assert [milestone.shipped for milestone in read(line).milestones] == [shipped]


@pytest.mark.parametrize(
    ("roadmap", "versions"),
    [
        ("## Milestone 1: A\n{0}\n## Milestone 2: B\n{1}\n## Ideas\n{2}", ["1", "2", None]),
        ("## v1.0 A\n{0}\n### Details\n{1}\n## v2.0 B\n{2}", ["v1.0", "v1.0", "v2.0"]),
        ("- **Milestone 1: A** - Phase 1\n- **Milestone 10 met its goal** in Phase 2\n{0}\n{1}", ["1", None]),
        ("# Ferry v2.0\n{0}\n- 🚧 **v2.0 B**\n{1}", [None, None]),
        ("## v2.0 B\n<details><summary>v1.0 A</summary>\n## Phases\n{0}\n</details>\n{1}", ["v1.0", "v2.0"]),
        ("<details><summary>v1 A</summary>\n<details>\n</details>\n{0}\n</details>\n{1}", ["v1", None]),
        ("## v2.0 B\n</details>\n{0}\n<details>\n{1}", ["v2.0", "v2.0"]),
        ("- v1.0 A - Phases 2-3\n- v2.0 B - Phase 5\n{0}\n{1}\n{2}\n{3}\n{4}", [None, "v1.0", "v1.0", None, "v2.0"]),
    ],
)
def test_which_milestone_a_phase_is_in(roadmap, versions):
    plan = read(roadmap.format(*(f"- [ ] Phase {number}: Oars" for number in range(1, 6))))
    assert [phase.milestone for phase in plan.phases] == versions


@pytest.mark.parametrize(
    "roadmap",
    [
        "- 🚧 **v1.1** Night Ferry - boats after dark",
        "# v1.1 Roadmap: Night Ferry",
        "## Roadmap: v1.1 Night Ferry",
        "| Milestone | Name | Status |\n|---|---|---|\n| v1.0 | Dock | Shipped |\n| v1.1 | Night Ferry | In progress |",
        "| Phase | Milestone | Status |\n|---|---|---|\n| 1. Lamps | v1.1 Night Ferry | Not started |",
    ],
)
def test_a_name_may_follow_bold_or_the_word_roadmap_or_stand_in_a_table(roadmap):
    found = read(roadmap).milestone
    assert (found.version, found.name) == ("v1.1", "Night Ferry")


def test_of_two_milestones_with_one_version_the_one_with_the_current_phases_gives_the_name():
    roadmap = "## v1.1 Dock\n- [x] **Phase 1: Piles**\n## v1.1 Night Ferry\n- [ ] **Phase 2: Lamps**"
    assert read(roadmap, "---\nmilestone: v1.1\ncurrent_phase: 2\n---").milestone.name == "Night Ferry"


UNMARKED = "## v1.1 A\n- [{}] Phase 1: A\n## v1.2 B\n- [{}] Phase 2: B\n## v1.3 C\n- [{}] Phase 3: C\n"
NEVER_MARKED = "- 🚧 **v1.0 A** - Phase 1\n- ✅ **v1.1 B** - Phase 2\n\n- [{}] Phase 1: A\n- [x] Phase 2: B\n"


@pytest.mark.parametrize(
    ("roadmap", "state", "version"),
    [
        (UNMARKED.format(*"x  "), None, "v1.2"),
        (UNMARKED.format(*" x "), None, "v1.3"),
        (UNMARKED.format(*"x  "), "Phase: 3", "v1.3"),
        (UNMARKED.format(*"xxx"), None, "v1.3"),
        (NEVER_MARKED.format("x"), None, "v1.1"),
        (NEVER_MARKED.format("x"), "Milestone: v1.0", "v1.1"),
        (NEVER_MARKED.format(" "), None, "v1.0"),
        ("- ✅ **v1.1 B** - Phase 2\n- 🚧 **v1.0 A** - Phase 1", None, "v1.1"),
        ("- ✅ **v4.0 B** - Phases 1-2\n- 🚧 **v1.0 Release** - Phase 3", None, "v1.0"),
        ("- ✅ **v1.1 B**", "---\nmilestone: Shipped\n---", "v1.1"),
        ("- ✅ **v1.1 B**", "---\nmilestone: Open Beta\n---", "Open Beta"),
    ],
)
def test_the_milestone_is_the_one_that_the_work_has_reached(roadmap, state, version):
    assert read(roadmap, state).milestone.version == version


@pytest.mark.parametrize(
    ("line", "shipped"),
    [
        ("- **v1.0 A** - 2 of 9 met ✅", False),
        ("- **v1.0 A** - 9/9 requirements mapped ✓", False),
        ("- **v1.0 Coverage:** all mapped ✅", False),
        ("- **v1.0 A** - 4/4 plans ✅", True),
        ("- ✅ **v1.0 A** - 8 of 9 met", True),
        ("- **v1.0 A** - 8/9 met, SHIPPED", True),
    ],
)
def test_a_tick_after_a_count_does_not_ship_a_milestone(line, shipped):
    assert read(line).milestones[0].shipped == shipped


@pytest.mark.parametrize(
    ("phase", "status"),
    [
        ("### Phase 2: B", "complete"),
        ("### Phase 2: B\n**Status:** Not started", "complete"),
        ("- [ ] **Phase 2: B**", "pending"),
        ("| Phase | Status |\n|-|-|\n| 2. B | In progress |", "in_progress"),
        ("### Phase 2: B (deferred)", "pending"),
        ("### Phase 3: Added since", "pending"),
        ("- **Phase 2: B**\n## v1.1 Next\n### Phase 2: B", "pending"),
    ],
)
def test_a_shipped_milestones_phase_is_complete_unless_its_row_or_box_says_otherwise(phase, status):
    assert [each.status for each in read(f"## ✅ v1.0 A (Phases 1-2)\n{phase}").phases] == [status]
