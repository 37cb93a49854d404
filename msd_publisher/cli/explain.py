"""msd-publish --explain: what is unclear in a plan, and where each published value comes from."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from msd_publisher.advice.model import Step
from msd_publisher.cli import console
from msd_publisher.plan.model import Source
from msd_publisher.snapshot import build as snapshot
from msd_publisher.snapshot.context import Context, shared_warnings
from msd_publisher.workspace import memory
from msd_publisher.workspace.project import Project

Json = dict[str, Any]

_KEPT = "  (kept from the last snapshot)"
_LABEL = 11


def explain(project: Project, root: Path, version: str | None, *, as_json: bool) -> int:
    explanation = _explanation(Context(project, version), root)
    if as_json:
        console.say_json(explanation)
    else:
        for line in _lines(explanation, console.shown(root)):
            console.say(line)
    return 0


def _explanation(context: Context, root: Path) -> Json:
    built = snapshot.build(context, root)
    step, verdict = built.advice.step, built.verdict
    reasoning = {"situation": verdict.situation, "because": verdict.because, "source": _place(verdict.source)}
    warnings = built.warnings + shared_warnings(context)
    return {
        "path": str(built.stored.path),
        "fresh": not built.is_stale(),
        "stale_because": built.stored.stale_because(built.content),
        "last_failure": memory.last_failure(context.project),
        "kept": built.kept,
        "milestone": _milestone(built),
        "phases": _phases(built),
        "step": _step(step),
        "next": (built.content["next"] or {}) | reasoning,
        "diagnostics": [asdict(finding) for finding in built.findings],
        "warnings": [{"message": str(warning), "remedy": warning.remedy} for warning in warnings],
    }


def _step(step: Step) -> Json:
    sources = [_place(source) for source in step.evidence]
    return {"action": step.action, "phase": step.phase, "command": step.command, "why": step.why, "sources": sources}


def _place(source: Source | None) -> Json | None:
    if source is None:
        return None
    return {"file": source.file, "line": source.line}


def _milestone(built: snapshot.Built) -> Json:
    explained = {"value": built.content["milestone"], "source": None, "name_source": None}
    if built.plan.milestone and "milestone" not in built.kept:
        explained["source"] = _place(built.plan.milestone.source)
        explained["name_source"] = _place(built.plan.milestone.name_source)
    return explained


def _phases(built: snapshot.Built) -> list[Json]:
    published: list[Json] = built.content["phases"]
    if "phases" in built.kept:
        return published
    return [
        entry
        | {
            "source": _place(phase.source),
            "name_source": _place(phase.name_source),
            "status_source": _place(phase.status_source),
        }
        for entry, phase in zip(published, built.plan.phases, strict=True)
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
    step, recommended = explanation["step"], explanation["next"]
    yield _row("step", f"{step['command']}: {step['why']}")
    for source in step["sources"]:
        yield _row("", f"from {_at(source)}")
    said = f"{recommended.get('command')}: {recommended['situation']}, as {recommended['because']}"
    yield _row("next", said + _origins(explanation, "next", recommended))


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
