"""What a plan, a summary, a verification or a UAT says of itself."""

from dataclasses import dataclass

from msd_publisher.plan.fields import first_field
from msd_publisher.plan.front_matter import FrontMatter, read_front_matter
from msd_publisher.plan.lines import scan
from msd_publisher.plan.markup import WORD
from msd_publisher.plan.moments import Moment, read_moment

_MOST_CHARACTERS = 64 * 1024
_YES = ("true", "yes")
_NO = ("false", "no", "null")
_TIME_KEYS = ("verified", "completed", "updated")


@dataclass(frozen=True)
class Report:
    status: str = ""  # its words in lower case, with one space between them: `gaps found`
    line: int | None = None  # of the status
    closes_gaps: bool = False  # a plan that was made for a report's gaps
    is_second_look: bool = False  # a verification that followed such plans
    written: Moment | None = None

    def says(self, *phrases: str) -> bool:
        """Whether the status starts with one of these, as whole words."""
        return any(f"{self.status} ".startswith(f"{phrase} ") for phrase in phrases)


def read_report(text: str) -> Report:
    front = read_front_matter(text)
    line, status = _status(front, text)
    return Report(
        status=_words(status),
        line=line,
        closes_gaps=_words(front.text("gap_closure")) in _YES,
        is_second_look="re_verification" in front
        and _words(front.text("re_verification")).partition(" ")[0] not in _NO,
        written=next((read_moment(front.text(key)) for key in _TIME_KEYS if key in front), None),
    )


def _status(front: FrontMatter, text: str) -> tuple[int | None, str]:
    """That of the front matter, else the first `Status:` line."""
    if status := front.text("status"):
        return front.line("status"), status
    if "status" not in text.lower():
        return None, ""
    return first_field(scan(text[:_MOST_CHARACTERS]), "status") or (None, "")


def _words(text: str) -> str:
    return " ".join(WORD.findall(text.lower()))
