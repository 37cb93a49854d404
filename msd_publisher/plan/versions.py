"""How a milestone's version is spelled."""

import re

from msd_publisher.plan.patterns import pattern

# `Post-v1.0 ideas` speaks of a time. Any other word there is a product's name, as in `depot-v1.1`.
_TIME_WORDS = ("post", "pre", "after", "before", "beyond", "since", "until", "mid", "non")
_PRODUCT = rf"(?!(?i:{'|'.join(_TIME_WORDS)})-)[A-Za-z]\w{{0,30}}(?:-[A-Za-z]\w{{0,30}}){{0,2}}-(?=[vV]\d{{1,9}}\.\d)"
_NUMBERS = r"[vV]\d{1,9}(?:\.(?:\d{1,9}[a-z]?|x)){0,4}"
_SUFFIX = r"-(?!v\d)[a-z]+\.?\d*"  # -beta, -rc.1

VERSION = pattern(rf"(?<![\w./-])(?:(?![vV]\d){_PRODUCT})?{_NUMBERS}(?:{_SUFFIX})?(?!\w)")
# GSD's bracket convention: `[KILN.02]` is the second milestone of the project KILN.
BRACKET_CODE = pattern(r"\[[A-Z][A-Z0-9_]{0,15}\.(?P<milestone>\d{1,4})\]")


def bracket_version(code: re.Match[str]) -> str:
    return f"v{int(code['milestone'])}.0"
