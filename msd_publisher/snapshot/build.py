"""A planning root to its snapshot. Nothing here writes.

`milestone`, `phases` and `next` fail apart. For a document that cannot be read or is in conflict,
the last good copy stands in; without one, the values of the snapshot on disk; without that, what
can still be read.
"""

import gc
import os
import time
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, Generic, NamedTuple, TypeVar

from msd_publisher.advice import classifier
from msd_publisher.advice.classifier import Tree, Verdict
from msd_publisher.errors import Error, FileError, TooLargeError
from msd_publisher.plan import Roadmap, findings, read_plan, read_roadmap
from msd_publisher.plan.lines import Document, scan
from msd_publisher.plan.model import ROADMAP, STATE, Finding, Plan
from msd_publisher.plan.patterns import pattern
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.stored import Stored, plan_files
from msd_publisher.system import files
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.system.text import decode
from msd_publisher.workspace import git, host, settings
from msd_publisher.workspace.memory import Memory
from msd_publisher.workspace.project import SNAPSHOT, Project
from msd_publisher.workspace.spellings import PREFIXES

_OWN_FILE = pattern(r"(?:^|/)\.planning/(?:\.cache/|(?:.*/)?state\.json(?:\.\w+\.tmp)?$)")
_Read = TypeVar("_Read", Roadmap, Document)
_KEPT = "The last good values stand, if there are any."


class Context:
    """What one look at a project shares between its planning roots."""

    def __init__(self, project: Project, contract: str | None = None) -> None:
        self.project = project
        # Taken before the settings are read, so that a change in between shows.
        self.stamps = {path: files.stamp(path) for path in (settings.project_file(project), settings.user_file())}
        self.settings = settings.load(project, contract=contract)
        self.memory = Memory(project)
        self.git = git.Questions(project)


class Built(NamedTuple):
    content: "contract.Content"
    plan: Plan
    verdict: Verdict
    findings: list[Finding]
    stored: Stored
    inputs: dict[str, files.Stamp | None]  # each file and folder that was read, as it was before
    good: dict[str, bytes | None]  # the documents that read well; None for one that is not there
    kept: list[str]  # the keys whose values are those of the snapshot on disk
    failures: list[Error]  # documents that could not be read
    warnings: list[Error]
    volatile: bool  # Git or the host had a say, so the answer may change though no input does.

    def is_stale(self) -> bool:
        return not contract.same(self.stored.content, self.content)

    def inputs_changed(self) -> bool:
        return any(files.stamp(path) != stamp for path, stamp in self.inputs.items())


class _Reading(NamedTuple, Generic[_Read]):
    document: _Read | None
    data: bytes | None = None
    finding: Finding | None = None
    failure: FileError | None = None
    lost: bool = False  # It is bad, and there is no good copy.


def build(context: Context, root: str) -> Built:
    now = time.time()
    inputs = {path: files.stamp(path) for path in plan_files(context.project, root)} | context.stamps
    stored = Stored(root)
    prefixed = host.uses_prefixed_ids(context.project, root)
    roadmap = _read(os.path.join(root, ROADMAP), context.memory, partial(_roadmap_in, prefixed_ids=prefixed))
    state = _read(os.path.join(root, STATE), context.memory, _document_in)
    plan = read_plan(roadmap.document, state.document, prefixed_ids=prefixed)
    readings: dict[str, _Reading[Any]] = {ROADMAP: roadmap, STATE: state}
    found = [reading.finding for reading in readings.values() if reading.finding]
    found += [finding for finding in plan.findings if not readings[finding.file].finding]

    prefix = _prefix(context, stored, plan)
    failed_report = _failed_report(root, plan, prefixed, inputs)
    verdict, volatile, warnings = _verdict(context, root, plan, prefix, failed_report, now)
    milestone = plan.milestone and " — ".join(filter(None, (plan.milestone.version, plan.milestone.name)))
    values: contract.Content = {
        "milestone": milestone,
        "phases": [contract.phase_entry(phase) for phase in plan.phases],
        "next": verdict.actions[0]._asdict() | {"reason": verdict.reason},
    }
    kept = []
    if stored.content:
        kept = ["milestone", "next"] if readings[STATE].lost else []
        if readings[ROADMAP].lost:
            kept = ["phases", *(kept or ["milestone"])]
            kept += ["next"] if verdict.situation in ("complete", "needs-first-phase") and "next" not in kept else []
        values |= {key: stored.content[key] for key in kept}
    elif roadmap.lost and state.lost:
        values["next"] = None
    content = contract.content(
        context.settings.contract, values["milestone"], values["phases"], values["next"], found, time.time()
    )
    good = {os.path.join(root, name): reading.data for name, reading in readings.items() if not reading.finding}
    failures: list[Error] = [reading.failure for reading in readings.values() if reading.failure]
    warnings += [
        Error(f"{os.path.join(root, finding.file)}:{finding.line}: {finding.message}. {_KEPT}", finding.fix)
        for finding in found
        if finding.code == "conflict-markers"
    ]
    return Built(content, plan, verdict, found, stored, inputs, good, kept, failures, warnings, volatile)


def _document_in(data: bytes, name: str = STATE) -> Document:
    return scan(decode(data, name))


# Most looks of a watcher, or of a publisher that serves an agent, find the same roadmap as the last.
@lru_cache(2)
def _roadmap_in(data: bytes, prefixed_ids: bool) -> Roadmap:
    # Reading makes no cycles, and the collector's passes over a large roadmap's lines grow faster than it does.
    pause = len(data) > 100_000 and gc.isenabled()
    if pause:
        gc.disable()
    try:
        return read_roadmap(_document_in(data, ROADMAP), prefixed_ids=prefixed_ids)
    finally:
        if pause:
            gc.enable()


def _read(path: str, memory: Memory, parse: Callable[[bytes], _Read]) -> _Reading[_Read]:
    name, failure = os.path.basename(path), None
    try:
        data = files.read(path)
        document = None if data is None else parse(data)
        if document is None or document.conflict is None:
            return _Reading(document, data)
        finding = findings.conflict(name, document.conflict)
    except FileError as error:
        code = "too-large" if isinstance(error, TooLargeError) else "unreadable"
        # Contract 1.1 publishes the message, and a snapshot holds no path of the machine.
        finding = Finding(code, name, None, str(error).replace(path, name).rstrip("."), _KEPT, error.remedy)
        document, failure = parse(b""), error
    copy = memory.last_good(path)
    return _Reading(document if copy is None else parse(copy), None, finding, failure, copy is None)


def _prefix(context: Context, stored: Stored, plan: Plan) -> str:
    remembered = context.memory.facts.get(context.memory.key("prefix", stored.path))
    planning = context.project.planning
    return (
        context.settings.command_prefix
        or contract.prefix_in(stored.content)
        or (remembered if remembered in PREFIXES else None)
        or (stored.path != os.path.join(planning, SNAPSHOT) and contract.prefix_in(Stored(planning).content))
        or ("/msd:" if plan.position.is_msd else "/gsd:")
    )


def _failed_report(root: str, plan: Plan, prefixed: bool, inputs: dict[str, files.Stamp | None]) -> str | None:
    phases = os.path.join(root, "phases")
    inputs[phases] = files.stamp(phases)
    name = classifier.phase_folder(plan, files.names_in(phases), prefixed)
    if name is None:
        return None
    folder = os.path.join(phases, name)
    inputs[folder] = files.stamp(folder)
    for report in filter(classifier.is_report, files.names_in(folder)):
        path = os.path.join(folder, report)
        inputs[path] = files.stamp(path)
        try:
            if classifier.report_failed(decode(files.read(path) or b"", path)):
                return f"phases/{name}/{report}"
        except FileError:
            continue  # A report that cannot be read reports nothing.
    return None


def _verdict(
    context: Context, root: str, plan: Plan, prefix: str, failed_report: str | None, now: float
) -> tuple[Verdict, bool, list[Error]]:
    """The verdict, whether it is volatile, and what went wrong on the way."""
    warnings = []
    if context.settings.classifier == "host":
        try:
            verdict = host.verdict(context.settings.host, context.git, root)
        except NoAnswerError as error:
            warnings.append(Error(f"{error} The built-in classifier chose the next step.", error.remedy))
        else:
            return _respelled(verdict, context.settings.command_prefix), True, []
    asked = False

    def tree() -> Tree:
        nonlocal asked
        asked = context.git.repository is not None
        status = context.git.status()
        if status is None:
            return Tree()
        return Tree(any(not _OWN_FILE.search(path) for path in status.changed | status.untracked), status.ahead)

    verdict = classifier.classify(plan, now=now, prefix=prefix, failed_report=failed_report, tree=tree)
    return verdict, asked or bool(warnings), warnings


def _respelled(verdict: Verdict, prefix: str | None) -> Verdict:
    actions = (
        action._replace(command=prefix + action.command[len(prefix) :])
        if prefix and action.command.startswith(PREFIXES)
        else action
        for action in verdict.actions
    )
    return verdict._replace(actions=tuple(actions))


def shared_warnings(context: Context) -> list[Error]:
    """What went wrong for the whole project, once its roots are built."""
    warnings = [
        Error(
            f'"{key}" in {settings.project_file(context.project)} is ignored: a repository may not choose what we run.',
            f"Set it in {settings.user_file()}, or as MSD_{key.upper()}.",
        )
        for key in context.settings.ignored
    ]
    if problem := context.git.problem:
        warnings.append(Error(f"{problem} Git's signals count as unknown.", problem.remedy))
    return warnings
