"""msd-publish. It is also how the sh marker reaches Python, since it always stands beside that script.

Hooks start it after every tool call of an agent, so it imports only what the path that it takes needs.
"""

from __future__ import annotations

import sys

from msd_publisher.system import streams


def script() -> None:
    streams.exit_at_once(main())


def main() -> int:
    match sys.argv[1:]:
        case ["--serve", folder]:
            from msd_publisher.publisher.serve import serve

            serve(folder)
            return 0
        case ["--marker", *words]:
            from msd_publisher.marker import command

            return command.main(words)
        case words:
            from msd_publisher.cli import publish_command

            return publish_command.main(words)


if __name__ == "__main__":
    script()
