"""Choosing one of a project's planning roots, as the host does. Status lines import this, so it loads nothing slow."""

from __future__ import annotations

import os

from msd_publisher.errors import FileError, NoRootError
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project, folders_in, has_documents

POINTER = "active-workstream"


class SeveralRootsError(NoRootError):
    """Only workstreams have a plan, there are several, and none is chosen."""

    def __init__(self, base: str, roots: list[str]) -> None:
        names = ", ".join(map(os.path.basename, roots))
        super().__init__(
            f"{base} has several workstreams, and none is chosen: {names}.",
            "Choose one with --workstream NAME, or with GSD's workstreams command.",
        )
        self.roots = roots


def chosen(
    project: Project, sub_project: str | None = None, workstream: str | None = None, ledger: Ledger | None = None
) -> str:
    """The arguments decide, then the variables, then a pointer; else the main root, or the only workstream."""
    ledger = ledger or Ledger()
    base = project.planning
    if sub_project := sub_project or _variable("PROJECT", ledger):
        base = _named(base, sub_project, "sub-project", ledger)
    if workstream := workstream or _variable("WORKSTREAM", ledger):
        return _named(os.path.join(base, "workstreams"), workstream, "workstream", ledger)

    streams = workstreams(base, ledger)
    if not streams:
        return base
    if named := pointed(project, base, ledger):
        return named
    if has_documents(base, ledger):
        return base
    if len(streams) > 1:
        raise SeveralRootsError(base, streams)
    return streams[0]


def pointed(project: Project, base: str, ledger: Ledger) -> str | None:
    """The workstream of `base` that this terminal's pointer names, else the one that the shared pointer does."""
    from msd_publisher.workspace import sessions

    streams = _by_name(os.path.join(base, "workstreams"), ledger)
    if not streams:
        return None
    for pointer in (sessions.pointer(project.planning, ledger), *shared_pointers(project, base)):
        # As in the host, a dangling pointer is no pointer.
        if pointer and (stream := streams.get(name_in(pointer, ledger))):
            return stream
    return None


def shared_pointers(project: Project, base: str) -> list[str]:
    return [os.path.join(folder, POINTER) for folder in dict.fromkeys((base, project.planning))]


def name_in(pointer: str, ledger: Ledger) -> str:
    from msd_publisher.system.text import decode

    try:
        data = ledger.read(pointer, 4096)
        return decode(data, pointer).strip() if data else ""
    except FileError:
        return ""


def workstreams(base: str, ledger: Ledger) -> list[str]:
    """Those of `base` that have a plan."""
    folders = folders_in(os.path.join(base, "workstreams"), ledger)
    return [folder for folder in folders if has_documents(folder, ledger)]


def _variable(name: str, ledger: Ledger) -> str:
    return ledger.variable(f"MSD_{name}").strip() or ledger.variable(f"GSD_{name}").strip()


def _named(parent: str, name: str, kind: str, ledger: Ledger) -> str:
    known = _by_name(parent, ledger)
    if name in known:
        return known[name]
    remedy = "Leave out the flag, or unset the variable that names it."
    if choices := [other for other, folder in known.items() if has_documents(folder, ledger)]:
        remedy = f"Choose one of: {', '.join(choices)}."
    raise NoRootError(f'there is no {kind} "{name}" in {parent}.', remedy)


def _by_name(parent: str, ledger: Ledger) -> dict[str, str]:
    return {os.path.basename(folder): folder for folder in folders_in(parent, ledger)}
