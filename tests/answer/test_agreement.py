"""`next`, `step` and the views never name different phases."""

import contextlib
import io
import json
import re
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import msd_publisher
from msd_publisher.cli.state import command
from msd_publisher.cli.state import line as state_line
from msd_publisher.cli.state.views import many_projects, one_project
from tests.cli.views.drawing import drawn
from tests.support import roadmap, state, write

EXECUTED = {"01-PLAN.md": "", "01-SUMMARY.md": ""}
FOLDERS = [
    {},
    {"CONTEXT.md": ""},
    {"01-PLAN.md": ""},
    EXECUTED | {"02-PLAN.md": ""},
    EXECUTED,
    *(EXECUTED | {"VERIFICATION.md": f"Status: {word}\n"} for word in ("passed", "gaps_found", "human_needed")),
]
PHASES = st.lists(
    st.tuples(st.sampled_from(["Complete", "In Progress", "Not started", "Deferred"]), st.sampled_from(FOLDERS)),
    min_size=1,
    max_size=5,
)
STATUSES = st.sampled_from(["executing", "planning", "verifying", "unknown", "paused", "completed"])


def line_of(project):
    options = command.parse(["line", "--json"])
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with contextlib.redirect_stdout(printed), contextlib.chdir(project):
        state_line.show(options)
    return json.loads(printed.buffer.getvalue())


@settings(max_examples=100)
@given(PHASES, STATUSES, st.integers(1, 6))
def test_all_name_the_phase_of_the_step(phases, status, stated_phase):
    with tempfile.TemporaryDirectory() as project:
        plan = Path(project, ".planning")
        write(plan / "ROADMAP.md", roadmap(*(row for row, _ in phases)))
        write(plan / "STATE.md", state(status, stated_phase, len(phases)))
        for number, (_, files) in enumerate(phases, 1):
            for name, text in files.items():
                write(plan / f"phases/0{number}-step-{number}/0{number}-{name}", text)
        overview = msd_publisher.inspect(project)
        published = msd_publisher.build(project).next
        line = line_of(project)

    step = overview.step
    view = drawn(one_project.view, overview, unfold=True)
    said = " ".join([step.command, published.label, published.reason, overview.next.reason, line["line"]])
    named = {*re.findall(r"[Pp]hase (\d+)", said), *re.findall(r"▸ (\d+)", view), line["phase"]} - {""}
    assert named <= {step.phase}
    assert next((phase.number for phase in overview.phases if phase.at_hand), None) == step.phase
    assert step.command == line["step"] == line["next"] == published.command == overview.next.command
    assert step.command in view
    assert step.command in drawn(many_projects.view, [overview])
