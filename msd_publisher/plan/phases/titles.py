"""`Phase 2: Name`, as a bullet or a heading spells it."""

import re

from msd_publisher.plan.ids import PHASE_WORD, Title, after_phase_word, split_id
from msd_publisher.plan.markup import from_first_word
from msd_publisher.plan.patterns import pattern
from msd_publisher.plan.statuses import Standing, read_mark

# A quick test on the raw line, which spares most lines the work of `plain`.
MAY_BE_TITLE = pattern(rf"[\W_]*(?:<\w+>)?{PHASE_WORD}", re.I)


def read_title(text: str, prefixed: bool) -> Title | None:
    if rest := after_phase_word(from_first_word(text)):
        return split_id(rest, prefixed)
    return None


def title_mark(raw: str, text: str) -> Standing | None:
    """How a title is marked. `text` is `raw` made plain."""
    is_struck_through = "~~" in raw[:4]
    if is_struck_through:
        return "deferred"
    return read_mark(text)
