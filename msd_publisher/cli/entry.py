"""Where each command starts. It imports that command and no other, since loading code is most of a short run.

`msd-publish` and `msd-state` try their shortcut first, which takes a tenth of the time.
The sh marker reaches Python through `msd-publish`, which always stands beside it.
"""

import atexit
import gc
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def _run(module: str) -> int:
    """Loading makes many objects and little garbage, and the exit need not look for any."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    status: int = __import__(f"msd_publisher.{module}", fromlist=["main"]).main(sys.argv[1:])
    return status


def hooks() -> int:
    return _run("cli.hooks.command")


def loop() -> int:
    return _run("cli.loop.command")


def run() -> int:
    return _run("cli.run")


def watch() -> int:
    return _run("cli.watch.command")


def publish() -> int:
    match sys.argv[1:]:
        case ["--serve", folder]:
            from msd_publisher.quick import hook

            return 0 if hook.serve_if_quiet(folder) else _run("publisher.serve")
        case ["--serve-subfolders", _]:
            return _run("publisher.serve")
        case ["--marker", "-C", plan, "--agent", *words]:
            from msd_publisher.quick import agent_hook

            if projects := agent_hook.answer(plan, *words):
                from msd_publisher.marker import command

                command.mark_for_agent(projects)
            return 0
        case ["--leave", _, _, _] | ["--marker", *_]:
            return _run("marker.command")
    return _run("cli.publish.command")


def state() -> int:
    if sys.argv[1:2] == ["line"]:
        from msd_publisher.quick import line

        if line.show_from_record(sys.argv[2:]):
            return 0
    return _run("cli.state.command")
