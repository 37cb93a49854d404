"""When a plan's summary says that the work ended, and how long it took."""

import re
from collections.abc import Iterator
from datetime import timedelta

from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.text.moments import read_moment

_END_KEYS = ("completed", "completed_at", "completed_date", "finished")
# For each key, the unit of a bare number.
_DURATION_KEYS = {"duration": "", "duration_seconds": "s", "duration_minutes": "m", "duration_min": "m"}
_BODY_KEYS = ("completed", "duration")
_SAME_DAY_SOMEWHERE = timedelta(days=2)  # A day is the writer's own, and a time is in UTC.
_UNITS = {
    1: ("s", "sec", "secs", "second", "seconds"),
    60: ("m", "min", "mins", "minute", "minutes"),
    3600: ("h", "hr", "hrs", "hour", "hours"),
    86400: ("d", "day", "days"),
}
_SECONDS = {unit: seconds for seconds, units in _UNITS.items() for unit in units}
_ABOUT = re.compile(r"(?:[~≈]|about|approx\.?|approximately|ca\.)? *(?=\d)")
_AMOUNT = re.compile(r"(?P<number>\d{1,7}(?:\.\d{1,6}|,\d\d?)?) ?(?P<unit>[a-z]+)(?:,? (?:and )?)?")
_RANGE_GOES_ON = re.compile(r"(?:[-–]|to) ?\d")


def finished_at(summary: Report) -> str | None:
    """GSD's template has the day in the front matter, and the time in the body."""
    moments = [moment for key in _END_KEYS for text in _said(summary, key) if (moment := read_moment(text))]
    if not moments:
        return None
    first = moments[0]
    times = (moment for moment in moments if not moment.is_whole_day)
    return next((time for time in times if abs(time.start - first.start) < _SAME_DAY_SOMEWHERE), first).iso()


def duration_seconds(summary: Report) -> int | None:
    for key, unit in _DURATION_KEYS.items():
        for text in _said(summary, key):
            seconds = read_duration(text + unit)
            if seconds is not None:
                return seconds
    return None


def read_duration(text: str) -> int | None:
    """From `12min`, `1h 15m` or `~2 hours (two sittings)`. None for a range, and for a number without its unit."""
    text = text.strip().lower()
    start = _ABOUT.match(text)
    if start is None:
        return None
    parts: list[float] = []
    at = start.end()
    while (amount := _AMOUNT.match(text, at)) and amount["unit"] in _SECONDS:
        parts.append(float(amount["number"].replace(",", ".")) * _SECONDS[amount["unit"]])
        at = amount.end()
    if not parts or text[at:].isdigit() or _RANGE_GOES_ON.match(text, at):
        return None
    return round(sum(parts))


def _said(summary: Report, key: str) -> Iterator[str]:
    yield summary.front.text(key)
    yield summary.front.text(f"metrics.{key}")
    if key in _BODY_KEYS and (field := summary.field(key)):
        _, value = field
        yield value
