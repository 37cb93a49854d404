"""msd-publish. It is also how the sh marker reaches Python, since it always stands beside that script."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from msd_publisher.cli import console
from msd_publisher.errors import Error
from msd_publisher.marker import leaving as marker
from msd_publisher.workspace import project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

PROGRAM = "msd-publish"


def main() -> int:
    words = sys.argv[1:]
    if words[:1] == ["--marker"]:
        return marker.main(words[1:])
    if words[:1] == ["--serve"] and len(words) == 2:
        return _serve(words[1])
    console.short_lived()
    options = _parse(words)
    return console.run(PROGRAM, lambda: max(_one(place, options) for place in options.dirs or ["."]))


def _parse(words: list[str]) -> Namespace:
    parser = console.parser(
        PROGRAM,
        "Publish .planning/state.json from the plan's markdown, now.",
        "exit status: 0 when done or there is no project, 1 on a failure or (--check) a stale file, 2 on wrong usage",
    )
    parser.add_argument("dirs", nargs="*", metavar="DIR", help="a folder in the project (default: this one)")
    parser.add_argument("--once", action="store_true", help="publish once and exit (the default)")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--print", action="store_true", help="write the snapshot to stdout, and nothing to disk")
    modes.add_argument("--check", action="store_true", help="exit 1 if the file is stale; write nothing")
    modes.add_argument("--explain", action="store_true", help="say where each value comes from; write nothing")
    modes.add_argument("--force", action="store_true", help="replace another tool's state.json, keeping a backup")
    modes.add_argument(
        "--pre-commit", action="store_true", help="like a formatter: refresh, and exit 1 if it was stale"
    )
    parser.add_argument("--json", action="store_true", help="with --explain: print JSON")
    parser.add_argument("--contract", metavar="VERSION", choices=("1.0", "1.1", "1.0.0", "1.1.0"), help="1.0 or 1.1")
    console.add_root_options(parser)
    options = parser.parse_intermixed_args(words)
    if options.json and not (options.explain or options.print):
        parser.error("--json goes with --explain")
    return options


def _one(place: str, options: Namespace) -> int:
    from msd_publisher.cli import publishing

    try:
        found = project.find(place)
        chosen = options.print or options.explain or options.project or options.workstream
        root = found.chosen_root(options.project, options.workstream) if chosen else None
        if options.explain and root:
            from msd_publisher.cli import explain

            return explain.explain(found, root, options.contract, as_json=options.json)
        if options.print and root:
            return publishing.print_snapshot(PROGRAM, found, root, options.contract)
        if options.check:
            return publishing.check(PROGRAM, found, [root] if root else found.roots(), options.contract)
        return publishing.publish(PROGRAM, found, options.contract, force=options.force, formatter=options.pre_commit)
    except Error as error:
        return console.report(PROGRAM, error)


def _serve(folder: str) -> int:
    """Become the detached publisher. All this comes before the slow imports, since others wait on it."""
    found = project.Project(folder)
    try:
        found.prepare()
        alive = marker.open_alive(found)
    except (Error, OSError):
        return 0
    # A hook runner waits for whoever holds its pipes, and sh can close only descriptors below 10.
    inherited = "/proc/self/fd" if os.path.isdir("/proc/self/fd") else "/dev/fd"
    with suppress(OSError):
        for descriptor in set(map(int, os.listdir(inherited))) - {0, 1, 2, alive}:
            with suppress(OSError):
                os.close(descriptor)
    with suppress(OSError, AttributeError):  # Where there is no setsid(1), the marker could not do it.
        os.setsid()

    from msd_publisher.publisher.serve import Server

    Server(found, alive).run()
    return 0


if __name__ == "__main__":
    sys.exit(main())
