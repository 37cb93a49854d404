import contextlib
import copy
import json
from typing import get_args

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from msd_publisher import loops
from msd_publisher.loops import LoopError, checks, model
from tests.support import DATA, schema

NOW = "2026-12-25T00:00:00Z"
SCHEMA = schema("loop-state-2")


def sample(name="v2-plan", **changes):
    return json.loads((DATA / f"loops/{name}.state.json").read_text()) | changes


def verifying(verdict=None):
    state = sample(phase="verify", tasks=[{"id": "T1", "status": "done", "result": "DONE"}])
    return loops.record_verdict(state, verdict) if verdict else state


@pytest.mark.parametrize(
    ("start", "allowed"),
    [
        ("seed", "explore"),
        ("explore", "clarify research plan"),
        ("clarify", "research plan"),
        ("research", "plan"),
        ("plan", "seed explore clarify research gate"),
        ("gate", "seed explore clarify research plan execute"),
        ("execute", "seed explore clarify research plan verify"),
        ("verify", "seed explore clarify research plan execute"),
    ],
)
def test_the_moves_from_each_phase(start, allowed):
    reached = []
    for phase in model.PHASES:
        with contextlib.suppress(LoopError):
            reached.append(loops.move(sample(phase=start), phase, "why", now=NOW)["phase"])
    assert reached == allowed.split()


def test_a_skip_records_its_reason_and_needs_a_truth():
    moved = loops.move(sample(phase="explore", stopping_reason={}), "plan", "all clear", now=NOW)
    assert moved["stopping_reason"] == {
        "explore": "all clear",
        **dict.fromkeys(("clarify", "research"), "skipped: all clear"),
    }
    for start in ("explore", "clarify"):
        with pytest.raises(LoopError, match="truth"):
            loops.move(sample(phase=start, must_haves={}), "plan", "why", now=NOW)


def test_going_back_before_the_gate_starts_an_iteration():
    moved = loops.move(verifying("passed"), "research", "wrong API", now=NOW)
    assert (moved["iteration"], list(moved["stopping_reason"])) == (3, ["seed", "explore", "clarify"])
    assert (moved["review"]["current_high"], moved["review"]["cycles"], moved["verification"]["status"]) == (
        None,
        0,
        None,
    )


def test_going_back_to_execute_clears_the_verdict_and_keeps_its_gaps_in_sight():
    moved = loops.move(loops.record_verdict(verifying(), "gaps_found", ("slow",)), "execute", "fix", now=NOW)
    assert (moved["iteration"], moved["verification"]) == (2, {"status": None, "gaps": [], "times_gaps_found": 1})
    assert moved["setbacks"] == [{"at": NOW, "from": "verify", "to": "execute", "reason": "fix", "gaps": ["slow"]}]


def test_reviews_count_cycles_and_stalls():
    state, stalls = sample(review={}), []
    for high in (3, 3, 2, 4, 0, 0):
        state = loops.record_review(state, f"current_high=9 HIGH\r\n\r\ncurrent_high={high}\r\n \n")
        stalls.append(state["review"]["stall_reentries"])
    assert (stalls, state["review"]["cycles"], state["review"]["prev_high"]) == ([0, 1, 1, 2, 2, 2], 6, 0)
    for text in ("", "current_high=1\nthanks", "current_high=-1", "so current_high=1"):
        with pytest.raises(LoopError, match="last line"):
            loops.record_review(state, text)


@pytest.mark.parametrize(
    ("result", "status", "closes"),
    [
        ("DONE", "running", True),
        ("DONE_WITH_CONCERNS", "running", True),
        ("NEEDS_CONTEXT", "running", False),
        ("BLOCKED", "blocked", False),
    ],
)
def test_a_tasks_result(result, status, closes):
    state = loops.record_result(sample(), "T2", result)
    assert state["tasks"][1]["status"] == status
    with contextlib.nullcontext() if closes else pytest.raises(LoopError):
        assert loops.next_item(loops.finish_task(state, "T2")).startswith("task T3")
    restarted = loops.start_task(state, "T2", now=NOW)["tasks"][1]
    assert restarted.items() >= {"status": "running", "attempt": 2, "checkpoint": NOW, "result": None}.items()


def test_a_signature_ships_only_the_verdict_that_it_signed():
    signed = loops.sign_off(verifying("human_needed"), "the user", now=NOW)
    assert (loops.ship(signed)["status"], loops.ship(signed)["phase"]) == ("shipped", "done")
    with pytest.raises(LoopError, match="sign-off"):
        loops.ship(loops.record_verdict(signed, "human_needed"))


def test_an_aborted_loop_keeps_its_phase_and_only_reopens():
    aborted = loops.abort(sample(), "not needed", now=NOW)
    assert (aborted["phase"], aborted["abort_reason"]) == ("execute", "not needed")
    with pytest.raises(LoopError, match="aborted"):
        loops.add_task(aborted, "T9")
    assert loops.reopen(aborted)["status"] == "active"
    with pytest.raises(LoopError, match="shipped"):
        loops.reopen(sample("v2-debug"))


def places(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, each in inner:
        yield (*path, key)
        yield from places(each, (*path, key))


def test_the_schema_and_the_model_agree_on_every_change_of_one_value():
    signed = loops.sign_off(verifying("human_needed"), "the user", "seen", now=NOW)
    verdicts = set()
    for state in (loops.abort(sample(), "why", now=NOW), sample("v2-debug"), loops.ship(signed)):
        for *parents, key in places(state):
            for value in (KeyError, None, True, -1, 7, "", "shipped", [], {}):
                changed = holder = copy.deepcopy(state)
                for parent in parents:
                    holder = holder[parent]
                holder.pop(key) if value is KeyError else holder.__setitem__(key, value)
                verdicts.add(SCHEMA.is_valid(changed))
                assert SCHEMA.is_valid(changed) == (not checks.errors(changed)), (parents, key, value)
    assert verdicts == {True, False}
    assert list(SCHEMA.schema["properties"]) == list(model.State.__annotations__)


IDS = st.sampled_from(["T1", "T2"])
FIELDS = st.sampled_from(
    ["status", "phase", "tier", "goal", "verification", "verification.status", "tasks.T1.status", "review",
     "must_haves", "truths", "evidence", "evidence.E1", "evidence[0].status", "evidence.E1.id", "budget",
     "budget.rounds_used", "closure.edge_cases", "theirs"]
)  # fmt: skip
VALUES = st.sampled_from(
    ["shipped", "passed", "execute", "supported", "quick", "+1", "true", "null", "[]", "{}", '{"a": 1}', ""]
)


class AnyCommands(RuleBasedStateMachine):
    """`gated` and `verified` follow from the commands alone, never from the state under test."""

    @initialize()
    def start(self):
        self.state = verifying() | {"phase": "plan"}
        for *parents, key in list(places({"": self.state})):
            holder = {"": self.state}
            for part in (*parents, key):
                holder = holder[part]
            if isinstance(holder, dict):
                holder["theirs"] = 1
        self.unknown = {path for path in places(self.state) if path[-1] == "theirs"}
        self.gated = self.verified = False

    def attempt(self, function, *arguments, **named):
        before = copy.deepcopy(self.state)
        try:
            changed = function(self.state, *arguments, **named)
        except LoopError as error:
            assert error.field and "msd-loop" in error.remedy
            changed = None
        assert self.state == before
        self.state = changed or self.state
        return changed not in (None, before)

    @rule(phase=st.sampled_from(model.PHASES))
    def move(self, phase):
        start = self.state["phase"]
        if self.attempt(loops.move, phase, "why", now=NOW):
            self.gated = phase in ("execute", "verify") and (self.gated or start == "gate")
            self.verified = False

    @rule(steps=st.integers(1, 6))
    def move_on(self, steps):
        for _ in range(steps):
            self.move(model.PHASES[min(model.PHASES.index(self.state["phase"]) + 1, 8)])

    @rule(
        id=IDS,
        result=st.sampled_from(get_args(model.Result)),
        first=st.integers(0, 3),
        last=st.sampled_from([1, 2, 4, 4]),
    )
    def work(self, id, result, first, last):
        steps = [(loops.add_task, (), {}), (loops.start_task, (), {"now": NOW}), (loops.record_result, (result,), {}),
                 (loops.finish_task, (), {})]  # fmt: skip
        for function, arguments, named in steps[first:last]:
            if self.attempt(function, id, *arguments, **named):
                self.verified = False

    @rule(verdict=st.sampled_from(get_args(model.Verdict)), signed=st.booleans())
    def verify(self, verdict, signed):
        if self.attempt(loops.record_verdict, verdict):
            self.verified = verdict == "passed"
        if signed and self.attempt(loops.sign_off, "the user", now=NOW):
            self.verified = verdict == "human_needed"

    @rule(field=FIELDS, value=VALUES, add=st.booleans())
    def edit(self, field, value, add):
        self.attempt(loops.add_item if add else loops.set_field, field, value)

    @rule(verdict=st.sampled_from(get_args(model.Verdict)))
    def hurry(self, verdict):
        self.move_on(6)
        self.verify(verdict, signed=False)

    @rule()
    def ship(self):
        self.attempt(loops.ship)

    @rule()
    def abort_and_reopen(self):
        self.attempt(loops.abort, "why", now=NOW)
        self.attempt(loops.reopen)

    @invariant()
    def holds(self):
        assert checks.errors(self.state) == []
        assert self.unknown <= set(places(self.state))
        assert self.gated or self.state["phase"] not in ("execute", "verify", "done")
        if self.state["status"] == "shipped":
            SHIPPED.append(True)
            assert self.verified
            assert all(task["status"] == "done" for task in self.state["tasks"])

    def teardown(self):
        if hasattr(self, "state"):
            SCHEMA.validate(self.state)


SHIPPED = []


def test_no_sequence_of_commands_breaks_a_rule():
    run_state_machine_as_test(AnyCommands, settings=settings(max_examples=150, stateful_step_count=40))
    assert SHIPPED, "no sequence got as far as shipping"
