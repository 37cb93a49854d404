"""msd-publish --explain: what is unclear in a plan, and where each published value comes from."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msd_publisher.advice.model import Step
from msd_publisher.answer.build import Answer, build
from msd_publisher.cli import console
from msd_publisher.cli.publish.command import chosen_root
from msd_publisher.plan.model import Source
from msd_publisher.workspace import memory
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import Project

Json = dict[str, Any]

_KEPT = "  (kept from the last snapshot)"
_LABEL = 11


def run(project: Project, options: Namespace) -> int:
    root = chosen_root(project, options)
    explanation = _explanation(Context(project, options.contract), root)
    if options.json:
        console.say_json(explanation)
    else:
        for line in _lines(explanation, console.shown(root)):
            console.say(line)
    return 0


def _explanation(context: Context, root: Path) -> Json:
    answer = build(context, root)
    step, failure = answer.advice.step, memory.last_failure(context.project)
    warnings = answer.warnings() + context.warnings()
    return {
        "path": str(answer.sources.stored.path),
        "fresh": not answer.is_stale(),
        "stale_because": answer.sources.stored.stale_because(answer.content),
        "last_failure": failure and vars(failure),
        "kept": list(answer.kept),
        "milestone": _milestone(answer),
        "phases": _phases(answer),
        "step": _step(step) if step else None,
        "next": answer.next,
        "diagnostics": [vars(finding) for finding in answer.findings],
        "warnings": [{"message": str(warning), "remedy": warning.remedy} for warning in warnings],
    }


def _step(step: Step) -> Json:
    sources = [_place(source) for source in step.evidence]
    return {"action": step.action, "phase": step.phase, "command": step.command, "why": step.why, "sources": sources}


def _place(source: Source | None) -> Json | None:
    if source is None:
        return None
    return {"file": source.file, "line": source.line}


def _milestone(answer: Answer) -> Json:
    explained = {"value": answer.content["milestone"], "source": None, "name_source": None}
    if answer.sources.facts.plan.milestone and "milestone" not in answer.kept:
        explained["source"] = _place(answer.sources.facts.plan.milestone.source)
        explained["name_source"] = _place(answer.sources.facts.plan.milestone.name_source)
    return explained


def _phases(answer: Answer) -> list[Json]:
    published: list[Json] = answer.content["phases"]
    if "phases" in answer.kept:
        return published
    return [
        entry
        | {
            "source": _place(phase.source),
            "name_source": _place(phase.name_source),
            "status_source": _place(phase.status_source),
        }
        for entry, phase in zip(published, answer.phases, strict=True)
    ]


def _lines(explanation: Json, root: str) -> Iterator[str]:
    yield from _about_the_file(explanation)
    yield ""
    yield from _about_the_plan(explanation)
    yield from _about_the_step(explanation)
    yield ""
    yield from _what_is_unclear(explanation, root)


def _about_the_file(explanation: Json) -> Iterator[str]:
    path = console.shown(explanation["path"])
    if explanation["fresh"]:
        yield f"{path} is fresh."
    else:
        yield f"{path} is stale: {explanation['stale_because']}."
    if failure := explanation["last_failure"]:
        yield f"The publish at {failure['at']} failed: {failure['message']}"
        yield f"  {failure['remedy']}"


def _about_the_plan(explanation: Json) -> Iterator[str]:
    milestone = explanation["milestone"]
    yield _row("milestone", (milestone["value"] or "none") + _origins(explanation, "milestone", milestone))
    for phase in explanation["phases"]:
        said = f"{phase['name'] or '(no name)'}: {phase['status']}"
        yield _row(f"phase {phase['number']}", said + _origins(explanation, "phases", phase))


def _about_the_step(explanation: Json) -> Iterator[str]:
    """`next` is the step, unless it is GSD's own or was kept."""
    step, recommended = explanation["step"], explanation["next"]
    if step is None:
        yield _row("step", "none")
        return
    yield _row("step", f"{step['command']}: {step['why']}")
    for source in step["sources"]:
        yield _row("", f"from {_at(source)}")
    if recommended and "next" in explanation["kept"]:
        yield _row("next", recommended.command + _KEPT)
    elif recommended and recommended.command != step["command"]:
        yield _row("next", f"{recommended.command}: GSD's smart-entry says so")


def _what_is_unclear(explanation: Json, root: str) -> Iterator[str]:
    for found in explanation["diagnostics"]:
        yield f"{Path(root, _at(found))}: {found['code']}: {found['message']}"
        yield f"  assumed: {found['assumed']}"
        yield f"  fix: {found['fix']}"
    for warning in explanation["warnings"]:
        yield f"warning: {warning['message']} {warning['remedy']}"
    if not explanation["diagnostics"] and not explanation["warnings"]:
        yield "Nothing is unclear."


def _row(label: str, text: str) -> str:
    return f"{label} ".ljust(_LABEL) + text


def _at(source: Json) -> str:
    return ":".join(str(part) for part in (source["file"], source["line"]) if part)


def _origins(explanation: Json, key: str, value: Json) -> str:
    """Where a value comes from; and where its name and its status do, if that is elsewhere."""
    if key in explanation["kept"]:
        return _KEPT
    if not value["source"]:
        return ""
    origins = [_at(value["source"])]
    for part in ("name", "status"):
        source = value.get(f"{part}_source")
        if source and source != value["source"]:
            origins.append(f"{part} {_at(source)}")
    if key == "phases" and not value["status_source"]:
        origins.append("no status given")
    return f"  ({', '.join(origins)})"
