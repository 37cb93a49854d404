"""What a board shows of a plan, beyond its phases. Paths start from the planning root, with `/`.

What a file does not say is None.
"""

from dataclasses import dataclass
from typing import Literal

DocumentKind = Literal[
    "context", "research", "plan", "summary", "verification", "uat", "validation", "ui-spec", "ai-spec", "spec",
    "review", "security", "discussion-log", "patterns", "user-setup", "deferred-items", "handoff", "other",
]  # fmt: skip


@dataclass(frozen=True)
class PhaseDocument:
    """A markdown file in a phase's folder."""

    kind: DocumentKind
    file: str


@dataclass(frozen=True)
class PlanDetail:
    """One plan of a phase."""

    id: str  # `03-02`, or `03-02-mail` where the file's name has a slug
    file: str
    objective: str | None  # its first paragraph
    wave: int | None
    depends_on: tuple[str, ...] | None  # other plans
    autonomous: bool  # False where it will stop for a person
    superseded: bool
    done: bool  # It has a summary, which does not say that the work halted.
    finished_at: str | None  # ISO 8601: a date, or a time in UTC with `Z`
    duration_seconds: int | None


@dataclass(frozen=True)
class OtherFolder:
    """A phase's folder that belongs to no phase of the roadmap, as after a milestone was folded away."""

    number: str
    folder: str
    documents: tuple[PhaseDocument, ...]
    plans: tuple[PlanDetail, ...]


@dataclass(frozen=True)
class Requirement:
    """One requirement of REQUIREMENTS.md."""

    id: str
    text: str | None
    complete: bool | None
    phases: tuple[str, ...]  # the numbers of those that cover it, as the roadmap spells them
