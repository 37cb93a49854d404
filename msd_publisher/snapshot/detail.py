"""The detail of a plan that has been built. A publish never asks for it.

It is read through the same ledger, so whoever follows that ledger afterwards follows these files too.
"""

from msd_publisher.plan import findings
from msd_publisher.plan.detail.folder_detail import read_documents, read_plans
from msd_publisher.plan.detail.goals import Aim, read_aims
from msd_publisher.plan.detail.model import Detail, OtherFolder, PhaseDetail, PlanDetail, Requirement
from msd_publisher.plan.detail.phase_references import PhaseNumbers
from msd_publisher.plan.detail.requirements import REQUIREMENTS, read_requirements
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import Finding
from msd_publisher.plan.text.ids import phase_order
from msd_publisher.plan.text.lines import scan
from msd_publisher.snapshot.build import Built


def read_detail(built: Built) -> Detail:
    """Its findings are about what the files say. `built` tells afterwards of those that could not be read."""
    aims = read_aims(built.roadmap, built.plan.phases) if built.roadmap else []
    requirements, found = _requirements(built, aims)
    phases = []
    for index, aim in enumerate(aims):
        folder = built.facts.folders.get(index)
        plans, about_plans = read_plans(folder) if folder else ((), [])
        found += about_plans
        phases.append(
            PhaseDetail(
                goal=aim.goal,
                depends_on=aim.depends_on,
                folder=folder.path if folder else None,
                documents=read_documents(folder) if folder else (),
                plans=plans,
            )
        )
    others = []
    for folder in _other_folders(built):
        plans, about_plans = read_plans(folder)
        found += about_plans
        others.append(
            OtherFolder(number=folder.number, folder=folder.path, documents=read_documents(folder), plans=plans)
        )
    return Detail(phases=tuple(phases), other_folders=tuple(others), requirements=requirements, findings=tuple(found))


def plans_at_hand(built: Built) -> tuple[PlanDetail, ...]:
    """The plans of the phase at hand. No other phase's files are read for them."""
    if built.advice.at_hand not in built.facts.folders:
        return ()
    plans, _ = read_plans(built.facts.folders[built.advice.at_hand])
    return plans


def _other_folders(built: Built) -> list[PhaseFolder]:
    """Those whose id the roadmap lacks, and those that lost their phase to another folder with the same id."""
    facts = built.facts
    known = {folder.path for folder in (*facts.folders.values(), *facts.unlisted)}
    numbers = PhaseNumbers(built.plan.phases)
    paths = (f"phases/{name}" for name in built.files.names("phases") if name.isprintable())
    namesakes = [
        PhaseFolder(path=path, number=number, plans_due=0, files=built.files)
        for path in paths
        if path not in known and (number := numbers.of_folder(path))
    ]
    folders = [folder for folder in (*facts.unlisted, *namesakes) if folder.names]
    return sorted(folders, key=lambda folder: phase_order(folder.number))


def _requirements(built: Built, aims: list[Aim]) -> tuple[tuple[Requirement, ...] | None, list[Finding]]:
    text = built.files.text(REQUIREMENTS)
    if text is None:
        return None, []
    document = scan(text)
    found = [findings.conflict(REQUIREMENTS, document.conflict)] if document.conflict else []
    return read_requirements(document, built.plan.phases, aims), found
