"""A plan's tasks. Any work on one outdates the verdict."""

import re
from typing import cast

from msgspec import Struct

from msd_publisher.loops import queries, stops
from msd_publisher.loops.drafts import clear_verdict, draft_of, unused_id
from msd_publisher.loops.model import DONE_RESULTS, RESULTS, Note, Result, State, Task
from msd_publisher.loops.refusals import as_argument, commands_onward, refusal, require_text, what_is_there


class WorkerReport(Struct, frozen=True):
    result: Result
    text: str


def split_result(words: str) -> WorkerReport | None:
    """`BLOCKED`, `BLOCKED: need a key` or `BLOCKED - need a key`. None when it starts with no result."""
    found = re.fullmatch(r"(\w+)(?:\s*:|\s+[-–—]+(?=\s)|\s|$)(.*)", words.strip(), re.DOTALL)
    if not found or found[1] not in RESULTS:
        return None
    return WorkerReport(result=cast(Result, found[1]), text=found[2].strip())


def add_task(state: State, id: str) -> State:
    draft = draft_of(state)
    tasks = draft.setdefault("tasks", [])
    if id in _ids(draft):
        raise refusal("tasks", f'there is already a task "{id}"', "task add LOOP ID")
    require_text("tasks[].id", id, "task add LOOP ID")
    tasks.append(_pending(id))
    clear_verdict(draft)
    return draft


def add_gap_tasks(state: State) -> State:
    """Add a task for each of the last verdict's gaps that no unfinished task is for: G1, G2 and so on."""
    draft = draft_of(state)
    gaps = _latest_gaps(draft)
    if not gaps:
        if draft["phase"] == "verify":
            raise refusal("verification.gaps", "there are none", "verify LOOP gaps_found --gap TEXT")
        raise refusal("verification.gaps", "there are none, and only verify finds any", *commands_onward(draft))
    for gap in gaps:
        if not any(task.get("gap") == gap for task in queries.unfinished_tasks(draft)):
            task = _pending(unused_id("G", _ids(draft)))
            task["gap"] = gap
            draft.setdefault("tasks", []).append(task)
    if queries.verdict(draft) != "gaps_found":  # That one ships nothing, and the move back will record it.
        clear_verdict(draft)
    return draft


def remove_task(state: State, id: str) -> State:
    """Drop a task that a revised plan no longer has."""
    draft = draft_of(state)
    index = _index_of(draft, id, "show LOOP")
    del draft["tasks"][index]
    clear_verdict(draft)
    return draft


def start_task(state: State, id: str, *, now: str) -> State:
    """Each start is a new attempt: it stamps the checkpoint and clears the last result. Several tasks may run."""
    draft = draft_of(state)
    index = _index_of(draft, id, _command_to_add(id))
    task = draft["tasks"][index]
    if blocks := stops.times_blocked(task):
        task["times_blocked"] = blocks
    task.update({"status": "running", "attempt": task.get("attempt", 0) + 1, "checkpoint": now, "result": None})
    task.pop("result_text", None)
    stops.note_resumed(draft)
    clear_verdict(draft)
    return draft


def record_result(state: State, id: str, result: Result | str, text: str | None = None) -> State:
    """The worker's text comes apart, or after its result: `BLOCKED: need a key`.

    Only a running task takes a result. `BLOCKED` blocks it, and any other leaves it running.
    """
    draft = draft_of(state)
    index = _index_of(draft, id, _command_to_add(id))
    task = draft["tasks"][index]
    report = split_result(result)
    if report is None:
        message = f'"{result}" starts with none of {", ".join(RESULTS)}'
        raise refusal(f"tasks[{index}].result", message, *_commands_to_report(task))
    if queries.status_of(task) != "running":
        message = f"task {id} is {queries.status_of(task)}, not running"
        raise refusal(f"tasks[{index}].status", message, f"task start LOOP {as_argument(id)}")
    task["result"] = report.result
    task.pop("result_text", None)
    if words := f"{report.text} {text or ''}".strip():
        task["result_text"] = words
    if report.result == "BLOCKED":
        task["times_blocked"] = stops.times_blocked(task) + 1
        task["status"] = "blocked"
    clear_verdict(draft)
    return draft


def finish_task(state: State, id: str) -> State:
    """Only a task whose result is `DONE` or `DONE_WITH_CONCERNS`."""
    draft = draft_of(state)
    index = _index_of(draft, id, _command_to_add(id))
    task = draft["tasks"][index]
    if queries.status_of(task) == "done":
        return draft
    if task.get("result") not in DONE_RESULTS:
        message = f"task {id} needs the result DONE or DONE_WITH_CONCERNS"
        raise refusal(f"tasks[{index}].result", message, *_commands_to_report(task))
    task["status"] = "done"
    clear_verdict(draft)
    return draft


def _pending(id: str) -> Task:
    return Task(id=id, status="pending", attempt=0, checkpoint=None, result=None)


def _ids(state: State) -> list[str]:
    return [task["id"] for task in state.get("tasks", [])]


def _index_of(state: State, id: str, command_if_missing: str) -> int:
    ids = _ids(state)
    if id not in ids:
        raise refusal("tasks", f'there is no task "{id}"; {what_is_there(ids)}', command_if_missing)
    return ids.index(id)


def _latest_gaps(state: State) -> list[Note]:
    """A move back takes the gaps from the verdict to its setback."""
    setbacks = state.get("setbacks")
    if queries.verdict(state) or not setbacks:
        return queries.gaps(state)
    return setbacks[-1].get("gaps", [])


def _command_to_add(id: str) -> str:
    if id.strip() in ("", "-"):
        return "task add LOOP ID"
    return f"task add LOOP {as_argument(id)}"


def _commands_to_report(task: Task) -> list[str]:
    id = as_argument(task["id"])
    report = f"task result LOOP {id} RESULT"
    if queries.status_of(task) == "running":
        return [report]
    return [f"task start LOOP {id}", report]
