"""The guide's commands, run as they stand."""

import json
import re
import shlex

import jsonschema
import pytest

from msd_publisher import loops
from tests.loops.in_process import msd_loop
from tests.support import DATA, run

RELEASED_SCHEMA = jsonschema.Draft202012Validator(json.loads((DATA / "loops/released.schema.json").read_bytes()))
REVIEWS = {"first-review.md": "T2 repeats T1.\ncurrent_high=1\n", "second-review.md": "Good.\ncurrent_high=0\n"}


def commands_under(heading):
    page = run("msd-loop", "guide").stdout
    block = re.search(rf"### {heading}\n\n```sh\n(.*?)```", page, re.S)[1]
    lines = [line for line in block.splitlines() if not line.startswith("#")]
    return [command for line in lines for command in line.split(" && ")]


@pytest.mark.parametrize(("heading", "tasks"), [("A plan loop", ["T1", "T3", "G1"]), ("A debug loop", ["T-fix", "G1"])])
def test_the_guide_leads_from_seed_to_shipped_through_files_that_the_first_release_reads(heading, tasks):
    for command in commands_under(heading):
        words, _, review = command.partition(" < ")
        done = msd_loop(*shlex.split(words)[1:], stdin=REVIEWS.get(review, ""))
        assert (done.status, done.stderr) == (0, ""), command
        [loop] = loops.Store().listing().loops
        with open(loop.path, "rb") as file:
            RELEASED_SCHEMA.validate(json.load(file))
    assert loop.state["status"] == "shipped"
    assert [task["id"] for task in loop.state["tasks"]] == tasks
    assert loop.state["tasks"][0]["times_blocked"] == 1
