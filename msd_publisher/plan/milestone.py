"""The milestones that a roadmap names, the lines that each one covers, and the current one."""

import re
from bisect import bisect_right
from typing import NamedTuple

from msd_publisher.plan.ids import VERSION, after_phase_word, phase_order, version_key
from msd_publisher.plan.lines import Document, Line
from msd_publisher.plan.model import ROADMAP, Field, Milestone, Source
from msd_publisher.plan.patterns import pattern
from msd_publisher.plan.position import Fields, split_field
from msd_publisher.plan.words import from_first_word, is_placeholder, name_in, plain

_ACTIVE = pattern(r"[🚧🔄]|(?<!NOT )\b(?:STARTED|ACTIVE|WIP)\b|(?i:\bin[ -]progress\b|\((?:active|current)\b)")
_CLOSED = pattern(
    r"[✅🗄✓✔]|\b(?:CLOSED|ARCHIVED|ABANDONED|SHIPPED|FAILED|COMPLETED?|DONE)\b"
    r"|(?i:(?:[(\[]|[-–—] )(?:shipped|completed?|archived|closed|done)(?= *(?:$|[^\w ]|\d))|\bshipped:? \d)"
)
_PLANNED = pattern(r"📋|[(\[](?:planned|future|deferred|upcoming|proposed)\b", re.I)
_LATER = pattern(r"(?:future|planned|deferred|upcoming|later|beyond|next milestone|out of scope)\b", re.I)
_LABEL = pattern(r"(?:(\w+) )?milestone\b[ :–—-]*(?:(\d{1,4}(?:\.\d+)*|M\d{1,4})\b[ :.–—-]*)?", re.I)
_RANGE = pattern(r"\b(?:ph|f)ase[sn]?:? (\d[\d.]{0,12})(?: ?[-–—] ?(\d[\d.]{0,12}))?", re.I)
_NAME_END = pattern(
    r"(?:\(|[-–—:,] )(?:(?:ph|f)ase[sn]?:? \w*\d|\d+ (?:ph|f)ases?\b|in planning|shipped\b)|\[(?:archive|roadmap)", re.I
)
_ANOTHER_VERSION = pattern(r" ?(?:[-–—→]|to|through) ?v\d")
_HISTORY = pattern(r"(?:completed?|shipped|archived|previous|past|prior) (?:milestones|releases)", re.I)
_MAY_NAME_ONE = pattern(r"v\d|V\d|ilestone|ILESTONE")
_DATE = pattern(r"\d{4}-\d\d-\d\d")
# What follows the version in a heading about a milestone, where a name could stand.
_SECTION_WORDS = pattern(
    r"(?:(?:milestone|roadmap|phases?|details?|overview|progress|requirements?|coverage|summary|goals?|scope"
    r"|backlog|status|archive|traceability|dependencies|execution|order|notes|ideas|candidates)\W*)+$",
    re.I,
)
_POINTERS = ("milestone", "current_milestone", "active_milestone")


class Mention(NamedTuple):
    version: str
    name: str | None
    line: Line
    active: bool
    closed: bool
    planned: bool
    minor: bool  # It is inside <details>, or an aside.


class Outline(NamedTuple):
    mentions: list[Mention]
    starts: list[int]  # From each of these lines on, the text belongs to…
    versions: list[str | None]  # …this milestone.

    def version_at(self, line: int) -> str | None:
        return self.versions[bisect_right(self.starts, line) - 1]


def outline(roadmap: Document) -> Outline:
    found = Outline([], [0], [None])
    scopes: list[tuple[int, str | None]] = []  # open headings by level, and <details> as level 0
    folded, heading = 0, ""
    for line in roadmap.lines:
        named = _MAY_NAME_ONE.search(line.text)
        if not named and line.kind in ("bullet", "field", "row", "header"):
            continue
        heading = line.text if line.kind == "heading" else heading
        mention = _mention(line, folded > 0) if named else None
        if mention and line.kind == "bullet" and not mention.active and not mention.planned:
            # Listed among the finished ones, or with a link to its archive.
            archived = bool(_HISTORY.search(heading)) or "](milestones/" in line.text
            mention = mention._replace(closed=mention.closed or archived)
        if mention:
            found.mentions.append(mention)
        if line.kind in ("bullet", "field"):
            continue
        version = mention.version if mention and line.level != 1 else None
        if line.kind == "heading":
            while scopes and scopes[-1][0] >= line.level:
                scopes.pop()
            scopes.append((line.level, version or (scopes[-1][1] if scopes else None)))
        elif line.kind == "open":
            folded += 1
            scopes.append((0, scopes[-1][1] if scopes else None))
        elif line.kind == "close" and folded:
            folded -= 1
            while scopes.pop()[0]:
                pass
        elif version and scopes:
            scopes[-1] = scopes[-1][0], version
        if (now := scopes[-1][1] if scopes else None) != found.versions[-1]:
            found.starts.append(line.number)
            found.versions.append(now)
    return found


def _mention(line: Line, folded: bool) -> Mention | None:
    whole = plain(line.text)
    text = from_first_word(whole)
    label = _LABEL.match(text)
    if line.kind == "field" and split_field(line.text)[0] not in _POINTERS:
        return None
    version = VERSION.match(text, label.end() if label else 0)
    says_so = line.kind == "heading" and after_phase_word(text) is None
    if not version and says_so and (line.level == 1 or "milestone" in text.lower().replace("milestones", "")):
        version = VERSION.search(text)
    if version and _ANOTHER_VERSION.match(text, version.end()):
        return None
    if version:
        spelled, rest = version[0], text[version.end() :]
    elif label and label[2]:
        spelled, rest = label[2], text[label.end() :]
    else:
        return None
    if line.kind == "bullet":
        bold = line.text.split("**")
        if len(bold) > 2 and spelled in bold[1]:
            rest = plain(bold[1]).partition(spelled)[2]
        elif line.box is None and text == whole and not _RANGE.search(text):
            return None  # Prose that happens to start with a version.
    adjective = (label and (label[1] or "").lower()) or ""
    active = bool(_ACTIVE.search(whole)) or (adjective in ("current", "active") and not _CLOSED.search(whole))
    closed = not active and (bool(_CLOSED.search(whole)) or line.box in ("x", "X"))
    closed = closed or (whole[0] == "✅") or adjective in ("previous", "completed", "shipped", "archived")
    name = _name(rest)
    # `## v2 Requirements` and `## v2 Future work` speak of a milestone, but do not open it.
    aside = line.level != 1 and name is None and bool(name_in(_NAME_END.split(rest)[0]))
    planned = bool(_PLANNED.search(whole) or _LATER.match(text) or _LATER.match(name or ""))
    return Mention(spelled, name, line, active and not closed, closed, planned, folded or aside)


def _name(text: str) -> str | None:
    if end := _NAME_END.search(text):
        text = text[: end.start()]
    name = name_in(text)
    if name and name[0] + name[-1] in ('""', "“”", "()"):
        name = name[1:-1]
    return name if name and not _SECTION_WORDS.match(name[:80]) else None


def phase_ranges(mentions: list[Mention]) -> list[tuple[int, int, str]]:
    """From `v1.0 — Phases 1-4`: the first and last whole number, and the version."""
    found = ((_RANGE.search(mention.line.text), mention.version) for mention in mentions)
    return sorted(
        {
            (int(span[1].split(".")[0]), int((span[2] or span[1]).split(".")[0]), version)
            for span, version in found
            if span
        }
    )


def milestones(mentions: list[Mention]) -> dict[str, Milestone]:
    """Each milestone by its `version_key`, in the roadmap's order, under its best name."""
    groups: dict[str, list[Mention]] = {}
    for mention in mentions:
        groups.setdefault(version_key(mention.version), []).append(mention)
    found = {}
    for key, group in groups.items():
        named = min((mention for mention in group if mention.name), key=_name_rank, default=None)
        source = Source(ROADMAP, group[0].line.number)
        found[key] = Milestone(
            group[0].version, named and named.name, source, named and Source(ROADMAP, named.line.number)
        )
    return found


def _name_rank(mention: Mention) -> int:
    kind = mention.line.kind
    if kind == "bullet" and mention.active:
        return 0
    if kind == "heading" and mention.line.level <= 3 and not mention.closed:
        return 1 if mention.line.level > 1 else 2
    return 3


def current(mentions: list[Mention], known: dict[str, Milestone], front: Fields, body: Fields) -> Milestone | None:
    """The milestone that STATE.md points to, else the one that the roadmap shows to be current."""
    pointer = _pointer(front, body)
    if pointer is None:
        chosen = _choose([mention for mention in mentions if mention.version[0] in "vV"])
        if chosen is None:
            return None
        source = Source(ROADMAP, chosen.line.number)
        return known[version_key(chosen.version)]._replace(version=chosen.version, source=source)
    key = version_key(pointer.version)
    in_roadmap = known.get(key)
    outranks = any(m.name and _name_rank(m) < 3 for m in mentions if version_key(m.version) == key)
    if in_roadmap and in_roadmap.name and (outranks or not pointer.name):
        return pointer._replace(name=in_roadmap.name, name_source=in_roadmap.name_source)
    return pointer


def _pointer(front: Fields, body: Fields) -> Milestone | None:
    for fields in (front, body):
        for key in _POINTERS:
            field = fields.get(key)
            if not field or _says_none(field.value):
                continue
            text = from_first_word(field.value)
            if version := VERSION.match(text):
                spelled, name = version[0], _name(text[version.end() :])
            elif fields is front:
                spelled, name = field.value, None
            else:
                continue
            named = Field(name, field.source) if name else fields.get("milestone_name")
            if named and not _says_none(named.value) and (name := _name(named.value)):
                return Milestone(spelled, name, field.source, named.source)
            return Milestone(spelled, None, field.source, None)
    return None


def _says_none(value: str) -> bool:
    words = from_first_word(value).lower()
    return is_placeholder(value) or words == "milestone" or words.startswith(("none ", "between"))


def _choose(mentions: list[Mention]) -> Mention | None:
    closed = {version_key(mention.version) for mention in mentions if mention.closed}
    planned = {version_key(mention.version) for mention in mentions if mention.planned}
    still_open = [mention for mention in mentions if version_key(mention.version) not in closed]
    due = [mention for mention in still_open if version_key(mention.version) not in planned and not mention.minor]
    for candidates in (
        [mention for mention in still_open if mention.active and mention.line.kind == "bullet"],
        [mention for mention in still_open if mention.active],
        [mention for mention in due if mention.line.kind == "field"],
        [mention for mention in due if mention.line.kind == "heading" and (mention.name or mention.line.level > 1)],
        [mention for mention in due if mention.line.level == 1 or mention.line.box == " "],
    ):
        if candidates:
            return candidates[0]
    shipped = [mention for mention in mentions if mention.closed]
    if not shipped:
        return next(iter(due or still_open), None)
    dates = {version_key(m.version): found[0] for m in shipped if (found := _DATE.search(m.line.text))}
    dated = len(dates) == len(closed)  # A milestone without a date is not thereby the oldest.
    newest = max(shipped, key=lambda mention: phase_order(mention.version))
    if dated or version_key(newest.version) in dates:
        return max(shipped, key=lambda m: (dates.get(version_key(m.version), ""), phase_order(m.version)))
    return newest
