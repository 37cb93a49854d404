"""The ids that we make up."""

from collections.abc import Collection


def unused_id(letter: str, taken: Collection[str], *, start: int = 1) -> str:
    number = start
    while f"{letter}{number}" in taken:
        number += 1
    return f"{letter}{number}"
