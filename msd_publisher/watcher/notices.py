"""What a person should know about one project."""

from collections.abc import Callable

from msd_publisher.errors import Error
from msd_publisher.publisher import tracking
from msd_publisher.publisher.report import PublishReport


class Notices:
    __slots__ = ("_said_for_good", "_standing", "_warn")

    def __init__(self, warn: Callable[[Error], None]) -> None:
        self._warn = warn
        self._standing: tuple[str, ...] = ()
        self._said_for_good: tuple[str, ...] = ()

    def update(self, present: list[Error]) -> None:
        """Say each trouble once, and again only if it goes and comes back."""
        by_message = {str(notice): notice for notice in present}
        for message, notice in by_message.items():
            if message not in self._standing:
                self._warn(notice)
        self._standing = tuple(by_message)

    def say_what_is_held(self, report: PublishReport) -> None:
        """A tracked file is held and let go at each commit, so that is said only once."""
        for outcome in report.outcomes:
            if outcome.tracked:
                self._say_once(tracking.hold_notice(outcome.path))
            if outcome.result == "held" and outcome.error:
                self._say_once(outcome.error)

    def _say_once(self, notice: Error) -> None:
        if str(notice) not in self._said_for_good:
            self._said_for_good += (str(notice),)
            self._warn(notice)
