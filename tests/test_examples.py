"""The published types, the programs in `examples/`, and the README's pictures."""

import re
import shutil
import sys
from xml.etree import ElementTree

import pytest

from tests import needs, typescript
from tests.cli.following import Follower
from tests.support import CHECKOUT, run, write

EXAMPLES = CHECKOUT / "examples"


def compile_typescript(source, folder, **options):
    types = ("--typeRoots", typescript.modules() / "@types", "--types", "node")
    strictly = ("--strict", "--module", "nodenext", "--target", "es2022")
    return run(typescript.tool("tsc"), *strictly, *types, "--outDir", folder, source, **options)


def test_every_schema_has_types():
    assert {path.name for path in typescript.SCHEMAS.glob("*.json")} == {
        f"{name}.schema.json" for name in typescript.TYPE_NAMES
    }


@pytest.mark.parametrize("name", typescript.TYPE_NAMES)
@needs.npm_registry
def test_the_types_are_current(name):
    needs.program("npm")
    published = (typescript.SCHEMAS / f"{name}.d.ts").read_text(encoding="utf-8")
    assert published == typescript.declarations(name), "run: make types"


@needs.npm_registry
def test_the_types_take_real_output_and_refuse_a_wrong_key(project, tmp_path):
    needs.program("npm")
    shutil.copy(typescript.SCHEMAS / "overview.d.ts", tmp_path)
    program = 'import type { Overview } from "./overview.js";\n'
    program += f"const plan: Overview = {run('msd-state', '--json', cwd=project).stdout};\nplan.step?.comand;"
    errors = compile_typescript(write(tmp_path / "use.mts", program), tmp_path / "out", check=False).stdout
    assert re.findall(r"error TS\d+: (Property '\w+')?", errors) == ["Property 'comand'"]


@needs.npm_registry
def test_the_typescript_reader_follows_the_stream(project, tmp_path):
    needs.program("npm")
    compile_typescript(EXAMPLES / "follow.mts", tmp_path / "out")
    plan = "---\nwave: 1\nautonomous: false\n---\n\n<objective>\nTie the rope.\n</objective>\n"
    write(project / ".planning/phases/02-step-2/02-01-PLAN.md", plan)
    with Follower("node", tmp_path / "out/follow.mjs", project) as reader:
        headline, *board = iter(reader.line, "")
        assert headline.endswith("execute-phase 2")
        assert board[1:] == ["> 2 Step 2 · planned", "    [ ] 02-01 · wave 1 · stops for you · Tie the rope."]
        write(project / ".planning/phases/02-step-2/02-01-SUMMARY.md", "# Summary\n")
        assert list(iter(reader.line, ""))[-1] == "    [x] 02-01 · wave 1 · Tie the rope."


@needs.sh
def test_the_pictures_show_real_output_and_fetch_nothing(tmp_path):
    needs.program("tmux")
    run(sys.executable, CHECKOUT / "docs/pictures/draw.py", tmp_path)
    pictures = {
        "board.svg": ("claude asking 2m", "codex working 14m", "check: ", "3 plans idle"),
        "state.svg": ("claude asking 2m", "execute-phase 3", "stops for you"),
    }
    for name, parts in pictures.items():
        picture = (tmp_path / name).read_text(encoding="utf-8")
        shown = "".join(ElementTree.fromstring(picture).itertext()).replace("\xa0", " ")
        assert [part for part in parts if part not in shown] == []
        assert re.findall(r"https?://[^\"]*", picture) == ["http://www.w3.org/2000/svg"]
