"""What a file in a phase's folder is, by its name."""

from itertools import takewhile
from string import ascii_uppercase
from typing import Literal

from msgspec import Struct

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import phase_key
from msd_publisher.plan.text.markup import WORD

FileKind = Literal["context", "plan", "summary", "verification", "uat"]

_WORDS: dict[FileKind, tuple[str, ...]] = {
    "context": ("CONTEXT", "RESEARCH"),
    "plan": ("PLAN",),
    "summary": ("SUMMARY",),
    "verification": ("VERIFICATION",),
    "uat": ("UAT",),
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words}
_OUT_OF_USE = frozenset(("ARCHIVE", "ARCHIVED", "SUPERSEDED", "OBSOLETE", "OLD", "BACKUP"))
_EXTENSION = patterns.lazy(r"\.[A-Za-z]\w{0,5}$")
_PAIRED = ("plan", "summary")
_YEAR = patterns.lazy(r"\d{4,}")
_SEPARATOR = patterns.lazy(r"[-_ ]+")
_NUMBER = patterns.lazy(r"[A-Z]?\d+[A-Z]?(?:\.\d+[A-Z]?)*")


class PhaseFile(Struct, frozen=True):
    path: str  # from the planning root, with `/`
    kind: FileKind
    before: list[str]  # the words of its name before the kind, in capitals
    after: list[str]
    subfolder: str = ""  # where it lies one folder down


def read_file_name(path: str, subfolder: str = "") -> PhaseFile | None:
    """A kind is a whole word of the name: `03-02-PLAN.md` and `03-PLAN-A.md` are plans, `PLAN-CHECK.md` is not."""
    name = path.rpartition("/")[2].upper()
    if name.startswith(".") or not name.endswith(".MD"):
        return None
    words = _SEPARATOR.split(name.removesuffix(".MD"))
    for at in reversed(range(len(words))):
        kind = _KINDS.get(words[at])
        after = words[at + 1 :]
        if kind is None:
            continue
        if kind in _PAIRED and after and not _is_plan_number(after[0]):
            return None
        return PhaseFile(path=path, kind=kind, before=words[:at], after=after, subfolder=subfolder)
    return None


def _is_plan_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None or (len(word) == 1 and word in ascii_uppercase)


def without_documents(plans: list[PhaseFile], phase: str) -> list[PhaseFile]:
    """Without what the phase has delivered, such as `handouts/poster-plan.md`, or another tool's `task_plan.md`.

    A project may write all its plans like `01-hull-plan.md`. So one with a number counts where no other plan does.
    """
    sure = [plan for plan in plans if not _may_be_a_document(plan, phase)]
    return sure or [plan for plan in plans if any(map(_NUMBER.fullmatch, plan.before))]


def _may_be_a_document(plan: PhaseFile, phase: str) -> bool:
    """It has a subject in place of a plan's number, and GSD would not run it: it is in lower case, or lies below."""
    if plan.after or (plan.path.endswith("PLAN.md") and not plan.subfolder):
        return False
    own_words = _without_phase(plan.before, phase)
    return bool(own_words) and not _is_plan_number(own_words[0])


def may_hold_plans(name: str) -> bool:
    """A plan may lie one folder down, under any name but one that puts it aside, such as `archive`."""
    if name.startswith(".") or _EXTENSION.search(name):
        return False
    return not _OUT_OF_USE.issuperset(WORD.findall(name.upper()))


def phase_named_by(file: PhaseFile) -> str | None:
    """The key of the first id in its name. A second round, as in `03b-UAT.md`, is still that phase's."""
    number = next(filter(_NUMBER.fullmatch, file.before), None)
    if number is None or _YEAR.fullmatch(number):
        return None
    return without_round(number)


def without_round(number: str) -> str:
    return phase_key(number).rstrip(ascii_uppercase)


def is_phases_own(file: PhaseFile, phase: str) -> bool:
    """Whether the name holds only the phase and the kind, as `03-VERIFICATION.md` does."""
    return not file.after and not plan_number(file, phase)


def pair(plans: list[PhaseFile], summaries: list[PhaseFile], phase: str) -> dict[str, PhaseFile]:
    """Each plan's summary, by the plan's path. They pair by number, and a numbered summary finishes one plan."""
    if len(summaries) == 1 and is_phases_own(summaries[0], phase):
        return {plan.path: summaries[0] for plan in plans}
    if len(plans) == len(summaries) == 1 and is_phases_own(plans[0], phase):
        return {plans[0].path: summaries[0]}

    unclaimed: dict[str, list[PhaseFile]] = {}
    for summary in summaries:
        unclaimed.setdefault(plan_number(summary, phase), []).append(summary)
    pairs = {}
    for plan in plans:
        if namesakes := unclaimed.get(plan_number(plan, phase)):
            pairs[plan.path] = namesakes.pop(0)
    return pairs


def plan_number(file: PhaseFile, phase: str) -> str:
    """What pairs a plan with its summary: `2` for `03-02-any-slug-PLAN.md`, nothing for `03-PLAN.md`."""
    if file.after:
        return phase_key(file.after[0])
    own_words = _without_phase(file.before, phase)
    number = next(filter(_NUMBER.fullmatch, own_words), None)
    return phase_key(number) if number else "-".join(own_words) or _number_of_subfolder(file.subfolder)


def plan_id(file: PhaseFile, phase: str) -> str:
    """As GSD has it: `03-02-mail` for `03-02-mail-PLAN.md`. Any other layout gives the phase and the number."""
    if file.after or not _without_phase(file.before, phase):
        number = plan_number(file, phase)
        padded = number.zfill(2) if number.isdigit() else number
        return f"{phase}-{padded}" if number else phase
    name = file.path.rpartition("/")[2]
    return name[: -len(f"-{file.kind}.md")]


def _number_of_subfolder(name: str) -> str:
    """`2` for `02-hull`, `03-02-hull` and `plan-2`. A folder without a number is known by its name."""
    words = _SEPARATOR.split(name.upper())
    numbers = list(takewhile(_NUMBER.fullmatch, words)) or list(filter(_NUMBER.fullmatch, words))
    return phase_key(numbers[-1]) if numbers else name.upper()


def _without_phase(words: list[str], phase: str) -> list[str]:
    parts = phase_key(phase).split("-")
    # After a renumbering the files may still carry the old id, so any id will do just before another number.
    start = words[: len(parts) + 1]
    if len(start) > len(parts) and all(map(_NUMBER.fullmatch, start)):
        return words[len(parts) :]
    for end in range(len(parts), len(words) + 1):
        if phase_key("-".join(words[end - len(parts) : end])) == phase_key(phase):
            return words[end:]
    return words
