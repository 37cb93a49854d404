"""Choosing one of a project's planning roots, as the host does."""

from contextlib import suppress
from pathlib import Path

from msd_publisher.errors import FileError, NoRootError
from msd_publisher.freshness import pointer
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system.files import AnyPath
from msd_publisher.system.text import decode
from msd_publisher.workspace.project import WORKSTREAMS, Project, folders_in, has_documents

_POINTER = "active-workstream"


class SeveralRootsError(NoRootError):
    """Only workstreams have a plan, there are several, and none is chosen."""

    def __init__(self, base: Path, roots: list[Path]) -> None:
        names = ", ".join(root.name for root in roots)
        super().__init__(
            f"{base} has several workstreams, and none is chosen: {names}.",
            "Choose one with --workstream NAME, or with GSD's workstreams command.",
        )
        self.base = base
        self.roots = roots


def chosen(
    project: Project, sub_project: str | None = None, workstream: str | None = None, ledger: Ledger | None = None
) -> Path:
    """The arguments decide, then the variables, then this terminal's pointer; else it is the usual one."""
    ledger = ledger or Ledger()
    base = project.planning
    if sub_project := sub_project or pointer.named_by_variable("PROJECT", ledger):
        base = _named(base, sub_project, "sub-project", ledger)
    if workstream := workstream or pointer.named_by_variable("WORKSTREAM", ledger):
        return _named(base / WORKSTREAMS, workstream, "workstream", ledger)
    if workstreams(base, ledger) and (named := _pointed_by_this_session(project, base, ledger)):
        return named
    return usual(project, base, ledger)


def usual(project: Project, base: Path, ledger: Ledger) -> Path:
    """What is meant in any terminal: the shared pointer's workstream, else `base`, or its only workstream."""
    streams = workstreams(base, ledger)
    if not streams:
        return base
    if named := _pointed_for_all(project, base, ledger):
        return named
    if has_documents(base, ledger):
        return base
    if len(streams) > 1:
        raise SeveralRootsError(base, streams)
    return streams[0]


def meant_without_a_choice(project: Project, ledger: Ledger) -> set[Path]:
    """The usual root. Where no single one is meant, any may be."""
    with suppress(SeveralRootsError):
        meant = usual(project, project.planning, ledger)
        if has_documents(meant, ledger):
            return {meant}
    return set(project.possible_roots(ledger))


def pointed(project: Project, base: Path, ledger: Ledger) -> Path | None:
    """The workstream of `base` that this terminal's pointer names, else the one that the shared pointer does."""
    if not folders_in(base / WORKSTREAMS, ledger):
        return None
    return _pointed_by_this_session(project, base, ledger) or _pointed_for_all(project, base, ledger)


def _pointed_by_this_session(project: Project, base: Path, ledger: Ledger) -> Path | None:
    file = pointer.of_this_session(project.planning, ledger)
    return _workstream_in(file, base, ledger) if file else None


def _pointed_for_all(project: Project, base: Path, ledger: Ledger) -> Path | None:
    named = (_workstream_in(file, base, ledger) for file in shared_pointers(project, base))
    return next(filter(None, named), None)


def _workstream_in(file: AnyPath, base: Path, ledger: Ledger) -> Path | None:
    """As in the host, a dangling pointer is no pointer."""
    return _by_name(base / WORKSTREAMS, ledger).get(name_in(file, ledger))


def shared_pointers(project: Project, base: Path) -> list[Path]:
    return [folder / _POINTER for folder in dict.fromkeys((base, project.planning))]


def name_in(file: AnyPath, ledger: Ledger) -> str:
    try:
        data = ledger.read(file, pointer.LARGEST)
        return decode(data).strip() if data else ""
    except FileError:
        return ""


def workstreams(base: Path, ledger: Ledger) -> list[Path]:
    """Those of `base` that have a plan."""
    return [folder for folder in folders_in(base / WORKSTREAMS, ledger) if has_documents(folder, ledger)]


def _named(parent: Path, name: str, kind: str, ledger: Ledger) -> Path:
    known = _by_name(parent, ledger)
    if name in known:
        return known[name]
    remedy = "Leave out the flag, or unset the variable that names it."
    if choices := [other for other, folder in known.items() if has_documents(folder, ledger)]:
        remedy = f"Choose one of: {', '.join(choices)}."
    raise NoRootError(f'there is no {kind} "{name}" in {parent}.', remedy)


def _by_name(parent: Path, ledger: Ledger) -> dict[str, Path]:
    return {folder.name: folder for folder in folders_in(parent, ledger)}
