"""All that a roadmap says about its phases, merged into one list.

The strongest form that the roadmap uses gives the list and its order: table rows, else a
checklist, else headings. A phase that only a weaker form has goes after the nearest lower id.
"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import get_args

from msd_publisher.plan import milestone
from msd_publisher.plan.ids import is_backlog, phase_key, phase_order, version_key
from msd_publisher.plan.lines import Document
from msd_publisher.plan.mentions import Form, Mention, from_bullet, from_headings, with_section
from msd_publisher.plan.model import ROADMAP, Field, Phase, Source, Status
from msd_publisher.plan.tables import from_tables

Group = dict[Form, Mention]  # one phase: its mention in each form, strongest first

# An id that comes back more often than this is compared only with its latest uses.
_REPEATS = 32


def group_mentions(roadmap: Document, outline: milestone.Outline, prefixed: bool) -> list[Group]:
    bullets = (from_bullet(line, prefixed) for line in roadmap.lines if line.kind in ("bullet", "field"))
    by_form: dict[Form, list[Mention]] = {form: [] for form in get_args(Form)}
    for source in (from_tables(roadmap.lines, prefixed), bullets, from_headings(roadmap.lines, prefixed)):
        for mention in source:
            if mention and not is_backlog(mention.number):
                if not mention.milestone and (version := outline.version_at(mention.line)):
                    mention = mention._replace(milestone=version)
                by_form[mention.form].append(mention)

    listed: list[Group] = []
    unlisted: list[Group] = []
    by_id: dict[str, list[Group]] = {}
    for form, mentions in by_form.items():
        leads = not listed
        for mention in mentions:
            same_id = by_id.setdefault(phase_key(mention.number), [])
            group = _closest(same_id[-_REPEATS:], mention) if same_id else None
            if group and not (leads and form in ("row", "item") and _is_another_phase(group[form], mention)):
                if form not in group or _outranks(mention, group[form]):
                    group[form] = mention
            elif (leads and (mention.name or form != "index")) or form in ("item", "heading"):
                same_id.append({form: mention})
                (listed if leads else unlisted).append(same_id[-1])
    for group in (*listed, *unlisted):
        first = lead(group)
        if "heading" in group and not (first.form == "row" and first.reading and first.plans[1] is not None):
            group["heading"] = with_section(group["heading"])
    listed.sort(key=lambda group: lead(group).line)
    return _interleave(listed, unlisted)


def lead(group: Group) -> Mention:
    return next(iter(group.values()))


def _bare(name: str | None) -> str:
    return "".join(filter(str.isalnum, name or "")).casefold()


def _same_name(one: Mention, other: Mention) -> bool:
    first, second = _bare(one.name), _bare(other.name)
    return bool(first and second) and (first.startswith(second) or second.startswith(first))


def _same_milestone(one: Mention, other: Mention) -> bool | None:
    if one.milestone and other.milestone:
        return version_key(one.milestone) == version_key(other.milestone)
    return None


def _closest(groups: list[Group], mention: Mention) -> Group:
    if len(groups) == 1:
        return groups[0]

    def likeness(group: Group) -> tuple[bool, bool, bool]:
        first = lead(group)
        return _same_name(first, mention), bool(_same_milestone(first, mention)), mention.form not in group

    return max(groups, key=likeness)


def _is_another_phase(earlier: Mention, later: Mention) -> bool:
    """A table or a checklist may use an id again in another milestone."""
    together = _same_milestone(earlier, later)
    if _same_name(earlier, later):
        return together is False and earlier.table == later.table != 0
    if together is not None:
        return not together
    if later.form == "item":
        return earlier.box is not None and later.box is not None and bool(earlier.milestone or later.milestone)
    return (
        earlier.rules == later.rules
        and bool(earlier.name and later.name)
        and (earlier.table == later.table or earlier.rules)
    )


def _outranks(later: Mention, earlier: Mention) -> bool:
    if later.form == "item":
        return later.box is not None and earlier.box is None
    if later.form == "row":
        return (later.rules, later.reading is not None) > (earlier.rules, earlier.reading is not None)
    return False


def _interleave(listed: list[Group], unlisted: list[Group]) -> list[Group]:
    if not unlisted:
        return listed
    ranked = sorted((phase_order(lead(group).number), index) for index, group in enumerate(listed))
    after: dict[int, list[Group]] = {}
    for group in sorted(unlisted, key=lambda group: phase_order(lead(group).number)):
        lower = bisect_right(ranked, (phase_order(lead(group).number), len(listed)))
        after.setdefault(ranked[lower - 1][1] if lower else -1, []).append(group)
    merged = after.get(-1, [])
    for index, group in enumerate(listed):
        merged += [group, *after.get(index, ())]
    return merged


def to_phases(groups: list[Group], outline: milestone.Outline) -> Iterator[Phase]:
    ranges = milestone.phase_ranges(outline.mentions)
    for group in groups:
        first, mentions = lead(group), group.values()
        named = _naming(group)
        said = _deciding(group)
        reading = said and said.reading
        status: Status = reading if reading in ("complete", "in_progress") else "pending"
        done, total = next((m.plans for m in mentions if m.plans[1] is not None), (None, None))
        yield Phase(
            number=first.number,
            name=named and named.name,
            status=status,
            deferred=reading == "deferred",
            milestone=next((m.milestone for m in mentions if m.milestone), None) or _in_range(first, ranges),
            plans_done=done,
            plans_total=total,
            source=Source(ROADMAP, first.line),
            name_source=named and Source(ROADMAP, named.line),
            status_source=Source(ROADMAP, said.reading_line or said.line) if said else None,
        )


def _naming(group: Group) -> Mention | None:
    named = next((mention for mention in group.values() if mention.name), None)
    heading = group.get("heading")
    # In `Phase 1: Name - what it does`, only the heading shows where the name ends.
    if named and named.form == "item" and heading and heading.name:
        rest = (named.name or "").removeprefix(heading.name)
        if rest != named.name and rest.startswith((" - ", " -- ", " — ", " – ")):
            return heading
    return named


def _deciding(group: Group) -> Mention | None:
    """The mention whose status counts. An empty box and an unknown word both say: not complete."""
    mentions = (mention for mention in group.values() if mention.form != "note" or len(group) == 1)
    return next((m for m in mentions if m.reading or m.unknown_word or m.box is not None), None)


def has_status(group: Group) -> bool:
    said = _deciding(group)
    return bool(said and (said.reading or said.unknown_word))


def _in_range(mention: Mention, ranges: list[tuple[int, int, str]]) -> str | None:
    if not ranges or not mention.number[0].isdigit():
        return None
    whole = phase_order(mention.number)[0][1]
    index = bisect_right(ranges, (whole + 1,)) - 1
    return ranges[index][2] if index >= 0 and whole <= ranges[index][1] else None


def current_index(phases: list[Phase], current: Field | None, version: str | None) -> int | None:
    """Which phase STATE.md means. Of a repeated id: the current milestone's, else an open one, else the last."""
    if not current:
        return None
    key, wanted = phase_key(current.value), version_key(version or "?")
    matches = [
        (version_key(phase.milestone or "") == wanted, phase.status != "complete", index)
        for index, phase in enumerate(phases)
        if phase_key(phase.number) == key
    ]
    return max(matches)[2] if matches else None
