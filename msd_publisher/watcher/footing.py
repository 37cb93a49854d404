"""What a project's last publish rests on, and so when the next one is due."""

import math
import time

from msd_publisher.publisher.report import PublishReport
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.stored import Stored
from msd_publisher.watcher.packed import Packed
from msd_publisher.workspace.ledger import Ledger


class Footing:
    """With no `expires_at`, the files are right for as long as the ledger holds."""

    __slots__ = ("_fields", "_made_at", "expires_at")

    def __init__(self, ledger: Ledger, *, expires_at: float = math.inf) -> None:
        self._fields = Packed(ledger.to_fields())
        self.expires_at = expires_at  # on the loop's clock
        self._made_at = time.time()

    def ledger(self) -> Ledger:
        return Ledger.from_fields(self._fields.unpack())

    def has_changed(self) -> bool:
        fields = self._fields.unpack()
        ledger = Ledger.from_fields(fields)
        if ledger.has_changed():
            return True
        renewed = ledger.to_fields()  # It has learned which files need not be read again.
        if renewed != fields:
            self._fields = Packed(renewed)
        return False

    def has_expired(self, now: float) -> bool:
        """After the clock is set back, `updated_at` lies in the future."""
        clock_was_set_back = time.time() < self._made_at
        return now >= self.expires_at or clock_was_set_back

    def rests_on_stamps_alone(self) -> bool:
        return self.expires_at == math.inf


def rests_on_more_than_files(report: PublishReport) -> bool:
    """Git or the host had a say, or might have had one if it had answered."""
    has_had_a_say = (outcome.built.volatile or outcome.result == "held" for outcome in report.outcomes)
    return any(has_had_a_say) or bool(report.warnings)


def was_overwritten(report: PublishReport) -> bool:
    """The host writes without our lock. If it did so an instant after us, the ledger has its file, not ours."""
    right = (outcome for outcome in report.outcomes if outcome.is_right())
    return not all(contract.same(Stored(outcome.root).content, outcome.on_disk()) for outcome in right)
