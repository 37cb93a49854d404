"""msd-publish --explain: what is unclear in a plan, and where each published value comes from."""

import os
from typing import Any

from msd_publisher.advice.model import Evidence
from msd_publisher.cli import console
from msd_publisher.cli.publishing import staleness
from msd_publisher.plan.model import Source
from msd_publisher.snapshot import build as snapshot
from msd_publisher.workspace import memory
from msd_publisher.workspace.project import Project

_KEPT = "kept from the last snapshot"


def explain(project: Project, root: str, version: str | None, *, as_json: bool) -> int:
    facts = _facts(snapshot.Context(project, version), root)
    if as_json:
        console.say_json(facts)
    else:
        for line in _lines(facts, console.shown(root)):
            console.say(line)
    return 0


def _facts(context: snapshot.Context, root: str) -> dict[str, Any]:
    built = snapshot.build(context, root)
    plan, content = built.plan, built.content

    def place(source: Source | Evidence | None) -> dict[str, object] | None:
        return source._asdict() if source else None

    milestone = None if "milestone" in built.kept else plan.milestone
    phases = [
        entry
        | {"source": place(p.source), "name_source": place(p.name_source), "status_source": place(p.status_source)}
        for entry, p in zip(content["phases"], plan.phases, strict=False)
    ]
    return {
        "path": built.stored.path,
        "fresh": not built.is_stale(),
        "stale_because": staleness(built) if built.is_stale() else None,
        "last_failure": memory.last_failure(context.project),
        "kept": built.kept,
        "milestone": {
            "value": content["milestone"],
            "source": place(milestone and milestone.source),
            "name_source": place(milestone and milestone.name_source),
        },
        "phases": content["phases"] if "phases" in built.kept else phases,
        "next": (content["next"] or {})
        | {
            "situation": built.verdict.situation,
            "because": built.verdict.because,
            "source": place(built.verdict.source),
        },
        "diagnostics": [finding._asdict() for finding in built.findings],
        "warnings": [
            {"message": str(warning), "remedy": warning.remedy}
            for warning in built.warnings + snapshot.shared_warnings(context)
        ],
    }


def _lines(facts: dict[str, Any], root: str) -> list[str]:
    def at(source: dict[str, Any]) -> str:
        return "{file}:{line}".format_map(source).removesuffix(":None")

    def origins(key: str, value: dict[str, Any]) -> str:
        if key in facts["kept"]:
            return f"  ({_KEPT})"
        labels = {"source": "", "name_source": "name ", "status_source": "status "}
        found = [
            label + at(source)
            for name, label in labels.items()
            if (source := value.get(name)) and (not label or source != value["source"])
        ]
        found += ["no status given"] if key == "phases" and not value["status_source"] else []
        return f"  ({', '.join(found)})" if found else ""

    state = "fresh" if facts["fresh"] else f"stale: {facts['stale_because']}"
    lines = [f"{console.shown(facts['path'])} is {state}."]
    if failure := facts["last_failure"]:
        lines += [f"The background publish at {failure['at']} failed: {failure['message']}", f"  {failure['remedy']}"]
    milestone, step = facts["milestone"], facts["next"]
    lines += ["", f"milestone  {milestone['value'] or 'none'}{origins('milestone', milestone)}"]
    lines += [
        f"phase {phase['number']:<4} {phase['name'] or '(no name)'}: {phase['status']}{origins('phases', phase)}"
        for phase in facts["phases"]
    ]
    lines += [f"next       {step.get('command')}: {step['situation']}, as {step['because']}{origins('next', step)}", ""]
    for found in facts["diagnostics"]:
        lines += [
            f"{os.path.join(root, at(found))}: {found['code']}: {found['message']}",
            f"  assumed: {found['assumed']}",
            f"  fix: {found['fix']}",
        ]
    lines += [f"warning: {warning['message']} {warning['remedy']}" for warning in facts["warnings"]]
    return lines if facts["diagnostics"] or facts["warnings"] else [*lines, "Nothing is unclear."]
