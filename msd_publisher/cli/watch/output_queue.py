"""Output that never makes its writer wait, for a program whose reader may stop reading."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress

from msd_publisher.system import streams, timing

BACKLOG = 10_000

Printer = Callable[[], None]


class OutputQueue:
    """Runs printers in order on a thread of its own. Once `BACKLOG` of them wait, newer ones are dropped."""

    def __init__(self, *, on_reader_gone: Callable[[], None], on_overflow: Callable[[], None]) -> None:
        self._on_reader_gone = on_reader_gone
        self._on_overflow = on_overflow
        self._waiting: queue.SimpleQueue[Printer | None] = queue.SimpleQueue()
        self._has_overflowed = False
        self._thread = threading.Thread(target=self._print_all, daemon=True)
        with suppress(RuntimeError):  # Out of threads: the writer prints for itself.
            self._thread.start()

    def put(self, printer: Printer) -> None:
        if not self._thread.is_alive():
            self._print(printer)
        elif self._waiting.qsize() < BACKLOG:
            self._waiting.put(printer)
        elif not self._has_overflowed:
            self._has_overflowed = True
            self._on_overflow()

    def close(self) -> bool:
        """Print what waits. False when the reader would not take it."""
        self._waiting.put(None)
        if self._thread.is_alive():
            self._thread.join(timing.LAST_OUTPUT_PATIENCE)
        return not self._thread.is_alive()

    def _print_all(self) -> None:
        while printer := self._waiting.get():
            self._print(printer)

    def _print(self, printer: Printer) -> None:
        try:
            printer()
        except OSError as error:
            if streams.means_reader_is_gone(error):  # Any other, such as a full disk, must not stop the publishing.
                self._on_reader_gone()
