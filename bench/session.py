"""What a section works with: a folder of its own, the host, and the table that it fills."""

import os
from dataclasses import dataclass
from pathlib import Path

from bench.plans import pad, write_phase_folders, write_plan
from bench.support import commit, git

TABLE_HEAD = "| what | measured | beside | ratio | target |\n|---|---|---|---|---|"


def _amount(value, unit="ms"):
    decimals = 0 if value >= 100 else 1
    return f"{value:,.{decimals}f} {unit}"


def _print_row(*cells, met, target):
    if not met:
        target = f"**missed:** {target}"
    print("|", " | ".join([*cells, target]), "|", flush=True)


@dataclass(frozen=True)
class Bench:
    folder: Path
    host: list[str]
    quick: bool

    @property
    def host_answer(self):
        return [*self.host, "smart-entry", "--json"]

    @property
    def host_detail(self):
        return [*self.host, "planning", "inspect"]

    def size(self, full, quick=1):
        """A number of rounds, files or seconds, which is small in a run that only tries the sections."""
        return quick if self.quick else full

    def project(self, name, phases=20, *, repository=True):
        """Make a project, and go there."""
        project = self.folder / name
        write_plan(project / ".planning", phases)
        if repository:
            git(project, "init", "-q")
            commit(project)
        os.chdir(project)
        return project

    def project_with_plans(self, name, plans_in_a_phase):
        """The same, with a folder of plans for each of its 20 phases."""
        project = self.project(name)
        write_phase_folders(project / ".planning", 20, plans_in_a_phase)
        commit(project)
        return project

    def large_project(self, name):
        """As large as the largest real plans."""
        project = self.project(name, 60)
        write_phase_folders(project / ".planning", 60, plans_in_a_phase=5)
        for document in project.glob(".planning/phases/*/*-??-*.md"):
            pad(document, 15_000)
        commit(project)
        return project

    def ratio(self, what, ours, rival, theirs, *, at_most=None, faster=None, unit="ms"):
        """A row that sets our figure against a rival's."""
        cells = what, _amount(ours, unit), f"{rival}, {_amount(theirs, unit)}"
        if faster:
            verdict = f"{theirs / ours:.2f}× faster" if ours <= theirs else f"{ours / theirs:.2f}× slower"
            _print_row(*cells, verdict, met=theirs / ours >= faster, target=f"≥ {faster}× faster")
        else:
            _print_row(*cells, f"{ours / theirs:.2f}×", met=ours / theirs <= at_most, target=f"≤ {at_most}×")

    def cost(self, what, ours, rival, theirs):
        """A row for what we add to something. It has no target."""
        _print_row(what, _amount(ours), f"{rival}, {_amount(theirs)}", f"{ours - theirs:+.1f} ms", met=True, target="")

    def figure(self, what, text, *, met, target):
        """A row that has no rival."""
        _print_row(what, text, "", "", met=met, target=target)
