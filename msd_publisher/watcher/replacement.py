"""The job that notices that our package has been replaced, so that the watcher can start again with the new code."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import msd_publisher
from msd_publisher.system import files, programs, timing
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.watcher.loop import Cause, Look
from msd_publisher.watcher.watches import Interest

_AS_LOADED = files.stamp(msd_publisher.__file__)


class Replacement:
    def __init__(self, on_ready: Callable[[], None]) -> None:
        self._on_ready = on_ready
        self._last_seen = _AS_LOADED

    def look(self, cause: Cause) -> Look:
        """An installer takes a while, and may fail. So the new package must have come to rest, and must start."""
        before, self._last_seen = self._last_seen, files.stamp(msd_publisher.__file__)
        if self._last_seen not in (None, _AS_LOADED) and self._last_seen == before and _starts():
            self._on_ready()
        return Look(again_in=timing.PACKAGE_RECHECK)

    def interest(self) -> Interest:
        return Interest()


def own_command() -> list[str]:
    """As this process was started."""
    return [sys.executable, *sys.orig_argv[1:]]


def _starts() -> bool:
    try:
        programs.output([*own_command(), "--version"], Path(os.curdir), dict(os.environ), timing.WATCHER_START)
    except NoAnswerError:
        return False
    return True
