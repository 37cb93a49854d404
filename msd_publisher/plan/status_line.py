"""What STATE.md's status and `stopped_at` say. A word inside a path or a name says nothing."""

from typing import Literal

from msd_publisher.plan.model import Field, Plan
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.markup import WORD

StateStatus = Literal["paused", "failed", "milestone_over", "planning", "executing", "verifying", "complete"]

# The first that is found decides.
_WORDS: dict[StateStatus, str] = {
    "paused": r"^\W*(?:(?:work|phase \S+|execution) (?:is )?)?paused",
    "failed": r"(?:verify|verification|uat) fail\w*",
    "milestone_over": r"milestone (?:v\S+ )?(?:is )?(?:shipped|closed)|archived"
    r"|^\W*(?:v\d\S* (?:\w+ ){0,6})?shipped|awaiting (?:the )?next milestone|between milestones|no active milestone",
    "planning": r"planning(?! complete)|planned|ready to plan",
    "executing": r"execute|executing|in progress|building",
    "verifying": r"verify|verifying|verification|review|reviewing",
    "complete": r"completed?|done|shipped",
}
_PATTERNS = {status: patterns.lazy(rf"(?<!\w)(?:{words})(?!\w)") for status, words in _WORDS.items()}
_PATH = patterns.lazy(r"(?<!\S)(?:\S*[.`]\w+[/\\]\S*|\S*[/\\]\S*[/\\]\S*|\S+\.(?:md|json)\b\S*)")
_LONGEST = 300

_MILESTONE_COMPLETE = patterns.lazy(r"\b(?:milestone (?:v?\d\S* )?(?:is )?|all (?:\d+ )?phases (?:are )?)completed?\b")
_TROUBLE = patterns.lazy(r"\W*(?:error|failed|blocked)\b(?! handling)")
_RESUMED = patterns.lazy(r"\W*(?:(?:session|work) )?resumed\b")
_PERSON = r"(?:human|user|operator|owner|your?|manual|uat|approval|sign off)"
_PERSONS_CHECK = r"(?:uat|approval|sign ?off)"
_ANY_CHECK = r"(?:checks?|checkpoint|verify|verification|review|tests?|testing|action|decision|confirmation)"
_NOT_NONE = r"(?<!\bno )(?<!\bnot )(?<!\b0 )(?<!no longer )"
_AWAITS_PERSON = patterns.lazy(
    rf"(?<!not )(?<!no longer )\b(?:await(?:s|ing)?|wait(?:s|ing) (?:for|on)|blocked (?:at|on)) "
    rf"(?:[^\s,;]*[^\s,;.] ){{0,3}}{_PERSON}\b"
    r"|(?<!no )\b(?:human needed|needs human)\b"
    rf"|{_NOT_NONE}\bpending (?:(?:the|an?|final) )?(?:human|operator|owner|your|(?:\w+ )?{_PERSONS_CHECK})\b"
    rf"|{_NOT_NONE}\b(?:{_PERSONS_CHECK}|(?:human|user|operator|owner|manual) {_ANY_CHECK})(?: is| still)* pending\b"
    r"|^\W*(?:(?:paused|stopped) at )?checkpoint\b.*\b(?:human|decision)\b"
)


def read_status_line(plan: Plan) -> StateStatus | None:
    text = _own_words(plan, plan.position.status)
    return next((status for status, words in _PATTERNS.items() if words.search(text)), None)


def says_milestone_complete(plan: Plan) -> bool:
    """In the front matter, GSD shortens `Milestone complete` to `completed`."""
    text = _own_words(plan, plan.position.status)
    if text in ("complete", "completed") or _PATTERNS["milestone_over"].search(text):
        return True
    return _MILESTONE_COMPLETE.search(text) is not None


def says_executing(plan: Plan) -> bool:
    """In that very word, which GSD writes when it begins to run a phase's plans."""
    return "executing" in WORD.findall(_own_words(plan, plan.position.status))


def says_trouble(plan: Plan) -> bool:
    """The status opens with `error`, `failed` or `blocked`."""
    return _TROUBLE.match(_own_words(plan, plan.position.status)) is not None


def says_resumed(plan: Plan) -> bool:
    """GSD's resume writes `Stopped at: Session resumed, ...`."""
    return _RESUMED.match(_own_words(plan, plan.position.stopped_at)) is not None


def fields_that_await_a_person(plan: Plan) -> list[Field]:
    """Of the status and `stopped_at`. `Awaiting operator UAT` does, and `Awaiting next milestone` does not."""
    fields = filter(None, (plan.position.status, plan.position.stopped_at))
    return [field for field in fields if _AWAITS_PERSON.search(_own_words(plan, field))]


def _own_words(plan: Plan, field: Field | None) -> str:
    """In lower case, without the paths and the names that it quotes."""
    if field is None:
        return ""
    text = _spaced(_PATH.sub("", field.value[:_LONGEST]))
    for name in _names(plan):
        if name != text:
            text = _spaced(text.replace(name, ""))
    return text


def _names(plan: Plan) -> list[str]:
    """The names that a status line is likely to quote."""
    names = [plan.milestone and plan.milestone.name]
    if plan.current is not None:
        names.append(plan.phases[plan.current].name)
    return [_spaced(name) for name in names if name and " " in name]


def _spaced(text: str) -> str:
    return " ".join(text.lower().replace("_", " ").replace("-", " ").split())
