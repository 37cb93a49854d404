"""`msd-state`: what needs the user, what to type, and how far the milestone is."""

import os
from collections.abc import Iterator

from msd_publisher.cli.views import layout, many_projects, phases, words
from msd_publisher.cli.views.layout import Styled, text
from msd_publisher.publisher import tracking
from msd_publisher.snapshot.digest import Json

_LABEL = len("Needs you") + layout.GAP
_BAR = 20
_MOST_CONCERNS = 3


def lines(overview: Json, room: int, now: float, *, unfold: bool) -> list[Styled]:
    if overview["workstreams"]:
        return many_projects.lines(overview["workstreams"], room, now)
    if not overview["step"]:
        return _labelled("Problem", _problem(overview["error"]), room, "bold red")
    return [
        *_labelled("Needs you", list(map(_need, overview["attention"])), room, "bold red"),
        *_labelled("Next", _step(overview["step"]), room, "bold"),
        [],
        *layout.wrap(_title(overview), room),
        *layout.wrap(_progress(overview), room),
        *phases.lines(overview, room, unfold=unfold),
        [],
        *_standing(overview, room, now, unfold=unfold),
    ]


def _labelled(label: str, paragraphs: list[Styled], room: int, style: str = "dim") -> list[Styled]:
    lead = layout.fill(text(label, style), _LABEL)
    made = []
    for paragraph in paragraphs:
        made += layout.hang(lead, paragraph, room)
        lead = layout.spaces(_LABEL)
    return made


def _problem(error: Json) -> list[Styled]:
    return [text(error["message"]), text(error["remedy"], "dim")]


def _need(item: Json) -> Styled:
    line = words.need(item)
    if item["file"]:
        place = ":".join(str(part) for part in (os.path.basename(item["file"]), item["line"]) if part)
        line += text(f" ({place})", "dim")
    return line


def _step(step: Json) -> list[Styled]:
    return [text(step["command"], "bold cyan"), text(step["why"])]


def _title(overview: Json) -> Styled:
    title = text(overview["milestone"] or "No milestone", "bold") + layout.spaces(layout.GAP)
    title += text(os.path.basename(overview["path"]), "dim") + words.root_name(overview)
    if overview["branch"]:
        title += text(f" on {overview['branch']}", "dim")
    return title


def _progress(overview: Json) -> Styled:
    done, total = overview["milestone_progress"]["done"], overview["milestone_progress"]["total"]
    if not total:
        return text("No phases in this milestone yet", "dim")
    return layout.bar(done, total, _BAR) + text(f" {done} of {words.count(total, 'phase')}")


def _standing(overview: Json, room: int, now: float, *, unfold: bool) -> Iterator[Styled]:
    sections = {
        "Concerns": _concerns(overview["concerns"], unfold=unfold),
        "Loops": [text("{slug} · {phase} · next: {next}".format_map(loop)) for loop in overview["loops"]],
        "Activity": _activity(overview["last_activity"], now),
        "Unclear": _unclear(overview["diagnostics"]),
        "File": _file(overview["file"]),
    }
    for label, paragraphs in sections.items():
        yield from _labelled(label, paragraphs, room)


def _concerns(concerns: list[Json], *, unfold: bool) -> list[Styled]:
    bullets = [text("· ", "dim") + text(concern["message"]) for concern in concerns]
    hidden = len(bullets) - _MOST_CONCERNS
    if unfold or hidden < 2:
        return bullets
    return [*bullets[:_MOST_CONCERNS], text(f"and {hidden} more; see msd-state --all", "dim")]


def _activity(moment: str | None, now: float) -> list[Styled]:
    if not moment:
        return []
    return [text(f"{words.age(moment, now)} ago")]


def _unclear(diagnostics: list[Json]) -> list[Styled]:
    codes = dict.fromkeys(found["code"] for found in diagnostics if found["code"] != "no-roadmap")
    if not codes:
        return []
    return [text(f"{', '.join(codes)}; see msd-publish --explain", "yellow")]


def _file(file: Json) -> list[Styled]:
    said = [text("state.json is fresh")]
    if not file["fresh"]:
        said = [text(f"state.json is stale: {file['stale_because']}; run msd-publish", "yellow")]
    if file["tracked"]:
        notice = tracking.hold_notice(file["path"])
        said.append(text(f"{notice} {notice.remedy}", "yellow"))
    return said
