"""The mark that GSD's `audit-open acknowledge` leaves in a file's front matter.

    audit_acknowledged:
      milestone: v1.0
      at: 2026-03-02
      status: gaps_found

It notes how the file stood, and GSD honours it only while the file still stands so.
"""

import re

from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.front_matter import FrontMatter

_MARK = "audit_acknowledged"
_NO_STATUS = "unknown"
_PENDING_TEST = patterns.lazy(r"result:\s*(?:pending|\[pending\])", re.I)


def is_acknowledged(report: Report) -> bool:
    """For a verification or a UAT. A UAT's mark also notes how many of its tests are pending."""
    front = report.front
    noted = front.text(f"{_MARK}.gap_snapshot")
    if not noted:
        return is_marked_at_its_status(front)
    pending = len(_PENDING_TEST.findall(report.text))
    return is_marked(front) and noted == f"{audit_status(front)}::scenarios={pending}"


def is_marked_at_its_status(front: FrontMatter) -> bool:
    return is_marked(front) and front.text(f"{_MARK}.status") == audit_status(front)


def is_marked(front: FrontMatter) -> bool:
    return bool(front.text(f"{_MARK}.milestone") and front.text(f"{_MARK}.at"))


def audit_status(front: FrontMatter) -> str:
    """The status as GSD's audit has it: that of the front matter alone, in lower case."""
    return front.text("status").strip().lower() or _NO_STATUS
