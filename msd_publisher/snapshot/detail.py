"""The detail of a plan that has been built. A publish never asks for it.

It is read through the same ledger, so whoever follows that ledger afterwards follows these files too.
"""

from msd_publisher.plan import findings
from msd_publisher.plan.detail import Detail, PhaseDetail, PlanDetail, Requirement
from msd_publisher.plan.folder_detail import read_documents, read_plans
from msd_publisher.plan.goals import Aim, read_aims
from msd_publisher.plan.lines import scan
from msd_publisher.plan.model import Finding
from msd_publisher.plan.requirements import REQUIREMENTS, read_requirements
from msd_publisher.snapshot.build import Built


def read_detail(built: Built) -> Detail:
    """Its findings are about what the files say. `built` tells afterwards of those that could not be read."""
    aims = read_aims(built.roadmap, built.plan.phases) if built.roadmap else []
    requirements, found = _requirements(built, aims)
    phases = []
    for index, aim in enumerate(aims):
        folder = built.facts.folders.get(index)
        plans, about_plans = read_plans(folder, built.files) if folder else ((), [])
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
    return Detail(phases=tuple(phases), requirements=requirements, findings=tuple(found))


def plans_at_hand(built: Built) -> tuple[PlanDetail, ...]:
    """The plans of the phase at hand. No other phase's files are read for them."""
    if built.advice.at_hand not in built.facts.folders:
        return ()
    plans, _ = read_plans(built.facts.folders[built.advice.at_hand], built.files)
    return plans


def _requirements(built: Built, aims: list[Aim]) -> tuple[tuple[Requirement, ...] | None, list[Finding]]:
    text = built.files.text(REQUIREMENTS)
    if text is None:
        return None, []
    document = scan(text)
    found = [findings.conflict(REQUIREMENTS, document.conflict)] if document.conflict else []
    return read_requirements(document, built.plan.phases, aims), found
