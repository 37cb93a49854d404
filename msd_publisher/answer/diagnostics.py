"""What gathering finds amiss, as diagnostics. Contract 1.1 publishes them, so none holds a path of the machine."""

import os
from pathlib import Path

from msd_publisher.advice.spelling import is_workstream_name
from msd_publisher.errors import Error, FileError, TooLargeError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan.model import ROADMAP, Finding
from msd_publisher.system.text import UNREADABLE
from msd_publisher.workspace import roots
from msd_publisher.workspace.config import BadConfig
from msd_publisher.workspace.project import Project

_DEFAULTS_APPLY = "Its settings are not applied."
_MEND_CONFIG = "Correct the file. JSON allows no comments, and no comma after the last item."


def bad_config(bad: BadConfig, root: Path) -> Finding:
    return Finding(
        code="bad-config",
        file=_from_root(bad.path, root),
        line=bad.line,
        message=f"GSD's settings cannot be read: {bad.problem}",
        assumed=_DEFAULTS_APPLY,
        fix=_MEND_CONFIG,
    )


def bad_config_warning(bad: BadConfig) -> Error:
    place = f"{bad.path}:{bad.line}" if bad.line else bad.path
    return Error(f"{place}: {bad.problem}. {_DEFAULTS_APPLY}", _MEND_CONFIG)


def line_of_stray_byte(text: str) -> int | None:
    """Of the first character that could not be decoded, if there is one."""
    index = text.find(UNREADABLE)
    return None if index < 0 else len(text[: index + 1].encode().splitlines())


def stray_byte(file: str, line: int) -> Finding:
    return Finding(
        code="not-utf-8",
        file=file,
        line=line,
        message="a character here is not valid UTF-8",
        assumed="Each such character is lost, and all else is read as usual.",
        fix="Save the file as UTF-8, and type the character again.",
    )


def as_warning(finding: Finding, root: Path) -> Error:
    path = os.path.normpath(root / finding.file)
    place = f"{path}:{finding.line}" if finding.line else path
    return Error(f"{place}: {finding.message}. {finding.assumed}", finding.fix)


def unreadable(file: str, error: FileError, root: Path, *, assumed: str) -> Finding:
    """`file` is a path from the root, with `/`."""
    return Finding(
        code="too-large" if isinstance(error, TooLargeError) else "unreadable",
        file=file,
        line=None,
        message=str(error).replace(os.path.normpath(root / file), file).rstrip("."),
        assumed=assumed,
        fix=error.remedy,
    )


def unreadable_report(file: str, error: FileError, root: Path) -> Finding:
    return unreadable(file, error, root, assumed="It says nothing about the next step.")


def plan_beside_workstreams(project: Project, root: Path, ledger: Ledger) -> list[Finding]:
    """Only the shared pointer counts as a choice here: the file must not depend on who publishes it."""
    names = [stream.name for stream in roots.workstreams(root, ledger)]
    if not names or not ledger.exists(root / ROADMAP):
        return []
    if any(roots.name_in(pointer, ledger) in names for pointer in roots.shared_pointers(project, root)):
        return []
    shown = ", ".join(name for name in names[:5] if name.isprintable())
    finding = Finding(
        code="plan-beside-workstreams",
        file=ROADMAP,
        line=None,
        message=f"this plan stands beside workstreams ({shown}), and none of them is chosen",
        assumed="This plan is the one that you work on.",
        fix="If it is left over, archive it. Else choose a workstream with --workstream NAME.",
    )
    return [finding]


def _from_root(path: Path, root: Path) -> str:
    """A workstream's `config.json` may be two folders up."""
    return Path(os.path.relpath(path, root)).as_posix()


def bad_workstream_name(name: str | None) -> list[Finding]:
    if name is None or is_workstream_name(name):
        return []
    finding = Finding(
        code="bad-workstream-name",
        file=ROADMAP,
        line=None,
        message="GSD refuses this workstream's name",
        assumed="No command can be given for it.",
        fix="Rename its folder. Start with a letter or a digit, and use only those, hyphens, underscores and dots.",
    )
    return [finding]
