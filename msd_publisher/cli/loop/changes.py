"""The rules that each command of msd-loop applies, in order. All of them hold, or nothing is written."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial

from msd_publisher import loops
from msd_publisher.cli.loop import inputs
from msd_publisher.loops import State

Rules = list[Callable[[State], State]]


def set_field(options: Namespace) -> Rules:
    value = inputs.text(options.value)
    return [partial(loops.set_field, field=options.field, value=value, reason=_reason(options))]


def add_items(options: Namespace) -> Rules:
    return [partial(loops.add_item, field=options.list, item=item) for item in inputs.items(options.items)]


def remove_item(options: Namespace) -> Rules:
    return [partial(loops.remove_item, field=options.list, item=inputs.text(options.item))]


def move(options: Namespace) -> Rules:
    # A debug loop starts in reproduce, with no phase behind it to give a reason for.
    if options.reason is None and options.phase != "reproduce":
        options.misuse("the following arguments are required: --reason")
    return [partial(loops.move, phase=options.phase, reason=_reason(options), now=loops.now())]


def review(options: Namespace) -> Rules:
    return [partial(loops.record_review, text=inputs.review(options.file or "-"))]


def verify(options: Namespace) -> Rules:
    signs = options.signoff is not None
    if not options.verdict and (options.gap or not signs):
        options.misuse("give a VERDICT, or only --signoff NAME")
    if options.note and not signs:
        options.misuse("--note goes with --signoff")
    changes: Rules = []
    if options.verdict:
        gaps = tuple(inputs.texts(options.gap))
        changes.append(partial(loops.record_verdict, verdict=options.verdict, gaps=gaps))
    if signs:
        by = inputs.argument(options.signoff)
        note = options.note and inputs.text(options.note)
        changes.append(partial(loops.sign_off, by=by, note=note, now=loops.now()))
    return changes


def add_tasks(options: Namespace) -> Rules:
    return [partial(loops.add_task, id=id) for id in inputs.texts(options.ids)]


def remove_tasks(options: Namespace) -> Rules:
    return [partial(loops.remove_task, id=id) for id in inputs.texts(options.ids)]


def add_gap_tasks(options: Namespace) -> Rules:
    return [loops.add_gap_tasks]


def start_task(options: Namespace) -> Rules:
    return [partial(loops.start_task, id=inputs.argument(options.id), now=loops.now())]


def record_result(options: Namespace) -> Rules:
    id = inputs.argument(options.id)
    result = inputs.text(options.result)
    text = inputs.text(" ".join(options.words))
    return [partial(loops.record_result, id=id, result=result, text=text)]


def finish_task(options: Namespace) -> Rules:
    return [partial(loops.finish_task, id=inputs.argument(options.id))]


def ship(options: Namespace) -> Rules:
    return [partial(loops.ship, reason=_reason(options))]


def abort(options: Namespace) -> Rules:
    return [partial(loops.abort, reason=_reason(options), now=loops.now())]


def reopen(options: Namespace) -> Rules:
    return [loops.reopen]


def _reason(options: Namespace) -> str:
    return inputs.text(options.reason or "")
