"""Each milestone that a roadmap names, once, under its best name."""

from collections.abc import Sequence

from msgspec.structs import replace

from msd_publisher.plan.model import ROADMAP, Milestone, Phase, Source
from msd_publisher.plan.roadmap.milestone_mentions import MilestoneMention, MilestoneState
from msd_publisher.plan.text.ids import version_key, whole_number

# Where a name stands, best first. All but the last outrank STATE.md's name.
_ACTIVE_BULLET, _OPEN_HEADING, _TITLE, _ELSEWHERE = range(4)


class Catalogue:
    def __init__(self, mentions: list[MilestoneMention], phases: Sequence[Phase]) -> None:
        open_phases = [phase for phase in phases if phase.status != "complete" and not phase.deferred]
        under_way = {version_key(phase.milestone) for phase in open_phases if phase.milestone}
        self.mentions = [_reopened(mention) if mention.key in under_way else mention for mention in mentions]
        self._by_key: dict[str, list[MilestoneMention]] = {}
        for mention in self.mentions:
            self._by_key.setdefault(mention.key, []).append(mention)
        self._milestones = {key: _milestone(same) for key, same in self._by_key.items()}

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
    in_range = [mention for mention in mentions if whole_number(phase.number) in (mention.phase_range() or ())]
    line = phase.heading_line or phase.source.line or 0
    above = [mention for mention in mentions if _opens_a_section(mention) and mention.line.number < line]
    return next(iter(in_range or above[::-1]), None)


def _is_rival(mention: MilestoneMention, milestone: Milestone, holder: MilestoneMention) -> bool:
    """It gave the milestone its name, and has other phases than the holder."""
    if milestone.name_source != Source(ROADMAP, mention.line.number):
        return False
    own, held = mention.phase_range(), holder.phase_range()
    if own and held:
        return own.stop <= held.start or held.stop <= own.start
    return _opens_a_section(mention) and (mention.line.kind, mention.line.level) == (
        holder.line.kind,
        holder.line.level,
    )


def _opens_a_section(mention: MilestoneMention) -> bool:
    return mention.line.kind == "summary" or (mention.line.kind == "heading" and mention.line.level > 1)


def _milestone(mentions: list[MilestoneMention]) -> Milestone:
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
    return [phases for mention in mentions if mention.state == state and (phases := mention.phase_range())]


def _name_rank(mention: MilestoneMention) -> int:
    line = mention.line
    if line.kind == "bullet" and mention.state == "active":
        return _ACTIVE_BULLET
    if line.kind != "heading" or line.level > 3 or mention.state == "closed":
        return _ELSEWHERE
    if line.level == 1:
        return _TITLE
    return _OPEN_HEADING
