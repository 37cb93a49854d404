"""The manual's examples. Each page's `console` blocks run in order, in a fresh copy of the example project."""

import json
import os
import re
import shutil
import sys

import pytest

from tests import needs
from tests.support import CHECKOUT, commit, git, run, settle, write

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.fixture
def example(tmp_path, monkeypatch):
    ours = shutil.ignore_patterns("state.json", ".cache")
    project = shutil.copytree(CHECKOUT / "examples/tide-table", tmp_path / "tide-table", ignore=ours)
    git(project, "init", "-q")
    commit(project)
    monkeypatch.chdir(project)
    monkeypatch.setenv("HOME", str(tmp_path))
    return project


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_a_page_shows_the_real_output(page, example):
    """In the output, … stands for any text."""
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        printed = run(
            "sh", "-c", f"exec 2>&1; {command}", check=False, env=os.environ | {"PYTHONUNBUFFERED": "1"}
        ).stdout
        settle(example)
        assert re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed, re.S), f"$ {command}\n{printed}"


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_the_reader_for_contract_1_reads_both_versions_and_refuses_another(example, version):
    command = needs.program("node"), write(example / "reader.js", blocks(CHECKOUT / "docs/build-on-it.md", "js")[0])
    run("msd-publish", "--contract", version)
    file = example / ".planning/state.json"
    assert run(*command, file).stdout == "3/5 /gsd-execute-phase 4\n"
    write(file, json.dumps(json.loads(file.read_bytes()) | {"contract": "2.0.0"}))
    assert run(*command, file, check=False).returncode != 0


def test_the_library_examples_run(example, monkeypatch):
    monkeypatch.setenv("PYTHONUTF8", "1")
    assert (
        run(sys.executable, "-c", blocks(CHECKOUT / "docs/build-on-it.md", "python")[0]).stdout
        == "/gsd-execute-phase 4 0\nmarkdown missing v1.1 — Estuary\n"
    )
    assert run(sys.executable, "-c", blocks(CHECKOUT / "docs/loops.md", "python")[0]).stdout == "explore\n"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, *CHECKOUT.glob("C*.md")], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), (path, anchor)
