"""The list of projects: what stands in it, in which order, and that it fits."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from msd_publisher.advice.model import Attention, Step
from msd_publisher.answer.model import Agent, AgentNeed, Fault, Overview
from msd_publisher.cli.state.views import many_projects
from tests.cli.views.drawing import drawn

NOW = datetime(2026, 6, 30, 12, tzinfo=UTC).timestamp()
STEP = Step(action="plan", phase="2", command="/gsd-plan-phase 2", why="")


def item(kind="blocker", message="No rope"):
    return Attention(kind=kind, phase=None, message=message, file=None, line=None)


def plan(name, day=29, *attention, of=None, workstream=None, **more):
    """Last active on that day of June; `of` names the repository whose worktree it is."""
    date = day and f"2026-06-{day:02}"
    folder = f"/code/{name}"
    facts = {"branch": "main", "step": STEP, "waiting_since": date if attention else None} | more
    return Overview(
        path=folder,
        root=f"{folder}/.planning/{workstream or ''}",
        sub_project=None,
        workstream=workstream,
        repository=f"/code/{of or name}",
        work_tree=folder,
        attention=attention,
        last_activity=date,
        **facts,
    )


def session(state, at="11:58", name="s1"):
    return Agent(agent="claude", session=name, state=state, since=f"2026-06-30T{at}:00.000Z")


def waiting(agent):
    return AgentNeed(kind="agent", phase=None, message="", file=None, line=None, agent=agent)


def table(*plans, **options):
    return drawn(many_projects.view, plans, now=NOW, **options)


def names(*plans, **options):
    rows = table(*plans, **options).split("\n\n")[1].splitlines()[1:]
    return [row[:2] + row[2:].split("  ")[0] for row in rows if not row.startswith("    ")]


def test_the_most_recent_need_is_first_whatever_its_kind():
    plans = [
        plan("quiet", 30),
        plan("broken", 2, error=Fault(message="m", remedy="r")),
        plan("older", 20, item("paused")),
        plan("newer", 28, item("human-check")),
    ]
    assert names(*plans) == ["! newer", "! older", "x broken", "  quiet"]


def test_idle_plans_fold_and_do_not_count_as_waiting():
    plans = [plan("idle", 15, item()), plan("only-just", 16, item()), plan("undated", None), plan("asleep", 1)]
    assert names(*plans) == ["! only-just", "  undated"]
    assert table(*plans).endswith("2 plans idle for over 14 days; see --all")
    assert names(*plans, unfold=True) == ["! only-just", "  undated", "  idle", "  asleep"]
    assert table(*plans, unfold=True).startswith("4 plans · 1 waiting for you")
    assert names(*plans, only_waiting=True) == ["! only-just"]
    assert names(*plans, only_waiting=True, unfold=True) == ["! only-just", "  idle"]


def test_a_recent_need_or_an_open_session_keeps_an_old_plan_unfolded():
    asked = plan("asked", 1, item("human-check"), waiting_since="2026-06-29")
    at_work = plan("at-work", 1, agents=(session("working"),))
    assert names(plan("quiet"), at_work, asked) == ["! asked", "  at-work", "  quiet"]
    assert "claude working 2m" in table(at_work)


def test_agents_that_ask_are_first_and_each_that_waits_has_a_line_with_its_age():
    asking, stopped, other = session("asking", "09:00"), session("stopped", name="s2"), session("stopped", name="s3")
    plans = [
        plan("blocked", 30, item()),
        plan("two", 1, waiting(stopped), waiting(other), item(), agents=(stopped, other)),
        plan("asks", 1, waiting(asking), agents=(asking,)),
    ]
    assert names(*plans) == ["! asks", "! two", "! blocked"]
    assert table(*plans).splitlines()[3].split()[:5] == ["!", "asks", "claude", "asking", "3h"]
    assert table(*plans).count("claude stopped 2m") == 2


@pytest.mark.parametrize(
    ("height", "needs"), [(5, ["blocker: No rope", "blocker: No oars"]), (4, ["blocker +1: No rope"])]
)
def test_a_plans_further_needs_are_counted_only_where_there_is_no_room(height, needs):
    entries = many_projects.entries([plan("a", 29, item(), item(message="No oars"))], 100, height, NOW)
    assert all(need in entry.shown.plain for need, entry in zip(needs, entries[3:], strict=True))


def test_an_agent_is_one_need_and_goes_to_the_plan_that_was_last_active():
    agents = (session("asking"),)
    plans = [plan("fleet", day, waiting(*agents), workstream=name, agents=agents) for name, day in (("a", 2), ("b", 9))]
    assert names(*plans) == ["! fleet:b", "  fleet:a"]
    assert "1 waiting" in table(*plans)


def test_worktrees_stand_under_their_repository_and_a_shared_need_is_shown_once():
    plans = [
        plan("oars", 30, item(), item(message="No oars"), of="ferry"),
        plan("other", 29, item(message="No sail")),
        plan("copy", 20, item(), of="ferry"),
        plan("ferry", 20, item()),
    ]
    assert names(*plans) == ["! ferry", "! └ oars", "  └ 1 quiet worktree", "! other"]
    assert names(*plans, unfold=True) == ["! ferry", "! └ oars", "  └ copy", "! other"]
    assert table(*plans).count("No rope") == 1
    assert "3 waiting" in table(*plans)


def test_a_worktree_whose_repository_is_folded_names_it_and_has_the_need():
    assert names(plan("ferry", 1, item()), plan("oars", 30, item(), of="ferry")) == ["! oars of ferry"]


def test_a_column_that_says_the_same_in_every_row_goes_but_the_command_stays():
    assert table(plan("a"), plan("b")).splitlines()[2].split() == ["PROJECT", "NEXT"]
    assert "BRANCH" in table(plan("a"), plan("b", branch="oars"))
    assert "BRANCH" in table(plan("a"))


@pytest.mark.parametrize("width", [80, 120])
def test_a_long_row_keeps_its_command_and_lengthens_no_other(width):
    crowded = plan("a-project-with-a-long-name", 29, item(message="No rope " * 20), branch="feature/a-new-sail")
    plans = [crowded, plan("at-work", 28, agents=(session("working"),)), plan("quiet", 27)]
    rows = table(*plans, width=width).splitlines()[3:]
    assert [STEP.command in row for row in rows if not row.startswith("    ")] == [True] * 3
    assert rows[-1].startswith("  quiet")
    assert "claude working 2m" in "".join(rows)


def test_a_needs_own_command_is_shown_where_it_is_not_the_step():
    assert table(plan("a", 29, replace(item(), command="/gsd-debug"))).splitlines()[-1].strip() == "/gsd-debug"
    assert table(plan("a", 29, replace(item(), command=STEP.command))).count(STEP.command) == 1


TEXTS = st.text("ab 船é\u0301\x1b[", min_size=1, max_size=70)


@given(st.lists(st.tuples(TEXTS, TEXTS, TEXTS), min_size=1, max_size=3), st.integers(24, 160))
def test_any_text_fits_any_width_and_no_command_is_cut(texts, width):
    plans = [plan(name, 29, item(message=message), branch=branch) for name, branch, message in texts]
    shown = table(*plans, width=width)
    assert max(map(cell_len, shown.splitlines())) <= width
    assert shown.count(STEP.command) == len(plans)
    assert "\x1b" not in shown
