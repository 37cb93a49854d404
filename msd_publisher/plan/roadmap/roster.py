"""Every phase of a roadmap, once, in order.

The strongest form that the roadmap uses gives the list and its order: table rows, else a
checklist, else headings. A phase that only a weaker form has goes after the nearest lower id.
Its status is that of the strongest form that gives one.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.plan.roadmap.bullets import from_bullets
from msd_publisher.plan.roadmap.headings import from_headings, with_section
from msd_publisher.plan.roadmap.merging import MergedPhase, Merger
from msd_publisher.plan.roadmap.outline import Outline
from msd_publisher.plan.roadmap.phase_mentions import Form, PhaseMention
from msd_publisher.plan.roadmap.rows import RangeRow, RangeRows, UnreadRow, from_tables
from msd_publisher.plan.text.ids import is_backlog, is_zero, phase_order
from msd_publisher.plan.text.lines import Line


class Roster(Struct, frozen=True):
    phases: list[MergedPhase]
    zero_phases: list[MergedPhase]  # 0 and 0.x: backlog by convention, though some projects start there
    unread_rows: list[UnreadRow]


def find_phases(lines: list[Line], outline: Outline, prefixed: bool) -> Roster:
    tables = from_tables(lines, prefixed)
    found = chain(tables.mentions, from_bullets(lines, prefixed), from_headings(lines, prefixed))
    mentions = [_with_milestone(mention, outline) for mention in _strongest_first(found)]
    ranges = RangeRows(tables.range_rows)
    return Roster(
        phases=_merged([mention for mention in mentions if not is_backlog(mention.number)], ranges),
        zero_phases=_merged([mention for mention in mentions if is_zero(mention.number)], ranges),
        unread_rows=tables.unread_rows,
    )


def _merged(mentions: list[PhaseMention], ranges: RangeRows) -> list[MergedPhase]:
    merger = Merger()
    for mention in mentions:
        merger.take(mention)
    for phase in merger.phases:
        if "heading" in phase.mentions:
            phase.mentions["heading"] = with_section(phase.mentions["heading"])
        if range_row := ranges.covering(phase.lead):
            _inherit(phase, range_row)
    return _in_order(merger.phases)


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
            phase.lead,
            condition=range_row.condition,
            condition_line=range_row.line,
            milestone=phase.lead.milestone or range_row.milestone,
        )


def _in_order(phases: list[MergedPhase]) -> list[MergedPhase]:
    listed = [phase for phase in phases if phase.form == phases[0].form]
    unlisted = phases[len(listed) :]
    listed.sort(key=lambda phase: phase.lead.line)
    if not unlisted:
        return listed
    followers = _followers(listed, unlisted)
    ordered = followers[None]
    for phase in listed:
        ordered += [phase, *followers[phase]]
    return ordered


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
    return phase_order(phase.lead.number)
