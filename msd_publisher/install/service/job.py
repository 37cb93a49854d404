"""What a service manager runs, and how we talk to one."""

import os
from pathlib import Path
from typing import NamedTuple

from msd_publisher.system import programs

_TIMEOUT = 30.0


class ServiceCommand(NamedTuple):
    command: list[str]
    variables: dict[str, str]


def tell_manager(*command: str, fine: tuple[int, ...] = (0,)) -> str:
    """Raises NoAnswerError."""
    return os.fsdecode(programs.output(list(command), Path.home().anchor, dict(os.environ), _TIMEOUT, fine))
