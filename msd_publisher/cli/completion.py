"""Tab completion, as a script that the shell loads. No command does any work for it at start-up."""

import shtab

from msd_publisher.cli import hooks, loop_arguments, publish, state, watch


def script(shell: str) -> str:
    commands = (hooks, loop_arguments, publish, state, watch)
    return "\n".join(shtab.complete(command.make_parser(), shell) for command in commands)
