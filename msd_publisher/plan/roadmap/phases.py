"""Every phase of a roadmap, once, in order, from all the places that mention it.

The strongest form that the roadmap uses gives the list and its order: table rows, else a checklist, else headings.
A phase that only a weaker form has goes after the nearest lower id. Its status is that of the strongest form with one.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import get_args

from msgspec.structs import replace

from msd_publisher.plan.model import ROADMAP, Phase, Source, Status
from msd_publisher.plan.roadmap.outline import Outline
from msd_publisher.plan.roadmap.phase_mentions import Form, PhaseMention, PlanCount
from msd_publisher.plan.roadmap.phase_tables import RangeRow, RangeRows
from msd_publisher.plan.text.ids import IdStyle, phase_key, phase_order, version_key
from msd_publisher.plan.text.lines import TICKS
from msd_publisher.plan.text.statuses import WrittenStatus

# An id that comes back more often than this is compared only with its latest uses.
_MOST_REPEATS = 32

_STATUSES: dict[WrittenStatus | None, Status] = {"complete": "complete", "in_progress": "in_progress"}
_BEFORE_DESCRIPTION = (" - ", " -- ", " — ", " – ")


class MergedPhase:
    """One phase, with its best mention in each form."""

    def __init__(self, first: PhaseMention) -> None:
        self.form = first.form  # the strongest
        self.mentions: dict[Form, PhaseMention] = {first.form: first}  # strongest first

    @property
    def strongest(self) -> PhaseMention:
        return self.mentions[self.form]

    def add(self, mention: PhaseMention) -> None:
        earlier = self.mentions.get(mention.form)
        if earlier is None or _says_more(mention, than=earlier) or self._fits_better(mention, than=earlier):
            self.mentions[mention.form] = mention

    def _fits_better(self, mention: PhaseMention, *, than: PhaseMention) -> bool:
        """Where numbers start again, another phase's mention has this one's id. Only the name tells them apart."""
        return _same_name(self.strongest, mention) and not _same_name(self.strongest, than)

    def deciding(self) -> PhaseMention | None:
        """The mention whose status counts. An empty box and an unknown word both say: not complete."""
        for mention in self.mentions.values():
            if mention.form == "note" and self.form != "note":
                continue
            if mention.status or mention.unknown_word or mention.box is not None:
                return mention
        return None

    def has_status_in_row_or_box(self) -> bool:
        deciding = self.deciding()
        return deciding is not None and deciding.form != "heading"

    def has_status(self) -> bool:
        deciding = self.deciding()
        return deciding is not None and bool(deciding.status or deciding.unknown_word)


def merge_phases(
    mentions: Iterable[PhaseMention], outline: Outline, ranges: RangeRows, id_style: IdStyle
) -> list[MergedPhase]:
    phases = _PhaseList()
    for mention in _strongest_first(mentions):
        phases.add(_with_milestone(mention, outline))
    for phase in phases.all:
        if range_row := ranges.covering(phase.strongest):
            _inherit(phase, range_row)
    if id_style == "custom":
        return _in_order_with_words(phases.all)
    return _in_order(phases.all)


def _strongest_first(mentions: Iterable[PhaseMention]) -> Iterable[PhaseMention]:
    by_form: dict[Form, list[PhaseMention]] = {form: [] for form in get_args(Form)}
    for mention in mentions:
        by_form[mention.form].append(mention)
    return chain.from_iterable(by_form.values())


def _with_milestone(mention: PhaseMention, outline: Outline) -> PhaseMention:
    if not mention.milestone and (version := outline.version_at(mention.line)):
        return replace(mention, milestone=version)
    return mention


def _inherit(phase: MergedPhase, range_row: RangeRow) -> None:
    """A phase without a status of its own takes that of the row for its range."""
    if phase.deciding() is None:
        phase.mentions[phase.form] = replace(
            phase.strongest,
            status=range_row.status,
            status_line=range_row.line,
            milestone=phase.strongest.milestone or range_row.milestone,
        )


def _in_order(phases: list[MergedPhase]) -> list[MergedPhase]:
    listed = [phase for phase in phases if phase.form == phases[0].form]
    unlisted = phases[len(listed) :]
    listed.sort(key=lambda phase: phase.strongest.line)
    if not unlisted:
        return listed
    followers = _followers(listed, unlisted)
    ordered = followers[None]
    for phase in listed:
        ordered += [phase, *followers[phase]]
    return ordered


def _in_order_with_words(phases: list[MergedPhase]) -> list[MergedPhase]:
    """A word has no place among the ids. One that only a weaker form has goes last, where GSD adds it."""
    added = [phase for phase in phases if phase.form != phases[0].form and not phase.strongest.number[0].isdigit()]
    by_line = sorted(added, key=lambda phase: phase.strongest.line)
    others = set(phases).difference(added)
    return _in_order([phase for phase in phases if phase in others]) + by_line


def _followers(listed: list[MergedPhase], unlisted: list[MergedPhase]) -> dict[MergedPhase | None, list[MergedPhase]]:
    """The unlisted phases, under the listed one with the nearest lower id; under None, where there is none."""
    by_id = sorted(listed, key=_id_order)
    orders = list(map(_id_order, by_id))
    nearest_lower = [None, *by_id]
    followers = defaultdict(list)
    for phase in sorted(unlisted, key=_id_order):
        followers[nearest_lower[bisect_right(orders, _id_order(phase))]].append(phase)
    return followers


def _id_order(phase: MergedPhase) -> tuple[tuple[str, int], ...]:
    return phase_order(phase.strongest.number)


class _PhaseList:
    """The phases so far. Mentions are added form by form, strongest first."""

    def __init__(self) -> None:
        self.all: list[MergedPhase] = []
        self._by_id: dict[str, list[MergedPhase]] = {}

    def add(self, mention: PhaseMention) -> None:
        if phase := self._meant_by(mention):
            phase.add(mention)
        elif self._introduces_a_phase(mention):
            self._start(mention)

    def _meant_by(self, mention: PhaseMention) -> MergedPhase | None:
        same_id = self._by_id.get(phase_key(mention.number))
        if not same_id:
            return None
        phase = _likeliest(same_id, mention)
        if self._is_in_strongest_form(mention) and _reuses_id(phase.strongest, mention):
            return None
        return phase

    def _introduces_a_phase(self, mention: PhaseMention) -> bool:
        """The weak forms only give names, unless nothing else lists phases."""
        if mention.form == "index":
            return self._is_in_strongest_form(mention) and bool(mention.name)
        if mention.form == "note":
            return self._is_in_strongest_form(mention)
        return True

    def _is_in_strongest_form(self, mention: PhaseMention) -> bool:
        return not self.all or self.all[0].form == mention.form

    def _start(self, mention: PhaseMention) -> None:
        phase = MergedPhase(mention)
        self.all.append(phase)
        self._by_id.setdefault(phase_key(mention.number), []).append(phase)


def _likeliest(same_id: list[MergedPhase], mention: PhaseMention) -> MergedPhase:
    if len(same_id) == 1:
        return same_id[0]

    def likeness(phase: MergedPhase) -> tuple[bool, bool, bool]:
        lacks_this_form = mention.form not in phase.mentions
        return _same_name(phase.strongest, mention), _same_milestone(phase.strongest, mention), lacks_this_form

    return max(same_id[-_MOST_REPEATS:], key=likeness)


def _reuses_id(earlier: PhaseMention, later: PhaseMention) -> bool:
    """A roadmap may use an id again, for another phase in another milestone."""
    if later.form in ("index", "note"):
        return False
    if _same_name(earlier, later):
        return _milestones_differ(earlier, later) and later.table is not None and earlier.table == later.table
    if earlier.milestone and later.milestone:
        return _milestones_differ(earlier, later)
    if later.form == "heading":
        return False
    if later.form == "item":
        return _are_boxes_of_two_lists(earlier, later)
    return _are_named_rows_of_one_list(earlier, later)


def _are_boxes_of_two_lists(one: PhaseMention, other: PhaseMention) -> bool:
    """One checklist stands under a milestone, and the other under none."""
    return one.box is not None and other.box is not None and bool(one.milestone or other.milestone)


def _are_named_rows_of_one_list(one: PhaseMention, other: PhaseMention) -> bool:
    """The progress tables make one list. An overview beside them repeats it, often in other words."""
    if not (one.name and other.name):
        return False
    return one.table == other.table or (one.is_progress_row and other.is_progress_row)


def _says_more(later: PhaseMention, *, than: PhaseMention) -> bool:
    """Of two mentions in one form the first counts, unless only the later has a box, a status or a progress table."""
    if later.form == "item":
        return later.box is not None and than.box is None
    if later.form != "row":
        return False
    if later.is_progress_row != than.is_progress_row:
        return later.is_progress_row
    return later.status is not None and than.status is None


def _same_name(one: PhaseMention, other: PhaseMention) -> bool:
    """One may be the other cut short."""
    first = _letters(one.name)
    second = _letters(other.name)
    if not (first and second):
        return False
    return first.startswith(second) or second.startswith(first)


def _letters(name: str | None) -> str:
    return "".join(filter(str.isalnum, name or "")).casefold()


def _same_milestone(one: PhaseMention, other: PhaseMention) -> bool:
    if not (one.milestone and other.milestone):
        return False
    return version_key(one.milestone) == version_key(other.milestone)


def _milestones_differ(one: PhaseMention, other: PhaseMention) -> bool:
    return bool(one.milestone and other.milestone) and not _same_milestone(one, other)


def to_phase(merged: MergedPhase, outline: Outline) -> Phase:
    strongest = merged.strongest
    naming = _naming(merged)
    deciding = merged.deciding()
    status = deciding.status if deciding else None
    plans = _plans(merged)
    item = merged.mentions.get("item")
    heading = merged.mentions.get("heading")
    return Phase(
        number=strongest.number,
        name=naming.name if naming else None,
        status=_STATUSES.get(status, "pending"),
        deferred=status != "complete" and _is_deferred_anywhere(merged),
        has_ticked_box=item is not None and item.box in TICKS,
        milestone=_milestone(merged) or outline.version_of(strongest.number),
        plans_done=plans.done if plans else None,
        plans_total=plans.total if plans else None,
        source=Source(ROADMAP, strongest.line),
        name_source=Source(ROADMAP, naming.line) if naming else None,
        status_source=Source(ROADMAP, deciding.status_line or deciding.line) if deciding else None,
        has_ticked_plan=heading is not None and heading.has_ticked_plan,
        heading_line=heading.line if heading else None,
    )


def _is_deferred_anywhere(merged: MergedPhase) -> bool:
    """People mark the bullet or the heading, and forget the row."""
    mentions = (
        mention for mention in merged.mentions.values() if mention.form != "note" or mention is merged.strongest
    )
    return any(mention.status == "deferred" for mention in mentions)


def _naming(merged: MergedPhase) -> PhaseMention | None:
    heading = merged.mentions.get("heading")
    for mention in merged.mentions.values():
        if mention.form == "item" and heading and _adds_a_description(mention, heading):
            return heading
        if mention.name:
            return mention
    return None


def _adds_a_description(item: PhaseMention, heading: PhaseMention) -> bool:
    """In `Phase 1: Name - what it does`, only the heading shows where the name ends."""
    if not (item.name and heading.name and item.name.startswith(heading.name)):
        return False
    return item.name.startswith(_BEFORE_DESCRIPTION, len(heading.name))


def _plans(merged: MergedPhase) -> PlanCount | None:
    for mention in merged.mentions.values():
        if mention.plans:
            return mention.plans
    return None


def _milestone(merged: MergedPhase) -> str | None:
    for mention in merged.mentions.values():
        if mention.milestone:
            return mention.milestone
    return None
