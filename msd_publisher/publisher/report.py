"""What a publish came to."""

from pathlib import Path
from typing import Literal

from msgspec import Struct, field

from msd_publisher.answer import contract
from msd_publisher.answer.build import Answer
from msd_publisher.errors import Error, InUseError
from msd_publisher.freshness.ledger import Ledger

# `held` (tracked) and `stashed` stay so until something changes; `busy` passes in a moment.
Result = Literal["written", "unchanged", "held", "stashed", "busy", "failed"]


class Outcome(Struct, frozen=True, kw_only=True):
    """For one planning root."""

    path: Path
    result: Result
    answer: Answer
    tracked: bool | None = None
    error: Error | None = None  # why it failed or is held
    backup: str | None = None

    @property
    def root(self) -> Path:
        return self.path.parent

    def is_right(self) -> bool:
        return self.result in ("written", "unchanged")

    def is_worth_another_try(self) -> bool:
        return self.result == "busy" or isinstance(self.error, InUseError)

    def on_disk(self) -> contract.Content:
        """What the file holds now, or else what it should hold."""
        if self.result == "unchanged" and self.answer.sources.stored.content:
            return self.answer.sources.stored.content
        return self.answer.content


class PublishReport(Struct, frozen=True, kw_only=True):
    outcomes: list[Outcome] = field(default_factory=list)
    ledger: Ledger = field(default_factory=Ledger)  # all that the files depend on, and the files themselves
    warnings: list[Error] = field(default_factory=list)
    is_unsure: bool = False  # Git or a write gave trouble, which may pass though no file changes.
    removed: list[Path] = field(default_factory=list)  # snapshots of planning roots that have gone
    excluded: bool = False  # `info/exclude` has gained a line that no person was told of yet
    put_off: bool = False  # The plan or a branch is in flux, so this is not the last word.

    def is_busy(self) -> bool:
        return self.put_off or any(outcome.is_worth_another_try() for outcome in self.outcomes)

    def failures(self) -> list[Error]:
        """What a person should mend: a file that was not written, a document that was not read."""
        failed = [
            outcome.error for outcome in self.outcomes if outcome.error and outcome.result in ("failed", "stashed")
        ]
        return failed + [failure for outcome in self.outcomes for failure in outcome.answer.failures()]
