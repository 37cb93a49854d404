"""The current milestone: the one that STATE.md points to, else the one that the roadmap shows to be current."""

from msd_publisher.plan.fields import Fields
from msd_publisher.plan.ids import phase_order, version_key
from msd_publisher.plan.milestones.catalogue import Catalogue
from msd_publisher.plan.milestones.mention import MilestoneMention
from msd_publisher.plan.milestones.pointer import Pointer, read_pointer
from msd_publisher.plan.model import ROADMAP, Milestone, Source
from msd_publisher.plan.patterns import pattern

Mentions = list[MilestoneMention]

_DATE = pattern(r"\d{4}-\d\d-\d\d")


def current_milestone(catalogue: Catalogue, fields: Fields) -> Milestone | None:
    mentions = [mention for mention in catalogue.mentions if "v" in mention.version.lower()]
    if pointer := read_pointer(fields):
        chosen = _successor(pointer, catalogue, mentions)
        if chosen is None:
            return _with_roadmaps_facts(pointer.milestone, catalogue)
    else:
        chosen = _shown_as_current(mentions)
    if chosen is None:
        return None
    return catalogue[chosen.version]._replace(version=chosen.version, source=Source(ROADMAP, chosen.line.number))


def _successor(pointer: Pointer, catalogue: Catalogue, mentions: Mentions) -> MilestoneMention | None:
    """The milestone in progress, where STATE.md still names a shipped one, or has only GSD's default."""
    version = pointer.milestone.version
    unshipped = _other_milestones(mentions, than=_shipped(mentions))
    if catalogue.has_shipped(version):
        return _first_active([mention for mention in unshipped if not _is_earlier(mention, than=catalogue[version])])
    own = [mention for mention in unshipped if mention.key == version_key(version)]
    if pointer.is_default and not _first_active(own):
        return _first_active(unshipped)
    return None


def _is_earlier(mention: MilestoneMention, *, than: Milestone) -> bool:
    """Both by number and by place. Its mark is then a leftover."""
    return phase_order(mention.version) < phase_order(than.version) and mention.line.number < than.source.line


def _with_roadmaps_facts(in_state: Milestone, catalogue: Catalogue) -> Milestone:
    if in_state.version not in catalogue:
        return _of_a_product(in_state, catalogue) or in_state
    in_roadmap = catalogue[in_state.version]
    if in_state.name and not catalogue.is_named_prominently(in_state.version):
        return in_state._replace(shipped=in_roadmap.shipped)
    return in_roadmap._replace(version=in_state.version, source=in_state.source)


def _of_a_product(in_state: Milestone, catalogue: Catalogue) -> Milestone | None:
    """GSD writes `v1.1` into STATE.md for the roadmap's `depot-v1.1`."""
    for milestone in catalogue.all():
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
