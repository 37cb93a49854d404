"""How a command is typed for one plan."""

from collections.abc import Iterable
from dataclasses import replace

from msgspec import Struct

from msd_publisher.advice.model import Attention
from msd_publisher.plan.text import patterns

_WORKSTREAM_NAME = patterns.lazy(r"[A-Za-z0-9][A-Za-z0-9._-]*")


def is_workstream_name(name: str) -> bool:
    """Whether GSD takes it. Any other could be read as a flag, or as a second line."""
    return _WORKSTREAM_NAME.fullmatch(name) is not None and ".." not in name


class Spelling(Struct, frozen=True):
    prefix: str
    workstream: str | None = None

    def is_possible(self) -> bool:
        """Without `--ws`, GSD would act on another plan. So a name that it refuses leaves no command to give."""
        return self.workstream is None or is_workstream_name(self.workstream)

    def of(self, command: str) -> str:
        return f"{self.prefix}{command} --ws {self.workstream}" if self.workstream else self.prefix + command

    def of_items(self, items: Iterable[Attention]) -> tuple[Attention, ...]:
        def spelled(command: str | None) -> str | None:
            return self.of(command) if command and self.is_possible() else None

        return tuple(replace(item, command=spelled(item.command)) for item in items)
