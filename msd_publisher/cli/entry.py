"""Where `msd-publish` and `msd-state` start: the fast path first, and the ordinary command if that has no answer.

Each imports only once it knows its way, since the ordinary code takes ten times as long to load.
The sh marker reaches Python through `msd-publish`, which always stands beside it.
"""

import os
import sys


def publish() -> int:
    match sys.argv[1:]:
        case ["--serve", folder]:
            from msd_publisher.quick import claims

            if not claims.serve_if_quiet(folder):
                from msd_publisher.publisher import serve

                serve.serve(folder)
        case ["--serve-subfolders", top]:
            from msd_publisher.publisher import serve

            serve.serve_subfolders(top)
        case ["--leave", place, boundary, pid] if pid.isdecimal():
            from msd_publisher.marker import leave

            leave(place, boundary, int(pid))
        case ["--marker", *words]:
            from msd_publisher.marker import command

            command.main(words)
        case words:
            from msd_publisher.cli import publish

            return publish.main(words)
    return 0


def state() -> int:
    if sys.argv[1:2] == ["line"] and _has_shown_the_line():
        return 0
    from msd_publisher.cli import state

    return state.main()


def _has_shown_the_line() -> bool:
    from msd_publisher.quick import line

    if "--agent" in sys.argv and not any(word.startswith("-C") for word in sys.argv):
        from msd_publisher.quick import payload

        # Stdin can be read only once, so the ordinary command too gets the folder by a flag.
        folder = os.path.abspath(payload.read()[1][0])
        if not os.path.isdir(folder):
            return True
        sys.argv[1:] = [word for word in sys.argv[1:] if word != "--agent"] + ["-C", folder]
    try:
        return line.show_from_record(sys.argv[2:])
    except OSError:  # The current folder is gone, or the reader is.
        return False
