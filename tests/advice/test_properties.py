"""What holds for any mix of rows, folders and status lines."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.advice.plans import AT_STAGE, plan, stages_of

ACTIONS_OF = {
    "needs-first-phase": {"discuss"},
    "planning": {"discuss", "plan"},
    "executing": {"execute"},
    "verify-pending": {"verify"},
    "verify-failed": {"fix", "unblock"},
    "complete": {"open", "close"},
    "paused": {"resume"},
}
PHASE = st.builds("{}:{}".format, st.sampled_from(["", "x", "~", "-"]), st.sampled_from(["", *AT_STAGE]))
PLANS = st.builds(
    plan,
    st.lists(PHASE, min_size=1, max_size=5).map(" ".join),
    status=st.sampled_from(["unknown", "planning", "executing", "verifying", "completed", "shipped", "paused"]),
    current=st.none() | st.sampled_from(["1", "02", "3", "9"]),
    front=st.sampled_from(["", "total_phases: 0\n", "total_phases: 3\n"]),
)


@settings(max_examples=200)
@given(PLANS)
def test_next_and_the_step_never_name_different_phases(advised, files):
    built = advised(files)
    step, verdict = built.advice.step, built.next
    assert step.action in ACTIONS_OF[verdict.situation]
    texts = [verdict.reason, step.why, step.command, *(each.label for each in (verdict, *verdict.alternatives))]
    named = {number.lstrip("0") for text in texts for number in re.findall(r"(?i)(?:phase|work) ([\d?]+)", text)}
    assert named <= {step.phase or "1"}
    if built.advice.at_hand is not None:
        assert built.phases[built.advice.at_hand].number == step.phase
        assert stages_of(built)[built.advice.at_hand] == built.advice.stage


@settings(max_examples=200)
@given(PLANS)
def test_a_finished_phase_is_never_the_one_to_plan_or_execute(advised, files):
    built = advised(files)
    advice = built.advice
    assert (advice.progress.done == advice.progress.total) == (advice.step.phase is None)
    if advice.at_hand is None:
        return
    phase = built.phases[advice.at_hand]
    assert not phase.deferred
    assert advice.stage != "verified"
    if phase.status == "complete":  # It was ticked early, and its files show work that is still open.
        assert advice.stage in ("executing", "executed", "gaps_found", "human_check")
        assert advice.step.action not in ("discuss", "plan")
