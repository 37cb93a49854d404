"""Small plans with phase folders, laid on disk and read as a publish reads them."""

from msd_publisher.answer import build as snapshot
from msd_publisher.workspace import roots
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import Project
from tests.support import write


def says(status, more=""):
    return f"---\nstatus: {status}\n{more}---\n\n# Report\n"


def uat(status, *results, gaps="", front=""):
    tests = (f"### {at}. Bell {at} rings\nexpected: a sound\nresult: {it}\n\n" for at, it in enumerate(results, 1))
    return f"---\nstatus: {status}\n{front}---\n\n## Tests\n\n{''.join(tests)}## Gaps\n\n{gaps}\n"


def inside(number, files):
    """Files for a phase's folder, by their names without the phase's id and `.md`."""
    return {f"phases/{number:0>2}-step/{number:0>2}-{name}.md": text for name, text in files.items()}


GAP_PLAN = "---\ngap_closure: true\n---\n"
DONE = {"01-PLAN.md": "", "01-SUMMARY.md": ""}
# The files of a folder at each stage, without the phase's id in front.
AT_STAGE = {
    "not_started": {"NOTES.md": ""},
    "discussed": {"CONTEXT.md": ""},
    "planned": {"01-PLAN.md": ""},
    "executing": DONE | {"02-PLAN.md": ""},
    "executed": DONE,
    "gaps_found": DONE | {"VERIFICATION.md": says("gaps_found")},
    "human_check": DONE | {"VERIFICATION.md": says("human_needed")},
    "verified": DONE | {"VERIFICATION.md": says("passed")},
}
_ROWS = {"x": "Complete", "~": "In Progress", "-": "Deferred"}


def folder(number, stage):
    return {f"phases/{number:0>2}-step/{number:0>2}-{name}": text for name, text in AT_STAGE[stage].items()}


def plan(phases, *, status="unknown", current=None, front="", body=""):
    """The files for `phases`, such as `x:verified ~:executing :`: each one's row, and its folder's stage."""
    files, rows = {}, ""
    for number, phase in enumerate(phases.split(), 1):
        row, _, stage = phase.partition(":")
        rows += f"| {number}. Step {number} | {_ROWS.get(row, 'Not started')} |\n"
        if stage:
            files |= folder(number, stage)
    if current is not None:
        front += f"current_phase: {current}\n"
    return files | {
        "ROADMAP.md": f"# Roadmap\n\n## 🚧 v1.0 Crossing\n\n## Progress\n\n| Phase | Status |\n|---|---|\n{rows}",
        "STATE.md": f"---\nmilestone: v1.0\nstatus: {status}\n{front}---\n\n# State\n\n{body}",
    }


def lay(project, files):
    for name, text in files.items():
        write(project / ".planning" / name, text)
    return project


def built_in(place):
    project = Project(place)
    return snapshot.build(Context(project), roots.chosen(project))


def command_of(built):
    """The step's command without its prefix."""
    return built.advice.step.command[len("/gsd:") :]


def kinds_of(built):
    return [(item.kind, item.phase) for item in built.advice.attention]


def open_kinds_of(built):
    return [(item.kind, item.phase) for item in built.open_items()]


def stages_of(built):
    return tuple(progress.stage for progress in built.phase_progress())
