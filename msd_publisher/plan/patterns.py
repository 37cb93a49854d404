"""Patterns that compile on first use. Compiling them all would be a fifth of a cold publish."""

import re
from typing import cast

# No pattern sees more of a line or cell than this, which keeps reading linear in the worst case.
WIDTH = 1000


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)
        return method


def pattern(text: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Lazy(text, flags))
