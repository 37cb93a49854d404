"""What a service manager runs, and how we talk to one."""

import os
from pathlib import Path

from msgspec import Struct

from msd_publisher.system import programs, timing


class ServiceCommand(Struct, frozen=True, kw_only=True):
    command: list[str]
    variables: dict[str, str]


def tell_manager(*command: str, fine: tuple[int, ...] = (0,)) -> str:
    """Raises NoAnswerError."""
    folder = Path(Path.home().anchor)
    return os.fsdecode(programs.output(list(command), folder, dict(os.environ), timing.SERVICE_TIMEOUT, fine))


def split_off_home(word: str, home: Path) -> tuple[bool, str]:
    """Whether a word is a path in the home folder, and the rest of it. Another machine may have another home."""
    for spelling in (home, home.resolve()):
        if Path(word).is_relative_to(spelling) and word.startswith(str(spelling)) and spelling.name:
            return True, word.removeprefix(str(spelling))
    return False, word
