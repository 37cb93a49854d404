"""The state files of planning loops: a typed model, the rules as pure functions, and a store."""

from msd_publisher.loops.fields import add_item, remove_item, set_field
from msd_publisher.loops.model import LoopError, Problem, State
from msd_publisher.loops.rules import (
    abort,
    add_task,
    finish_task,
    move,
    next_item,
    record_result,
    record_review,
    record_verdict,
    reopen,
    ship,
    sign_off,
    start_task,
)
from msd_publisher.loops.store import Listing, Loop, Store, now

__all__ = [
    "Listing",
    "Loop",
    "LoopError",
    "Problem",
    "State",
    "Store",
    "abort",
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
    "reopen",
    "set_field",
    "ship",
    "sign_off",
    "start_task",
]
