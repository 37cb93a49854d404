"""The detail of an overview. A publish never asks for it.

It is read through the same ledger, so whoever follows that ledger afterwards follows these files too.
"""

from dataclasses import replace

from msd_publisher.answer.build import Answer
from msd_publisher.answer.model import Overview, PhaseDetail
from msd_publisher.plan import findings
from msd_publisher.plan.detail.folder_detail import read_documents, read_plans
from msd_publisher.plan.detail.goals import PhaseGoal, read_goals
from msd_publisher.plan.detail.model import OtherFolder, PlanDetail, Requirement
from msd_publisher.plan.detail.phase_references import PhaseNumbers
from msd_publisher.plan.detail.requirements import REQUIREMENTS, read_requirements
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import ROADMAP, Finding
from msd_publisher.plan.text.ids import phase_order
from msd_publisher.plan.text.lines import scan


def with_detail(overview: Overview, answer: Answer) -> Overview:
    goals, about_goals = _goals(answer)
    requirements, about_requirements = _requirements(answer, goals)
    found = about_goals + about_requirements

    def plans_in(folder: PhaseFolder) -> tuple[PlanDetail, ...]:
        plans, about_plans = read_plans(folder)
        found.extend(about_plans)
        return plans

    def detailed(phase: PhaseDetail, goal: PhaseGoal, folder: PhaseFolder | None) -> PhaseDetail:
        return replace(
            phase,
            goal=goal.text,
            depends_on=goal.depends_on,
            folder=folder.path if folder else None,
            documents=read_documents(folder) if folder else (),
            plans=plans_in(folder) if folder else (),
        )

    phases = overview.phases
    if "phases" not in answer.kept:
        folders = map(answer.sources.facts.folders.get, range(len(goals)))
        phases = tuple(map(detailed, phases, goals, folders))
    others = tuple(
        OtherFolder(number=folder.number, folder=folder.path, documents=read_documents(folder), plans=plans_in(folder))
        for folder in _other_folders(answer)
    )
    diagnostics = tuple(dict.fromkeys((*answer.all_findings(), *found)))
    return replace(overview, phases=phases, other_folders=others, requirements=requirements, diagnostics=diagnostics)


def with_plans_at_hand(overview: Overview, answer: Answer) -> Overview:
    """No other phase's files are read for them."""
    folder = answer.sources.facts.folders.get(-1 if answer.advice.at_hand is None else answer.advice.at_hand)
    plans, _ = read_plans(folder) if folder else ((), [])
    phases = (replace(phase, plans=plans) if phase.at_hand else phase for phase in overview.phases)
    return replace(overview, phases=tuple(phases))


def _other_folders(answer: Answer) -> list[PhaseFolder]:
    """Those whose id the roadmap lacks, and those that lost their phase to another folder with the same id."""
    facts = answer.sources.facts
    known = {folder.path for folder in (*facts.folders.values(), *facts.unlisted)}
    numbers = PhaseNumbers(answer.phases, answer.sources.facts.id_style)
    paths = (f"phases/{name}" for name in answer.sources.files.names("phases") if name.isprintable())
    namesakes = [
        PhaseFolder(path=path, number=number, plans_due=0, files=answer.sources.files)
        for path in paths
        if path not in known and (number := numbers.of_folder(path))
    ]
    folders = [folder for folder in (*facts.unlisted, *namesakes) if folder.names]
    return sorted(folders, key=lambda folder: phase_order(folder.number))


def _goals(answer: Answer) -> tuple[list[PhaseGoal], list[Finding]]:
    roadmap = answer.sources.roadmap.facts
    if roadmap is None:
        return [], []
    numbers = PhaseNumbers(answer.phases, answer.sources.facts.id_style)
    return read_goals(roadmap.document, answer.phases, numbers), numbers.wide_ranges.findings(ROADMAP)


def _requirements(answer: Answer, goals: list[PhaseGoal]) -> tuple[tuple[Requirement, ...] | None, list[Finding]]:
    text = answer.sources.files.text(REQUIREMENTS)
    if text is None:
        return None, []
    document = scan(text)
    found = [findings.conflict(REQUIREMENTS, document.conflict)] if document.conflict else []
    numbers = PhaseNumbers(answer.phases, answer.sources.facts.id_style)
    return read_requirements(document, answer.phases, goals, numbers), found + numbers.wide_ranges.findings(
        REQUIREMENTS
    )
