"""Tab completion, as a script that the shell loads. No command does any work for it at start-up."""

import shtab

from msd_publisher.cli.hooks import command as hooks
from msd_publisher.cli.loop import parser as loop
from msd_publisher.cli.publish import command as publish
from msd_publisher.cli.state import command as state
from msd_publisher.cli.watch import command as watch


def script(shell: str) -> str:
    return "\n".join(shtab.complete(command.make_parser(), shell) for command in (hooks, loop, publish, state, watch))
