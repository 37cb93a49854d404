"""Why GSD's `phase complete` would refuse a phase that we read as verified, and what makes it take the phase."""

from collections.abc import Callable

from msgspec import Struct

from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import Source


class Refusal(Struct, frozen=True):
    because: str  # follows `phase 4`
    command: str  # without its prefix and its phase; the one that GSD itself asks for
    source: Source
    is_misspelled: bool = False  # The report means a pass, but does not say `status: passed`.


def refusal_of(folder: PhaseFolder, pass_is_stale: Callable[[PhaseFolder], bool]) -> Refusal | None:
    """`pass_is_stale` may ask git, so it is called last."""
    file = folder.verifications[0]
    report = folder.report(file)
    source = Source(file.path, report.line)
    if report.says("human needed"):
        return Refusal("has a clean UAT, but its verification still asks for one", "verify-work", source)
    if report.status_as_gsd_reads_it() != "passed":
        because = "has a verification whose status GSD does not take for a pass"
        return Refusal(because, "execute-phase", source, is_misspelled=True)
    if pass_is_stale(folder):
        return Refusal("has changed since it was verified", "verify-work", source)
    return None
