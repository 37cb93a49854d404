"""Each milestone that a roadmap names, once, under its best name; and which of them is the current one.

That is the one that STATE.md points to. Without a pointer it is the first one in progress, else the first that is open
and not merely planned, else the last one shipped. STATE.md's yields to one in progress when the roadmap has shipped it,
or when it is only GSD's default.
"""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.plan.model import ROADMAP, Field, Milestone, Phase, Plan, Source
from msd_publisher.plan.roadmap.milestone_mentions import MILESTONE_KEYS, MilestoneMention, MilestoneState
from msd_publisher.plan.roadmap.milestone_names import milestone_name
from msd_publisher.plan.state import Fields
from msd_publisher.plan.text.ids import VERSION, phase_order, version_key, whole_number
from msd_publisher.plan.text.markup import from_first_word, is_placeholder, plain

# Where a name stands, best first. All but the last outrank STATE.md's name.
_ACTIVE_BULLET, _OPEN_HEADING, _TITLE, _ELSEWHERE = range(4)

Mentions = list[MilestoneMention]

_DATE = re.compile(r"\d{4}-\d\d-\d\d")

_DEFAULTS = {"milestone": "v1.0", "milestone_name": "milestone"}


class MilestoneList:
    def __init__(self, mentions: list[MilestoneMention], phases: Sequence[Phase]) -> None:
        open_phases = [phase for phase in phases if phase.status != "complete" and not phase.deferred]
        under_way = {version_key(phase.milestone) for phase in open_phases if phase.milestone}
        self.mentions = [_reopened(mention) if mention.key in under_way else mention for mention in mentions]
        self._by_key: dict[str, list[MilestoneMention]] = {}
        for mention in self.mentions:
            self._by_key.setdefault(mention.key, []).append(mention)
        self._milestones = {key: _merged(same) for key, same in self._by_key.items()}

    def all(self) -> tuple[Milestone, ...]:
        """In the roadmap's order."""
        return tuple(self._milestones.values())

    def __contains__(self, version: str) -> bool:
        return version_key(version) in self._milestones

    def __getitem__(self, version: str) -> Milestone:
        return self._milestones[version_key(version)]

    def has_shipped(self, version: str | None) -> bool:
        return version is not None and version in self and self[version].shipped

    def is_named_prominently(self, version: str) -> bool:
        same = self._by_key[version_key(version)]
        return any(mention.name and _name_rank(mention) < _ELSEWHERE for mention in same)

    def named_for(self, milestone: Milestone, phase: Phase) -> Milestone:
        """Of two milestones with one version, the one that holds this phase gives the name."""
        namesakes = [mention for mention in self._by_key.get(version_key(milestone.version), []) if mention.name]
        holder = _holder(phase, namesakes)
        if holder is None or not any(_is_rival(mention, milestone, holder) for mention in namesakes):
            return milestone
        return replace(milestone, name=holder.name, name_source=Source(ROADMAP, holder.line.number))


def _reopened(mention: MilestoneMention) -> MilestoneMention:
    """Some projects keep the running milestone's roadmap under `milestones/` too."""
    return replace(mention, state="open") if mention.closed_by_link else mention


def _holder(phase: Phase, mentions: list[MilestoneMention]) -> MilestoneMention | None:
    """The one whose range has the phase, else the last heading above it."""
    in_range = [mention for mention in mentions if whole_number(phase.number) in (mention.phases or ())]
    line = phase.heading_line or phase.source.line or 0
    above = [mention for mention in mentions if _opens_a_section(mention) and mention.line.number < line]
    return next(iter(in_range or above[::-1]), None)


def _is_rival(mention: MilestoneMention, milestone: Milestone, holder: MilestoneMention) -> bool:
    """It gave the milestone its name, and has other phases than the holder."""
    if milestone.name_source != Source(ROADMAP, mention.line.number):
        return False
    own, held = mention.phases, holder.phases
    if own and held:
        return own.stop <= held.start or held.stop <= own.start
    return _opens_a_section(mention) and (mention.line.kind, mention.line.level) == (
        holder.line.kind,
        holder.line.level,
    )


def _opens_a_section(mention: MilestoneMention) -> bool:
    return mention.line.kind == "summary" or (mention.line.kind == "heading" and mention.line.level > 1)


def _merged(mentions: list[MilestoneMention]) -> Milestone:
    first = mentions[0]
    naming = min((mention for mention in mentions if mention.name), key=_name_rank, default=None)
    return Milestone(
        version=first.version,
        name=naming.name if naming else None,
        source=Source(ROADMAP, first.line.number),
        name_source=Source(ROADMAP, naming.line.number) if naming else None,
        shipped=any(mention.state == "closed" for mention in mentions) and not _is_used_again(mentions),
    )


def _is_used_again(mentions: list[MilestoneMention]) -> bool:
    """A version that has shipped is in progress once more, with later phases. A release often resets the numbers."""
    shipped, running = _phase_ranges(mentions, "closed"), _phase_ranges(mentions, "active")
    return bool(shipped and running) and all(old.stop <= new.start for old in shipped for new in running)


def _phase_ranges(mentions: list[MilestoneMention], state: MilestoneState) -> list[range]:
    return [phases for mention in mentions if mention.state == state and (phases := mention.phases)]


def _name_rank(mention: MilestoneMention) -> int:
    line = mention.line
    if line.kind == "bullet" and mention.state == "active":
        return _ACTIVE_BULLET
    if line.kind != "heading" or line.level > 3 or mention.state == "closed":
        return _ELSEWHERE
    if line.level == 1:
        return _TITLE
    return _OPEN_HEADING


class Scope(Struct, frozen=True):
    """Which phases belong to the current milestone, and which to one that has shipped. By their indexes."""

    current: frozenset[int]
    shipped: frozenset[int]


class _Pointer(Struct, frozen=True):
    """The milestone that STATE.md points to."""

    milestone: Milestone
    is_default: bool  # GSD writes these values when it finds no milestone.


def current_milestone(milestones: MilestoneList, fields: Fields) -> Milestone | None:
    mentions = [mention for mention in milestones.mentions if "v" in mention.version.lower()]
    if pointer := _read_pointer(fields):
        chosen = _successor(pointer, milestones, mentions)
        if chosen is None:
            return _with_roadmaps_facts(pointer.milestone, milestones)
    else:
        chosen = _shown_as_current(mentions)
    if chosen is None:
        return None
    return replace(milestones[chosen.version], version=chosen.version, source=Source(ROADMAP, chosen.line.number))


def read_scope(plan: Plan) -> Scope:
    versions = [phase.milestone and version_key(phase.milestone) for phase in plan.phases]
    over = {version_key(milestone.version) for milestone in plan.milestones if milestone.shipped}
    shipped = frozenset(index for index, version in enumerate(versions) if version in over)
    current = plan.milestone and version_key(plan.milestone.version)
    if current is None or current not in versions:
        return Scope(current=frozenset(range(len(versions))) - shipped, shipped=shipped)

    # The host's `phase add` puts a phase after the last one, under no milestone.
    start = versions.index(current)
    members = (index for index in range(start, len(versions)) if versions[index] in (current, None))
    return Scope(current=frozenset(members), shipped=shipped)


def _successor(pointer: _Pointer, milestones: MilestoneList, mentions: Mentions) -> MilestoneMention | None:
    """The milestone in progress, where STATE.md still names a shipped one, or has only GSD's default."""
    version = pointer.milestone.version
    unshipped = _other_milestones(mentions, than=_shipped(mentions))
    if milestones.has_shipped(version):
        return _first_active([mention for mention in unshipped if not _is_earlier(mention, than=milestones[version])])
    own = [mention for mention in unshipped if mention.key == version_key(version)]
    if pointer.is_default and not _first_active(own):
        return _first_active(unshipped)
    return None


def _is_earlier(mention: MilestoneMention, *, than: Milestone) -> bool:
    """Both by number and by place. Its mark is then a leftover."""
    return phase_order(mention.version) < phase_order(than.version) and mention.line.number < (than.source.line or 0)


def _with_roadmaps_facts(in_state: Milestone, milestones: MilestoneList) -> Milestone:
    if in_state.version not in milestones:
        return _of_a_product(in_state, milestones) or in_state
    in_roadmap = milestones[in_state.version]
    if in_state.name and not milestones.is_named_prominently(in_state.version):
        return replace(in_state, shipped=in_roadmap.shipped)
    return replace(in_roadmap, version=in_state.version, source=in_state.source)


def _of_a_product(in_state: Milestone, milestones: MilestoneList) -> Milestone | None:
    """GSD writes `v1.1` into STATE.md for the roadmap's `depot-v1.1`."""
    for milestone in milestones.all():
        if milestone.version.endswith(f"-{in_state.version}") and not milestone.shipped:
            return milestone
    return None


def _shipped(mentions: Mentions) -> Mentions:
    return [mention for mention in mentions if mention.state == "closed"]


def _shown_as_current(mentions: Mentions) -> MilestoneMention | None:
    shipped = _shipped(mentions)
    unshipped = _other_milestones(mentions, than=shipped)
    planned = [mention for mention in mentions if mention.planned]
    due = [mention for mention in _other_milestones(unshipped, than=planned) if not mention.minor]
    return _first_active(unshipped) or _first_opened(due) or _last_shipped(shipped) or _first(due or unshipped)


def _other_milestones(mentions: Mentions, *, than: Mentions) -> Mentions:
    """What one mention says of a milestone holds for all its mentions."""
    keys = {mention.key for mention in than}
    return [mention for mention in mentions if mention.key not in keys]


def _first_active(mentions: Mentions) -> MilestoneMention | None:
    """The list of milestones is kept up better than their headings are."""
    active = [mention for mention in mentions if mention.state == "active"]
    bullets = [mention for mention in active if mention.line.kind == "bullet"]
    return _first(bullets or active)


def _first_opened(mentions: Mentions) -> MilestoneMention | None:
    for opens in (_is_field, _is_own_heading, _is_title_or_empty_box):
        if found := next(filter(opens, mentions), None):
            return found
    return None


def _is_field(mention: MilestoneMention) -> bool:
    return mention.line.kind == "field"


def _is_own_heading(mention: MilestoneMention) -> bool:
    return mention.line.kind == "heading" and (mention.name is not None or mention.line.level > 1)


def _is_title_or_empty_box(mention: MilestoneMention) -> bool:
    return mention.line.level == 1 or mention.line.box == " "


def _last_shipped(shipped: Mentions) -> MilestoneMention | None:
    """By date, and then by version."""
    if not shipped:
        return None
    dates = {mention.key: date[0] for mention in shipped if (date := _DATE.search(mention.line.text))}
    highest = max(shipped, key=lambda mention: phase_order(mention.version))
    if highest.key not in dates:  # A milestone without a date is not thereby the oldest.
        return highest
    return max(shipped, key=lambda mention: (dates.get(mention.key, ""), phase_order(mention.version)))


def _first(mentions: Mentions) -> MilestoneMention | None:
    return next(iter(mentions), None)


def _read_pointer(fields: Fields) -> _Pointer | None:
    """The front matter may call a milestone anything. In the body, only a version tells one from prose."""
    milestone = _named_in(fields.front, needs_version=False) or _named_in(fields.body, needs_version=True)
    if milestone is None:
        return None
    written = {key: fields.front[key].value for key in _DEFAULTS if key in fields.front}
    return _Pointer(milestone=milestone, is_default=written == _DEFAULTS)


def _named_in(fields: dict[str, Field], *, needs_version: bool) -> Milestone | None:
    for key in MILESTONE_KEYS:
        field = fields.get(key)
        if not field or _says_none(field.value):
            continue
        words = from_first_word(field.value)
        naming = fields.get("milestone_name")
        if version := VERSION.match(words):
            if name := milestone_name(words[version.end() :]):
                naming = Field(name, field.source)
            return _in_state(Field(version[0], field.source), naming)
        if not needs_version:
            return _in_state(field, naming)
    return None


def _in_state(version: Field, naming: Field | None) -> Milestone:
    if naming and not _says_none(naming.value) and (name := milestone_name(plain(naming.value))):
        return Milestone(version=version.value, name=name, source=version.source, name_source=naming.source)
    return Milestone(version=version.value, name=None, source=version.source, name_source=None)


def _says_none(value: str) -> bool:
    words = from_first_word(value).lower()
    return is_placeholder(value) or words == "milestone" or words.startswith(("none ", "between"))
