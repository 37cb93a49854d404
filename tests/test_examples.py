"""The published types, the programs in `examples/`, and the README's pictures."""

import json
import os
import re
import shutil
import sys
from xml.etree import ElementTree

import pytest

from tests import needs, typescript
from tests.cli.following import Follower
from tests.support import CHECKOUT, finish_phase, make_project, run, script, state, write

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
    with Follower("node", tmp_path / "out/follow.mjs", project) as reader:
        assert reader.line().endswith("execute-phase 2")
        finish_phase(project)
        assert " · 2/2 · " in reader.line()


@needs.sh
def test_the_notifier_tells_each_new_need_once_and_as_text(tmp_path, monkeypatch):
    needs.program("jq")
    script(tmp_path / "bin/notify-send", "import json, sys; print(json.dumps(sys.argv[1:]))", sys.executable)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    project = make_project(tmp_path / "code/-ferry")
    blocked = state() + "\n## Blockers\n\n- No rope\n"
    write(project / ".planning/STATE.md", blocked)
    with Follower(EXAMPLES / "notify.sh", tmp_path / "code") as notifier:
        assert json.loads(notifier.line()) == ["--", "GSD needs you", "-ferry: No rope"]
        write(project / ".planning/STATE.md", blocked + "- 1 < 2 & $(touch made) in C:\\new\n")
        assert json.loads(notifier.line())[2] == "-ferry: 1 &lt; 2 &amp; $(touch made) in C:&#92;new"
    assert not (tmp_path / "made").exists()


@needs.sh
def test_the_pictures_show_real_output_and_fetch_nothing(tmp_path):
    run(sys.executable, CHECKOUT / "docs/pictures/draw.py", tmp_path)
    for name in ("projects.svg", "state.svg"):
        picture = (tmp_path / name).read_text(encoding="utf-8")
        assert "verify-work\xa04" in "".join(ElementTree.fromstring(picture).itertext())
        assert re.findall(r"https?://[^\"]*", picture) == ["http://www.w3.org/2000/svg"]
