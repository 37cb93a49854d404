"""The state files of planning loops: a typed model, the rules as pure functions, and a store.

A rule gives a new state, or raises LoopError and changes nothing. Its `now` is a UTC timestamp.
Two things hold whatever the order of rules: `execute` is reached only through the gate, and a
verdict covers only the work that came before it.
"""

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
_NAMES_BY_MODULE = {
    "fields": ("add_item", "remove_item", "set_field"),
    "lifecycle": ("abort", "reopen", "ship"),
    "model": ("Listing", "Loop", "LoopError", "Problem", "State"),
    "moves": ("move",),
    "resume": ("next_item",),
    "reviews": ("record_review",),
    "store": ("Store", "now"),
    "tasks": ("add_gap_tasks", "add_task", "finish_task", "record_result", "remove_task", "start_task"),
    "verdicts": ("record_verdict", "sign_off"),
}

TYPE_CHECKING = False  # The status line looks for loops, so this imports nothing until a name is used.
if TYPE_CHECKING:
    from msd_publisher.loops.fields import add_item, remove_item, set_field
    from msd_publisher.loops.lifecycle import abort, reopen, ship
    from msd_publisher.loops.model import Listing, Loop, LoopError, Problem, State
    from msd_publisher.loops.moves import move
    from msd_publisher.loops.resume import next_item
    from msd_publisher.loops.reviews import record_review
    from msd_publisher.loops.store import Store, now
    from msd_publisher.loops.tasks import add_gap_tasks, add_task, finish_task, record_result, remove_task, start_task
    from msd_publisher.loops.verdicts import record_verdict, sign_off
else:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(__import__(f"{__name__}.{module}", fromlist=[name]), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


del TYPE_CHECKING
