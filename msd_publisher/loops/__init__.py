"""The state files of planning loops: a typed model, the rules as pure functions, and a store.

A rule gives a new state, or raises LoopError and changes nothing. Its `now` is a UTC timestamp.
Two things hold whatever the order of rules: `execute` is reached only through the gate, and a
verdict covers only the work that came before it.
"""

from msd_publisher.loops.fields import add_item, remove_item, set_field
from msd_publisher.loops.lifecycle import abort, move, record_review, record_verdict, reopen, ship, sign_off
from msd_publisher.loops.model import Listing, Loop, LoopError, Problem, State
from msd_publisher.loops.resume import next_item
from msd_publisher.loops.store import Store, now
from msd_publisher.loops.tasks import add_gap_tasks, add_task, finish_task, record_result, remove_task, start_task

__all__ = [
    "Listing",
    "Loop",
    "LoopError",
    "Problem",
    "State",
    "Store",
    "abort",
    "add_gap_tasks",
    "add_item",
    "add_task",
    "finish_task",
    "move",
    "next_item",
    "now",
    "record_result",
    "record_review",
    "record_verdict",
    "remove_item",
    "remove_task",
    "reopen",
    "set_field",
    "ship",
    "sign_off",
    "start_task",
]
