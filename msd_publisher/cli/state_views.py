"""msd-state and msd-state next: the facts, which --json prints, and the same facts for a terminal."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from msd_publisher.advice import decide
from msd_publisher.advice.model import Verdict
from msd_publisher.cli import console, publishing
from msd_publisher.errors import NoProjectError
from msd_publisher.loops import Store, waiting
from msd_publisher.plan.ids import version_key
from msd_publisher.publisher import tracking
from msd_publisher.snapshot import build as snapshot
from msd_publisher.snapshot import contract
from msd_publisher.workspace import memory, project, roots

Facts = dict[str, Any]

_PROGRAM = "msd-state"
_MARKS = {"complete": ("✓", "green"), "in_progress": ("▸", "yellow"), "pending": ("○", ""), "deferred": ("–", "dim")}
_ASCII = str.maketrans("✓▸○–█░·—", "x>o-#.--")


def show(options: Namespace) -> int:
    try:
        found = project.find(options.place)
    except NoProjectError:
        if options.view != "next":
            raise
        verdict = decide.without_project("/gsd:").verdict
        facts = _next_facts(verdict)
    else:
        context = snapshot.Context(found)
        built = snapshot.build(context, roots.chosen(found, options.project, options.workstream))
        facts = _next_facts(built.verdict) if options.view == "next" else _facts(context, built)
        publishing.show_saved_failure(_PROGRAM, found)
        console.warn_of(_PROGRAM, built.failures + built.warnings + snapshot.shared_warnings(context))
    if options.as_json:
        console.say_json(facts)
    else:
        _print(_next_view(facts) if options.view == "next" else _overview(facts, fold=not options.all))
    return 0


def _next_facts(verdict: Verdict) -> Facts:
    recommended, *others = (action._asdict() for action in verdict.actions)
    return {"situation": verdict.situation, **recommended, "reason": verdict.reason, "alternatives": others}


def _facts(context: snapshot.Context, built: snapshot.Built) -> Facts:
    plan, where = built.plan, built.plan.position
    phases = [
        contract.phase_entry(phase)
        | {"plans_done": phase.plans_done, "plans_total": phase.plans_total, "current": index == plan.current}
        for index, phase in enumerate(plan.phases)
    ]
    if "phases" in built.kept:
        unknown = {"deferred": False, "milestone": None, "plans_done": None, "plans_total": None, "current": False}
        phases = [unknown | phase for phase in built.content["phases"]]
    position = {"phase": where.current_phase, "plan": where.current_plan, "status": where.status}
    position |= {"paused_at": where.paused_at, "last_activity": where.last_activity}
    store = Store(project=context.project.folder)
    return {
        "project": context.project.folder,
        "milestone": built.content["milestone"],
        "milestones": [{"version": known.version, "name": known.name} for known in plan.milestones],
        "progress": {
            "done": sum(phase["status"] == "complete" for phase in phases),
            "total": len(phases),
        },
        "phases": phases,
        "position": {key: field and field.value for key, field in position.items()},
        "blockers": [blocker.value for blocker in where.blockers],
        "loops": [
            waiting.summary(loop)
            for loop in store.listing().loops
            if loop.state["status"] == "active" and store.owns(loop)
        ],
        "next": _next_facts(built.verdict) | (built.content["next"] or {}),
        "diagnostics": [finding._asdict() for finding in built.findings],
        "file": {
            "path": built.stored.path,
            "fresh": not built.is_stale(),
            "stale_because": publishing.staleness(built) if built.is_stale() else None,
            "tracked": bool(tracking.is_tracked(context, built.stored.path)),
            "last_failure": memory.last_failure(context.project),
        },
    }


def _text(value: object, style: str = "") -> Text:
    """Text objects are never read as markup."""
    text = console.inert(str(value))
    return Text(text if "utf" in sys.stdout.encoding.lower() else text.translate(_ASCII), style, overflow="fold")


def _print(parts: Iterator[RenderableType]) -> None:
    # In a pipe nothing is wrapped, unless COLUMNS asks for it.
    width = None if sys.stdout.isatty() or os.environ.get("COLUMNS") else 10_000
    plain = bool(os.environ.get("NO_COLOR"))
    terminal = Console(width=width, highlight=False, emoji=False, color_system=None if plain else "auto")
    with terminal.capture() as captured:
        for part in parts:
            terminal.print(part)
    print("\n".join(line.rstrip() for line in captured.get().split("\n")), end="")


def _grid(*rows: tuple[Text, ...]) -> Table:
    grid = Table.grid(padding=(0, 2))
    for index in range(len(rows[0])):
        grid.add_column(no_wrap=max(row[index].cell_len for row in rows) <= 10, overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def _next_view(facts: Facts) -> Iterator[RenderableType]:
    yield _text(facts["reason"])
    yield ""
    # Not a grid: in a narrow terminal that would break a command in the middle.
    width = max(len(action["command"]) for action in (facts, *facts["alternatives"])) + 2
    yield _text("▸  ", "green") + _text(facts["command"].ljust(width), "bold") + _text(facts["label"])
    for other in facts["alternatives"]:
        yield _text("   " + other["command"].ljust(width)) + _text(other["label"], "dim")


def _overview(facts: Facts, *, fold: bool) -> Iterator[RenderableType]:
    done, total = facts["progress"]["done"], facts["progress"]["total"]
    yield _text(facts["milestone"] or "No milestone", "bold")
    if total:
        filled = 20 * done // total
        yield _text("█" * filled, "green") + _text("░" * (20 - filled), "dim") + _text(f" {done} of {total} phases")
        yield ""
        yield from _phases(facts, fold)
    else:
        yield _text("No phases")
    yield ""
    yield _grid(*((_text(label, "dim"), text) for label, text in _standing(facts)))


def _phases(facts: Facts, fold: bool) -> Iterator[RenderableType]:
    names = {version_key(known["version"]): known["name"] for known in facts["milestones"]}
    current = version_key((facts["milestone"] or "").partition(" — ")[0])
    order = {key: index for index, key in enumerate(dict.fromkeys(map(_milestone_key, facts["phases"])))}
    for key, members in groupby(sorted(facts["phases"], key=lambda p: order[_milestone_key(p)]), _milestone_key):
        phases = list(members)
        title = " ".join(filter(None, (phases[0]["milestone"], names.get(key)))) or "Other phases"
        finished = all(phase["status"] == "complete" or phase["deferred"] for phase in phases)
        if fold and finished and key != current and (key or len(order) > 1):
            yield _text("✓ ", "green") + _text(f"{title} · {len(phases)} phase{'s' * (len(phases) > 1)}", "dim")
            continue
        if len(order) > 1:
            yield _text(title, "bold")
        yield _grid(*map(_phase_row, phases))


def _milestone_key(phase: Facts) -> str:
    return version_key(phase["milestone"] or "")


def _phase_row(phase: Facts) -> tuple[Text, ...]:
    mark, colour = _MARKS["deferred" if phase["deferred"] else phase["status"]]
    done, total = phase["plans_done"], phase["plans_total"]
    plans = "" if not total else f"{total} plan{'s' * (total > 1)}" if done is None else f"{done}/{total} plans"
    style = "bold" if phase["current"] else ""
    number = _text(f"  {mark} ", colour) + _text(phase["number"], style)
    return number, _text((phase["name"] or "") + " (deferred)" * phase["deferred"], style), _text(plans, "dim")


def _standing(facts: Facts) -> Iterator[tuple[str, Text]]:
    where, file = facts["position"], facts["file"]
    parts = [f"{key} {where[key]}" for key in ("phase", "plan") if where[key]] + [where["status"]]
    if any(parts):
        yield "Position", _text(" · ".join(filter(None, parts)))
    if where["paused_at"]:
        yield "Paused", _text(where["paused_at"], "yellow")
    yield from (("Blocker", _text(blocker, "red")) for blocker in facts["blockers"])
    yield from (("Loop", _text("{slug} · {phase} · next: {next}".format_map(loop))) for loop in facts["loops"])
    yield "Next", _text(facts["next"]["command"], "bold") + _text(f"  {facts['next']['label']}")
    if unclear := [found["code"] for found in facts["diagnostics"] if found["code"] != "no-roadmap"]:
        yield "Unclear", _text(f"{', '.join(dict.fromkeys(unclear))}; see msd-publish --explain", "yellow")
    stale = f"state.json is stale: {file['stale_because']}; run msd-publish"
    yield "File", _text("state.json is fresh") if file["fresh"] else _text(stale, "yellow")
    if file["tracked"]:
        notice = tracking.hold_notice(file["path"])
        yield "", _text(f"{notice} {notice.remedy}", "yellow")
