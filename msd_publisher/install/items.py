"""A line of `msd-hooks status`."""

from typing import NamedTuple


class Item(NamedTuple):
    name: str
    covered: bool
    text: str
