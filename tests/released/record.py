"""Records a release: `python -m tests.released.record BIN`, where BIN is the scripts folder of its install."""

import json
import os
import shlex
import sys
import tempfile
from pathlib import Path

from tests.released import commands, folders, python_names
from tests.support import DATA, git, make_project, run, script, write

AGENT_FILES = {
    ".claude/settings.local.json": '\ufeff{\r\n\t"permissions": {"allow": ["Bash(ls:*)"]},\r\n\t"hooks": {}\r\n}',
    ".gemini/settings.json": '{\n  // Mine\n  "theme": "dark",\n}\n',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"afterFileEdit": [{"command": "./format"}]}}\n',
}
SETTINGS = {
    "user": '{\n  // Mine\n  "contract": "1.1",\n  "classifier": "builtin",\n  "host": ["gsd-tools", "--raw"],\n}\n',
    "project": '{"command_prefix": "$msd-", "git_exclude": false}\n',
}
LOOP_STORY = """\
init export --goal 'Tables download as CSV'
phase export explore --reason agreed
set export closure.entry_points true
set export budget.rounds_used +1
add export evidence '{"claim": "Heights are in cm", "source": "gauge.py:31", "status": "supported"}'
add export truths 'March has 31 rows'
phase export plan --reason clear
task add export T1 T2
phase export gate --reason reviewed
phase export execute --reason approved
task start export T1
task result export T1 DONE
task done export T1
task start export T2
task result export T2 BLOCKED
init late --skill loop-debug --tier quick --goal 'Alerts come in time'
set late bug_signature '{"expected": "06:10", "actual": "07:10"}'
phase late explore --reason reproduced
add late hypotheses 'Summer time is added twice'
add late truths 'A July alert is on time'
phase late plan --reason known
phase late gate --reason known
phase late execute --reason approved
phase late verify --reason fixed
verify late gaps_found --gap 'Not in October'
phase late execute --reason gaps
phase late verify --reason fixed
verify late human_needed --signoff 'the user' --note seen
ship late
init dropped --goal 'A map' --tier high-risk
abort dropped --reason 'not needed'"""


def wired(folder, scripts):
    make_project(folder, repository=True)
    script(folder / ".git/hooks/post-commit", "echo post-commit >>.git/stranger.log")
    logging = 'import os, sys\nprint(os.path.basename(sys.argv[0]), file=open(".git/stranger.log", "a"))'
    script(folder / ".git/hooks/post-checkout", logging, "/usr/bin/env python3")
    for name, text in AGENT_FILES.items():
        write(folder / name, text)
    bare = folders.pack(folder, scripts)
    agents = [f"--agent={name}" for name in ("claude", "codex", "gemini", "cursor", "copilot")]
    run("msd-hooks", "install", *agents, folder)
    packed = folders.pack(folder, scripts)
    _check_receipts(packed, folder, scripts)
    return {"bare": bare, "wired": packed}


def _check_receipts(packed, folder, scripts):
    """Unpacking must give the very receipts that the release wrote."""
    written = {path: path.read_bytes() for path in folder.glob(".git/msd-receipt.*")}
    for path in written:
        path.unlink()
    folders.unpack({name: entry for name, entry in packed.items() if "receipt" in entry}, folder, scripts)
    assert {path: path.read_bytes() for path in folder.glob(".git/msd-receipt.*")} == written


def wired_through_pre_commit(folder, scripts):
    make_project(folder, repository=True)
    write(folder / ".pre-commit-config.yaml", "# Ours\nrepos:\n- repo: meta\n  hooks:\n  - id: identity\n")
    bare = folders.pack(folder, scripts)
    run("msd-hooks", "install", "--pre-commit", folder)
    return {"bare": bare, "wired": folders.pack(folder, scripts)}


def loop_files(folder, scripts):
    (folder / ".codex/loop").mkdir(parents=True)
    git(folder, "init", "-q")
    for line in LOOP_STORY.splitlines():
        run("msd-loop", *shlex.split(line), cwd=folder)
    return {name: entry for name, entry in folders.pack(folder, scripts).items() if name.endswith(".state.json")}


def settings(folder, scripts):
    make_project(folder, repository=True)
    write(folder / ".planning/publisher.json", SETTINGS["project"])
    write(folder / "config/msd-publisher/settings.json", SETTINGS["user"])
    run("msd-publish", folder, env=os.environ | {"XDG_CONFIG_HOME": str(folder / "config")})
    return folders.pack(folder, scripts)


def record(scratch, scripts):
    return {
        "python": json.loads(run(Path(scripts, "python"), "-P", python_names.__file__).stdout),
        "flags": {page: commands.flags(page) for page in commands.HELP_PAGES},
        "sessions": {name: commands.outcomes(name, scratch / name) for name in commands.SESSIONS},
        "events": commands.watcher_events(scratch / "events"),
        "hooks": wired(scratch / "wired", scripts),
        "pre-commit": wired_through_pre_commit(scratch / "runner", scripts),
        "loops": loop_files(scratch / "loops", scripts),
        "settings": settings(scratch / "settings", scripts),
    }


def main(scripts):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        write(scratch / "home/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n")
        path = scripts + os.pathsep + os.environ["PATH"]
        os.environ.clear()
        os.environ.update(PATH=path, HOME=str(scratch / "home"), GIT_CONFIG_NOSYSTEM="1")
        for part, value in record(scratch, scripts).items():
            write(DATA / f"released/{part}.json", json.dumps(value, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
