"""Dates and times as people and the host write them. A time without a zone is UTC."""

from datetime import UTC, datetime, timedelta

from msgspec import Struct

from msd_publisher.plan.text import patterns

_ISO = patterns.lazy(r"(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?")
_SPELLED = patterns.lazy(r"([A-Za-z]{3})[a-z]*\.? (\d\d?),? (\d{4})")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Moment(Struct, frozen=True, order=True):
    start: datetime  # in UTC
    is_whole_day: bool

    def is_before(self, other: "Moment", *, by_more_than: timedelta = timedelta()) -> bool:
        """True only where it is certain: a date stands for any time of that day."""
        length = timedelta(days=1) if self.is_whole_day else timedelta()
        return other.start - self.start > length + by_more_than

    def iso(self) -> str:
        if self.is_whole_day:
            return self.start.date().isoformat()
        return self.start.isoformat(timespec="seconds").replace("+00:00", "Z")


def read_moment(text: str) -> Moment | None:
    """The moment that `text` starts with."""
    text = text.lstrip("[(*`\"' ")
    try:
        if found := _ISO.match(text):
            return Moment(start=_in_utc(datetime.fromisoformat(found[0])), is_whole_day=not found[2])
        if found := _SPELLED.match(text):
            month = MONTHS.index(found[1].lower()) + 1
            return Moment(start=datetime(int(found[3]), month, int(found[2]), tzinfo=UTC), is_whole_day=True)
    except (ValueError, OverflowError):
        return None
    return None


def _in_utc(time: datetime) -> datetime:
    return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
