"""What a plan, a summary, a verification or a UAT says of itself."""

from typing import NamedTuple

from msd_publisher.plan.markup import WORD
from msd_publisher.plan.moments import Moment, read_moment
from msd_publisher.plan.topmatter import TopValue, read_top

_YES = ("true", "yes")
_NO = ("false", "no", "null")
_TIME_KEYS = ("verified", "completed", "updated")


class Report(NamedTuple):
    status: str = ""  # its words in lower case, with one space between them: `gaps found`
    line: int | None = None  # of the status
    closes_gaps: bool = False  # a plan that was made for a report's gaps
    is_second_look: bool = False  # a verification that followed such plans
    written: Moment | None = None

    def says(self, *phrases: str) -> bool:
        """Whether the status starts with one of these, as whole words."""
        return any(f"{self.status} ".startswith(f"{phrase} ") for phrase in phrases)


def read_report(text: str) -> Report:
    """The status is that of the front matter, else the first `Status:` line."""
    top = read_top(text)
    status = top.front.get("status")
    if status is None or not status.value:
        status = top.first_field("status")
    second_look = top.front.get("re_verification")
    return Report(
        status=_words(status),
        line=status.line if status else None,
        closes_gaps=_words(top.front.get("gap_closure")) in _YES,
        is_second_look=second_look is not None and _words(second_look).partition(" ")[0] not in _NO,
        written=_first_moment(top.front),
    )


def _words(entry: TopValue | None) -> str:
    if entry is None:
        return ""
    return " ".join(WORD.findall(entry.value.lower()))


def _first_moment(front: dict[str, TopValue]) -> Moment | None:
    for key in _TIME_KEYS:
        if key in front:
            return read_moment(front[key].value)
    return None
