"""What waits for a person: the advice's items, and the loops that have stopped for one."""

from dataclasses import dataclass
from typing import get_args

from msd_publisher.advice.model import AttentionKind, Item
from msd_publisher.advice.model import Step as AdvisedStep
from msd_publisher.loops import waiting
from msd_publisher.overview.model import Attention, Step
from msd_publisher.snapshot.build import Built
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project

_KINDS = get_args(AttentionKind)  # most pressing first


@dataclass(frozen=True, kw_only=True)
class Headline:
    """The part of an overview that the watcher tells of, too."""

    step: Step
    attention: tuple[Attention, ...]


def headline(project: Project, built: Built, ledger: Ledger) -> Headline:
    """What it reads beyond the plan goes through the ledger."""
    items = [*map(_attention, built.advice.attention), *_waiting_loops(project, ledger)]
    return Headline(
        step=step_of(built.advice.step),
        attention=tuple(sorted(items, key=lambda item: _KINDS.index(item.kind))),
    )


def step_of(step: AdvisedStep) -> Step:
    return Step(action=step.action, phase=step.phase, command=step.command, why=step.why)


def _attention(item: Item) -> Attention:
    return Attention(kind=item.kind, phase=item.phase, message=item.message, file=item.file, line=item.line)


def _waiting_loops(project: Project, ledger: Ledger) -> list[Attention]:
    return [
        Attention(kind="loop", phase=None, message=wait.message, file=str(wait.file), line=None)
        for wait in waiting.in_project(project.folder, ledger)
    ]
