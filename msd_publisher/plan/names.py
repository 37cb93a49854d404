"""The name of a phase or a milestone, without what stands before and after it."""

from msd_publisher.plan.markup import is_placeholder
from msd_publisher.plan.memo import remembered
from msd_publisher.plan.patterns import pattern
from msd_publisher.plan.statuses import MARK, MAY_BE_MARKED, SYMBOLS

_TEMPLATE_NAMES = ("[name]", "[phase name]")
# After a space, the dot of `.NET` and the dashes of `--force` belong to the name.
_SEPARATOR = pattern(rf"^[.:：),–—-]*(?:[ :：–—·|\ufe0f{SYMBOLS}]|(?<= )[.-]+(?= |$))*")
_TAIL = pattern(
    r"[(\[](?:\d+|TBD)(?:/[\d?]+)? (?:\w+ )?plans?\b"  # (2 plans)
    r"|\(\d+/\d+\)"
    r"|(?:[-–—] |\()\d{4}-\d\d-\d\d"
    r"|[-–—] \d+(?:/\d+)? plans?\b"
    rf"|←|<-|[{SYMBOLS}]"
)


@remembered
def name_in(text: str) -> str | None:
    """The name in the plain text that follows an id or a version."""
    name = _SEPARATOR.sub("", text, 1)
    if MAY_BE_MARKED.search(name):
        name = _before_tail(name)
    name = name.rstrip(" :,|-–—·(")
    if name.count("(") > name.count(")"):  # The tail began inside brackets.
        name = name[: name.rindex("(")].rstrip()
    if is_placeholder(name) or name.lower() in _TEMPLATE_NAMES:
        return None
    return name


def _before_tail(name: str) -> str:
    for ending in (_TAIL, MARK):
        if found := ending.search(name):
            name = name[: found.start()]
    return name
