from msd_publisher.advice.model import Attention, Step
from msd_publisher.answer.model import Overview
from msd_publisher.watcher import changes
from msd_publisher.watcher.changes import PlanState


def standing(*statuses, command="/gsd-plan-phase 1", reason="Phase 1", needs=(), open_items=(), name="Deck"):
    phases = [{"number": str(number), "name": name, "status": status} for number, status in enumerate(statuses, 1)]
    snapshot = {"milestone": "v1", "phases": phases, "next": {"command": command, "reason": reason}}
    step = Step(action="plan", phase="1", command=command, why="")
    where = {"path": "", "root": "", "sub_project": None, "workstream": None, "branch": None}
    overview = Overview(**where, step=step, attention=items(needs), open_items=items(open_items))
    return PlanState(snapshot=snapshot, overview=overview)


def items(messages):
    return tuple(Attention(kind="gaps", phase=None, message=text, file=None, line=None) for text in messages)


def events(old, new):
    return [change["event"] for change in changes.between(old, new)]


def test_no_change_is_no_event_and_no_line():
    assert events(standing("pending"), standing("pending")) == []
    assert changes.in_words(standing("pending"), standing("pending")) == ""


def test_a_phase_can_be_renamed_and_started_at_once():
    assert events(standing("pending"), standing("in_progress", name="Hull")) == ["phase_renamed", "phase_started"]


def test_a_new_step_is_two_events_and_one_command_on_the_line():
    old, new = standing(), standing(command="/gsd-execute-phase 1")
    assert events(old, new) == ["next_changed", "step_changed"]
    assert changes.in_words(old, new) == "Phase 1 · next: /gsd-execute-phase 1"


def test_a_line_names_only_what_newly_needs_a_person():
    old, new = standing(needs=["keys"]), standing(needs=["keys", "tide"])
    assert events(old, new) == ["attention_changed"]
    assert changes.in_words(old, new) == "needs you: tide"
    assert changes.in_words(new, standing()) == "nothing needs you now"


def test_a_new_reason_alone_is_given():
    assert changes.in_words(standing(), standing(reason="Paused")) == "Paused · next: /gsd-plan-phase 1"


def test_a_long_list_of_changes_is_cut_short():
    line = changes.in_words(standing(), standing(*["pending"] * 9))
    assert line.endswith("phase 5 added · 4 more changes · next: /gsd-plan-phase 1")


def test_an_open_item_is_an_event_and_no_alarm():
    old, new = standing(), standing(open_items=["a todo"])
    assert (events(old, new), changes.in_words(old, new)) == (["open_items_changed"], "")
