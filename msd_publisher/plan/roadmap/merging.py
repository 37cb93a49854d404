"""Which mentions speak of the same phase, and what then holds for it: the strongest that says a thing decides."""

from msd_publisher.plan.model import ROADMAP, Phase, Source, Status
from msd_publisher.plan.roadmap.outline import Outline
from msd_publisher.plan.roadmap.phase_mentions import Form, PhaseMention, PlanCount
from msd_publisher.plan.text.ids import phase_key, version_key
from msd_publisher.plan.text.lines import TICKS
from msd_publisher.plan.text.statuses import Condition

# An id that comes back more often than this is compared only with its latest uses.
_MOST_REPEATS = 32

_STATUSES: dict[Condition | None, Status] = {"complete": "complete", "in_progress": "in_progress"}
_BEFORE_DESCRIPTION = (" - ", " -- ", " — ", " – ")


class MergedPhase:
    """One phase, with its best mention in each form."""

    def __init__(self, first: PhaseMention) -> None:
        self.form = first.form  # the strongest
        self.mentions: dict[Form, PhaseMention] = {first.form: first}  # strongest first

    @property
    def lead(self) -> PhaseMention:
        return self.mentions[self.form]

    def add(self, mention: PhaseMention) -> None:
        earlier = self.mentions.get(mention.form)
        if earlier is None or _outranks(mention, earlier) or self._is_namesake(earlier, beside=mention):
            self.mentions[mention.form] = mention

    def _is_namesake(self, earlier: PhaseMention, *, beside: PhaseMention) -> bool:
        """Where numbers start again, another phase has this one's id, but not its name."""
        return _same_name(self.lead, beside) and not _same_name(self.lead, earlier)

    def deciding(self) -> PhaseMention | None:
        """The mention whose status counts. An empty box and an unknown word both say: not complete."""
        for mention in self.mentions.values():
            if mention.form == "note" and self.form != "note":
                continue
            if mention.condition or mention.unknown_word or mention.box is not None:
                return mention
        return None

    def has_status(self) -> bool:
        deciding = self.deciding()
        return deciding is not None and bool(deciding.condition or deciding.unknown_word)


class Merger:
    """The phases so far. Mentions come form by form, strongest first."""

    def __init__(self) -> None:
        self.phases: list[MergedPhase] = []
        self._by_id: dict[str, list[MergedPhase]] = {}

    def take(self, mention: PhaseMention) -> None:
        if phase := self._meant_by(mention):
            phase.add(mention)
        elif self._introduces_a_phase(mention):
            self._start(mention)

    def _meant_by(self, mention: PhaseMention) -> MergedPhase | None:
        same_id = self._by_id.get(phase_key(mention.number))
        if not same_id:
            return None
        phase = _likeliest(same_id, mention)
        if self._is_in_leading_form(mention) and _reuses_id(phase.lead, mention):
            return None
        return phase

    def _introduces_a_phase(self, mention: PhaseMention) -> bool:
        """The weak forms only give names, unless nothing else lists phases."""
        if mention.form == "index":
            return self._is_in_leading_form(mention) and bool(mention.name)
        if mention.form == "note":
            return self._is_in_leading_form(mention)
        return True

    def _is_in_leading_form(self, mention: PhaseMention) -> bool:
        return not self.phases or self.phases[0].form == mention.form

    def _start(self, mention: PhaseMention) -> None:
        phase = MergedPhase(mention)
        self.phases.append(phase)
        self._by_id.setdefault(phase_key(mention.number), []).append(phase)


def _likeliest(same_id: list[MergedPhase], mention: PhaseMention) -> MergedPhase:
    if len(same_id) == 1:
        return same_id[0]

    def likeness(phase: MergedPhase) -> tuple[bool, bool, bool]:
        lacks_this_form = mention.form not in phase.mentions
        return _same_name(phase.lead, mention), _same_milestone(phase.lead, mention), lacks_this_form

    return max(same_id[-_MOST_REPEATS:], key=likeness)


def _reuses_id(earlier: PhaseMention, later: PhaseMention) -> bool:
    """A roadmap may use an id again, for another phase in another milestone."""
    if later.form in ("index", "note"):
        return False
    if _same_name(earlier, later):
        return _milestones_differ(earlier, later) and later.table is not None and earlier.table is later.table
    if earlier.milestone and later.milestone:
        return _milestones_differ(earlier, later)
    if later.form == "heading":
        return False
    if later.form == "item":
        return _are_boxes_across_a_milestones_edge(earlier, later)
    return _are_named_rows_of_one_list(earlier, later)


def _are_boxes_across_a_milestones_edge(one: PhaseMention, other: PhaseMention) -> bool:
    return one.box is not None and other.box is not None and bool(one.milestone or other.milestone)


def _are_named_rows_of_one_list(one: PhaseMention, other: PhaseMention) -> bool:
    """The progress tables make one list. An overview beside them repeats it, often in other words."""
    if not (one.name and other.name):
        return False
    return one.table is other.table or (one.is_progress_row and other.is_progress_row)


def _outranks(later: PhaseMention, earlier: PhaseMention) -> bool:
    """Of two mentions in one form, the first counts, unless the later one says more."""
    if later.form == "item":
        return later.box is not None and earlier.box is None
    if later.form != "row":
        return False
    if later.is_progress_row != earlier.is_progress_row:
        return later.is_progress_row
    return later.condition is not None and earlier.condition is None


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
    lead = merged.lead
    naming = _naming(merged)
    deciding = merged.deciding()
    condition = deciding.condition if deciding else None
    plans = _plans(merged)
    item = merged.mentions.get("item")
    heading = merged.mentions.get("heading")
    return Phase(
        number=lead.number,
        name=naming.name if naming else None,
        status=_STATUSES.get(condition, "pending"),
        deferred=condition != "complete" and _is_deferred_anywhere(merged),
        has_ticked_box=item is not None and item.box in TICKS,
        milestone=_milestone(merged) or outline.version_of(lead.number),
        plans_done=plans.done if plans else None,
        plans_total=plans.total if plans else None,
        source=Source(ROADMAP, lead.line),
        name_source=Source(ROADMAP, naming.line) if naming else None,
        status_source=Source(ROADMAP, deciding.condition_line or deciding.line) if deciding else None,
        heading_line=heading.line if heading else None,
    )


def _is_deferred_anywhere(merged: MergedPhase) -> bool:
    """People mark the bullet or the heading, and forget the row."""
    mentions = (mention for mention in merged.mentions.values() if mention.form != "note" or mention is merged.lead)
    return any(mention.condition == "deferred" for mention in mentions)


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
