"""Each milestone that a roadmap names, once, under its best name."""

from msd_publisher.plan.ids import version_key
from msd_publisher.plan.milestones.mention import MilestoneMention
from msd_publisher.plan.model import ROADMAP, Milestone, Source

# Where a name stands, best first. All but the last outrank STATE.md's name.
_ACTIVE_BULLET, _OPEN_HEADING, _TITLE, _ELSEWHERE = range(4)


class Catalogue:
    def __init__(self, mentions: list[MilestoneMention]) -> None:
        self.mentions = mentions
        self._by_key: dict[str, list[MilestoneMention]] = {}
        for mention in mentions:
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


def _milestone(mentions: list[MilestoneMention]) -> Milestone:
    first = mentions[0]
    naming = min((mention for mention in mentions if mention.name), key=_name_rank, default=None)
    return Milestone(
        version=first.version,
        name=naming.name if naming else None,
        source=Source(ROADMAP, first.line.number),
        name_source=Source(ROADMAP, naming.line.number) if naming else None,
        shipped=any(mention.state == "closed" for mention in mentions),
    )


def _name_rank(mention: MilestoneMention) -> int:
    line = mention.line
    if line.kind == "bullet" and mention.state == "active":
        return _ACTIVE_BULLET
    if line.kind != "heading" or line.level > 3 or mention.state == "closed":
        return _ELSEWHERE
    if line.level == 1:
        return _TITLE
    return _OPEN_HEADING
