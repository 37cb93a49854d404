"""Each milestone that a roadmap names, once, under its best name; and which of them is the current one.

That is the one that STATE.md points to. Without a pointer it is the first one in progress, else the open one that holds
the work, else the last one shipped. STATE.md's yields to one in progress when the roadmap has shipped it, or when it is
only GSD's default. One that was never marked as shipped yields to a later one that has shipped.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.plan.model import ROADMAP, Field, Milestone, Phase, Source
from msd_publisher.plan.roadmap.milestone_mentions import MILESTONE_KEYS, MilestoneMention, MilestoneState
from msd_publisher.plan.roadmap.milestone_names import milestone_name
from msd_publisher.plan.state import Fields
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import VERSION, phase_order, version_key, whole_number
from msd_publisher.plan.text.markup import from_first_word, is_placeholder, plain
from msd_publisher.plan.text.statuses import read_status

# Where a name stands, best first. All but the last outrank STATE.md's name.
_ACTIVE_BULLET, _OPEN_HEADING, _TITLE, _ELSEWHERE = range(4)

Mentions = list[MilestoneMention]

_DATE = patterns.lazy(r"\d{4}-\d\d-\d\d")

_DEFAULTS = {"milestone": "v1.0", "milestone_name": "milestone"}


class MilestoneList:
    def __init__(self, mentions: list[MilestoneMention], phases: Sequence[Phase]) -> None:
        open_phases = [phase for phase in phases if phase.is_open()]
        self._with_open_phases = {version_key(phase.milestone) for phase in open_phases if phase.milestone}
        self.mentions = [
            _reopened(mention) if self.has_open_phases(mention.version) else mention for mention in mentions
        ]
        self._by_key: dict[str, list[MilestoneMention]] = {}
        for mention in self.mentions:
            self._by_key.setdefault(mention.key, []).append(mention)
        self._milestones = {key: _merged(same) for key, same in self._by_key.items()}
        self._last_shipped = _last_shipped(_shipped(self.mentions))

    def all(self) -> tuple[Milestone, ...]:
        """In the roadmap's order."""
        return tuple(self._milestones.values())

    def __contains__(self, version: str) -> bool:
        return version_key(version) in self._milestones

    def __getitem__(self, version: str) -> Milestone:
        return self._milestones[version_key(version)]

    def has_shipped(self, version: str | None) -> bool:
        return version is not None and version in self and self[version].shipped

    def has_open_phases(self, version: str) -> bool:
        return version_key(version) in self._with_open_phases

    def is_overtaken(self, version: str) -> bool:
        """The last milestone to ship is a later one."""
        last = self._last_shipped
        return last is not None and _comes_before(self[version], self[last.version])

    def has_shipped_with(self, phase: Phase) -> bool:
        """GSD adds a new phase at the end, which may be under the heading of a milestone whose range lacks it."""
        if phase.milestone is None or not self.has_shipped(phase.milestone):
            return False
        numbers = self[phase.milestone].phases
        return numbers is None or whole_number(phase.number) < numbers.stop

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
    closing = _shipped(mentions)
    ranges = [mention.phases for mention in mentions if mention.phases]
    naming = min((mention for mention in mentions if mention.name), key=_name_rank, default=None)
    return Milestone(
        version=first.version,
        name=naming.name if naming else None,
        source=Source(ROADMAP, first.line.number),
        name_source=Source(ROADMAP, naming.line.number) if naming else None,
        shipped=bool(closing) and not _is_used_again(mentions),
        is_shipped_only_by_link=bool(closing) and all(mention.closed_by_link for mention in closing),
        is_marked_active=any(mention.state == "active" for mention in mentions),
        phases=range(min(each.start for each in ranges), max(each.stop for each in ranges)) if ranges else None,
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


class _Pointer(Struct, frozen=True):
    """The milestone that STATE.md points to."""

    milestone: Milestone
    is_default: bool  # GSD writes these values when it finds no milestone.


def current_milestone(milestones: MilestoneList, fields: Fields, of_the_work: str | None) -> Milestone | None:
    """`of_the_work` is the version of the phase that is being worked on."""
    mentions = [mention for mention in milestones.mentions if "v" in mention.version.lower()]
    if pointer := _read_pointer(fields):
        chosen = _successor(pointer, milestones, mentions)
        if chosen is None:
            return _with_roadmaps_facts(pointer.milestone, milestones)
    else:
        chosen = _shown_as_current(milestones, mentions, of_the_work)
    if chosen is None:
        return None
    return replace(milestones[chosen.version], version=chosen.version, source=Source(ROADMAP, chosen.line.number))


def _successor(pointer: _Pointer, milestones: MilestoneList, mentions: Mentions) -> MilestoneMention | None:
    """What takes the place of STATE.md's milestone, where that is out of date or is only GSD's default."""
    version = pointer.milestone.version
    shipped = _shipped(mentions)
    unshipped = _other_milestones(mentions, than=shipped)
    if milestones.has_shipped(version):
        return _first_active(
            [each for each in unshipped if not _comes_before(milestones[each.version], milestones[version])]
        )
    own = [mention for mention in unshipped if mention.key == version_key(version)]
    if own and milestones.is_overtaken(version) and not milestones.has_open_phases(version):
        return _shown_as_current(milestones, mentions, None)
    if pointer.is_default and not _first_active(own):
        return _first_active(unshipped)
    return None


def _comes_before(one: Milestone, other: Milestone) -> bool:
    """By its number, and by its phases or its place too: a release often starts the numbers again."""
    if phase_order(one.version) >= phase_order(other.version):
        return False
    if one.phases and other.phases and one.phases.start != other.phases.start:
        return one.phases.start < other.phases.start
    return (one.source.line or 0) < (other.source.line or 0)


def _with_roadmaps_facts(in_state: Milestone, milestones: MilestoneList) -> Milestone:
    if in_state.version not in milestones:
        return _of_a_product(in_state, milestones) or in_state
    in_roadmap = milestones[in_state.version]
    if in_state.name and not milestones.is_named_prominently(in_state.version):
        return replace(
            in_roadmap,
            version=in_state.version,
            source=in_state.source,
            name=in_state.name,
            name_source=in_state.name_source,
        )
    return replace(in_roadmap, version=in_state.version, source=in_state.source)


def _of_a_product(in_state: Milestone, milestones: MilestoneList) -> Milestone | None:
    """GSD writes `v1.1` into STATE.md for the roadmap's `depot-v1.1`."""
    for milestone in milestones.all():
        if milestone.version.endswith(f"-{in_state.version}") and not milestone.shipped:
            return milestone
    return None


def _shipped(mentions: Mentions) -> Mentions:
    return [mention for mention in mentions if mention.state == "closed"]


def _shown_as_current(
    milestones: MilestoneList, mentions: Mentions, of_the_work: str | None
) -> MilestoneMention | None:
    shipped = _shipped(mentions)
    left_over = [mention for mention in mentions if _is_left_over(milestones[mention.version], milestones)]
    unshipped = _other_milestones(mentions, than=shipped + left_over)
    planned = [mention for mention in mentions if mention.planned]
    due = [mention for mention in _other_milestones(unshipped, than=planned) if not mention.minor]
    return _first_active(unshipped) or _opened(due, of_the_work) or _last_shipped(shipped) or _first(due or unshipped)


def _is_left_over(milestone: Milestone, milestones: MilestoneList) -> bool:
    """A later one has shipped, and nothing shows that this one still runs beside it."""
    still_runs = milestone.is_marked_active and milestones.has_open_phases(milestone.version)
    return milestones.is_overtaken(milestone.version) and not still_runs


def _opened(mentions: Mentions, of_the_work: str | None) -> MilestoneMention | None:
    """Of milestones without a mark."""

    def holds_the_work(mention: MilestoneMention) -> bool:
        return of_the_work is not None and mention.key == version_key(of_the_work)

    for opens in (_is_field, holds_the_work, _is_own_heading, _is_title_or_empty_box):
        if found := next(filter(opens, mentions), None):
            return found
    return None


def _other_milestones(mentions: Mentions, *, than: Mentions) -> Mentions:
    """What one mention says of a milestone holds for all its mentions."""
    keys = {mention.key for mention in than}
    return [mention for mention in mentions if mention.key not in keys]


def _first_active(mentions: Mentions) -> MilestoneMention | None:
    """The list of milestones is kept up better than their headings are."""
    active = [mention for mention in mentions if mention.state == "active"]
    bullets = [mention for mention in active if mention.line.kind == "bullet"]
    return _first(bullets or active)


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
    is_only_a_status = read_status(words) is not None and milestone_name(f" {words}") is None  # `archived`
    return is_placeholder(value) or is_only_a_status or words == "milestone" or words.startswith(("none ", "between"))
