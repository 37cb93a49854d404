"""What a publish came to."""

import os
from typing import Literal, NamedTuple

from msd_publisher.errors import Error, InUseError
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Built
from msd_publisher.workspace.ledger import Ledger

# `held` stays so until something changes; `busy` passes in a moment.
Result = Literal["written", "unchanged", "held", "busy", "failed"]


class Outcome(NamedTuple):
    """For one planning root."""

    path: str
    result: Result
    built: Built
    tracked: bool | None = None
    error: Error | None = None  # why it failed or is held
    backup: str | None = None

    @property
    def root(self) -> str:
        return os.path.dirname(self.path)

    def is_right(self) -> bool:
        return self.result in ("written", "unchanged")

    def is_worth_another_try(self) -> bool:
        return self.result == "busy" or isinstance(self.error, InUseError)

    def on_disk(self) -> "contract.Content":
        """What the file holds now, if it is right."""
        if self.result == "unchanged" and self.built.stored.content:
            return self.built.stored.content
        return self.built.content


class PublishReport(NamedTuple):
    outcomes: list[Outcome]
    ledger: Ledger  # all that the files depend on, and the files themselves
    warnings: list[Error]
    removed: list[str]  # snapshots of planning roots that have gone
    excluded: bool = False  # `info/exclude` has gained a line that no person was told of yet
    put_off: bool = False  # The plan or a branch is in flux, so this is not the last word.
    taken_back: tuple[str, ...] = ()  # snapshots that were made just as their plan went

    @classmethod
    def postponed(cls) -> "PublishReport":
        return cls(outcomes=[], ledger=Ledger(), warnings=[], removed=[], put_off=True)

    def is_busy(self) -> bool:
        return self.put_off or any(outcome.is_worth_another_try() for outcome in self.outcomes)

    def failures(self) -> list[Error]:
        """What a person should mend: a file that was not written, a document that was not read."""
        failed = [outcome.error for outcome in self.outcomes if outcome.error and outcome.result == "failed"]
        return failed + [failure for outcome in self.outcomes for failure in outcome.built.failures]
