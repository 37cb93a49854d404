"""Patterns that compile on first use. Compiling them all would be a fifth of a cold publish."""

import re
from typing import cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        setattr(self, name, method := getattr(re.compile(self.pattern, self._flags), name))
        return method


def pattern(text: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Lazy(text, flags))
