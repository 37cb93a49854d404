"""The public functions and their types. `msd_publisher` loads them on first use."""

import copy
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from msd_publisher.answer import agents, reader
from msd_publisher.answer import build as snapshot
from msd_publisher.answer import contract as wire
from msd_publisher.answer.model import Overview
from msd_publisher.answer.observer import Extent, Observer
from msd_publisher.workspace import project as projects
from msd_publisher.workspace import roots
from msd_publisher.workspace.context import Context


@dataclass(frozen=True, kw_only=True)
class Phase:
    number: str
    name: str | None
    status: Literal["complete", "in_progress", "pending"]
    deferred: bool | None = None  # None under contract 1.0, which does not say
    milestone: str | None = None


@dataclass(frozen=True, kw_only=True)
class Next:
    command: str
    label: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    code: str
    message: str
    file: str | None
    line: int | None


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    contract: str
    flavor: str
    milestone: str | None
    phases: tuple[Phase, ...]
    next: Next | None
    updated_at: str
    diagnostics: tuple[Diagnostic, ...]  # empty under contract 1.0
    _content: dict[str, Any] = field(repr=False, compare=False)

    def to_json(self) -> bytes:
        """The snapshot as `state.json` holds it, with any keys that a later contract has added."""
        return wire.encode(self._content)

    def to_dict(self) -> dict[str, Any]:
        return copy.deepcopy(self._content)


@dataclass(frozen=True, kw_only=True)
class Publication:
    path: Path
    written: bool  # False when the file was already right
    snapshot: Snapshot


@dataclass(frozen=True, kw_only=True)
class Reading:
    snapshot: Snapshot
    source: Literal["file", "markdown"]
    reason: str  # fresh, missing, outdated, damaged, foreign or unreadable
    path: Path


def build(
    dir: str | os.PathLike[str] = ".",
    *,
    contract: str | None = None,
    project: str | None = None,
    workstream: str | None = None,
) -> Snapshot:
    """What would be published now for the project that holds `dir`. Writes nothing."""
    found = projects.find(dir)
    return _typed(snapshot.build(Context(found, contract), roots.chosen(found, project, workstream)).content)


def publish(
    dir: str | os.PathLike[str] = ".", *, contract: str | None = None, force: bool = False
) -> tuple[Publication, ...]:
    """Refresh the file of every planning root, `.planning/` first, as `msd-publish --once` does.

    A failure is raised only after all that could be written has been.
    """
    from msd_publisher.publisher import attempts  # A program that only reads does not load it.
    from msd_publisher.publisher.decide import Request

    request = Request(force=force, contract=contract)
    report = attempts.in_foreground(projects.find(dir), request, "publish()")
    if failures := report.failures():
        raise failures[0]
    return tuple(
        Publication(path=Path(outcome.path), written=outcome.result == "written", snapshot=_typed(outcome.on_disk()))
        for outcome in report.outcomes
    )


def read(dir: str | os.PathLike[str] = ".", *, project: str | None = None, workstream: str | None = None) -> Reading:
    """The snapshot from the file if that is fresh, else from the markdown. Writes nothing."""
    found = projects.find(dir)
    root = roots.chosen(found, project, workstream)
    content, reason = reader.read(found, root)
    source: Literal["file", "markdown"] = "file" if reason == reader.FRESH else "markdown"
    return Reading(snapshot=_typed(content), source=source, reason=reason, path=Path(root, projects.SNAPSHOT))


def inspect(
    dir: str | os.PathLike[str] = ".",
    *,
    project: str | None = None,
    workstream: str | None = None,
    detail: bool = False,
) -> Overview:
    """What `msd-state --json` prints: the step, what waits for a person, and the phases. Writes nothing.

    With `detail`, it also reads each phase's goal, documents and plans, and the requirements.
    """
    extent = Extent.DETAIL if detail else Extent.USUAL
    return agents.with_its_sessions(Observer(projects.find(dir), extent=extent).chosen_root(project, workstream))


def _typed(content: dict[str, Any]) -> Snapshot:
    step = content["next"]
    phases = (
        Phase(
            number=p["number"],
            name=p["name"],
            status=p["status"],
            deferred=p.get("deferred"),
            milestone=p.get("milestone"),
        )
        for p in content["phases"]
    )
    diagnostics = (
        Diagnostic(code=found["code"], message=found["message"], file=found["file"], line=found.get("line"))
        for found in content.get("diagnostics", ())
    )
    return Snapshot(
        contract=content["contract"],
        flavor=content["flavor"],
        milestone=content["milestone"],
        phases=tuple(phases),
        next=step and Next(command=step["command"], label=step["label"], reason=step["reason"]),
        updated_at=content["updated_at"],
        diagnostics=tuple(diagnostics),
        _content=content,
    )
