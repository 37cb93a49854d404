"""Records a release, on Linux: `python -m tests.released.record BIN OLD NEW`.

BIN is the scripts folder of its install. OLD holds a git before 2.54, and NEW a later one.
"""

import json
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from tests.released import folders
from tests.support import DATA, commit, git, make_project, run, script, settle, stand_in_for_systemctl, write

EVERY_AGENT = [f"--agent={name}" for name in ("claude", "codex", "gemini", "cursor", "copilot", "opencode", "qwen")]
AGENT_FILES = {
    ".claude/settings.local.json": '\ufeff{\r\n\t"permissions": {"allow": ["Bash(ls:*)"]},\r\n\t"hooks": {}\r\n}',
    ".gemini/settings.json": '{\n  // Mine\n  "theme": "dark",\n}\n',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"afterFileEdit": [{"command": "./format"}]}}\n',
}
USER_FILES = {
    ".gitconfig": "# Mine\n[alias]\n    st = status",
    ".claude/settings.json": '{\n    "statusLine": {"type": "command", "command": "date"}\n}\n',
    ".codex/config.toml": '# Mine\nmodel = "small"\n\n[shell_environment_policy.set]\nNODE_OPTIONS = "--title=kept"\n',
    ".gemini/.env": "COLOUR=green\n",
}
# What the release writes on other systems. Only its private modules can say that here.
ELSEWHERE = """
import json, sys
from pathlib import Path
from msd_publisher.install import preload, sites
from msd_publisher.install.service import job, launchd, startup_folder
site = sites.UserSite(home=Path.home(), scripts=Path(sys.argv[1]))
command = job.ServiceCommand(command=[sys.argv[1] + "/msd-watch", "--under", sys.argv[2]], variables={})
files = {"launchd": launchd.describe(site, command), "startup folder": startup_folder.describe(site, command)}
print(json.dumps(files | {"marker without sh": preload.marker_command(Path("nowhere"))}))
"""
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
abort dropped --reason 'not needed'
init gated --tier quick --goal 'A tide clock'
phase gated explore --reason agreed
add gated truths 'It shows the next high water'
phase gated plan --reason clear
task add gated T1 T2
task remove gated T2
phase gated gate --reason reviewed"""


def wired_with_hook_files(folder, scripts):
    make_project(folder, repository=True)
    _add_own_files(folder)
    return _wired(folder, scripts, *EVERY_AGENT, folder)


def wired_in_gits_config(folder, scripts):
    """The agents' files are tracked here, so they get the hooks that teammates share."""
    make_project(folder, repository=True)
    _add_own_files(folder)
    commit(folder)
    (folder / ".git/stranger.log").unlink()
    return _wired(folder, scripts, *EVERY_AGENT, folder) | {"tracked": git(folder, "ls-files").splitlines()}


def wired_home(scripts):
    home = Path.home()
    shutil.rmtree(home)
    (home / "code").mkdir(parents=True)
    for name, text in USER_FILES.items():
        write(home / name, text)
    return _wired(home, scripts, "--global", "--watch", home / "code", *EVERY_AGENT)


def _add_own_files(folder):
    script(folder / ".git/hooks/post-commit", "echo post-commit >>.git/stranger.log")
    logging = 'import os, sys\nprint(os.path.basename(sys.argv[0]), file=open(".git/stranger.log", "a"))'
    script(folder / ".git/hooks/post-checkout", logging, "/usr/bin/env python3")
    for name, text in AGENT_FILES.items():
        write(folder / name, text)


def _wired(folder, scripts, *words):
    bare = folders.pack(folder, scripts)
    run("msd-hooks", "install", *words)
    if "--watch" in words:
        run("systemctl", "--user", "stop")
    settle(folder)
    packed = folders.pack(folder, scripts)
    _check_receipts(packed, folder, scripts)
    return {"bare": bare, "wired": packed}


def _check_receipts(packed, folder, scripts):
    """Unpacking must give the very receipts that the release wrote."""
    written = {path: path.read_bytes() for path in folder.rglob("msd-receipt.*")}
    for path in written:
        path.unlink()
    folders.unpack({name: entry for name, entry in packed.items() if "receipt" in entry}, folder, scripts)
    assert {path: path.read_bytes() for path in folder.rglob("msd-receipt.*")} == written


def wired_through_pre_commit(folder, scripts):
    make_project(folder, repository=True)
    write(folder / ".pre-commit-config.yaml", "# Ours\nrepos:\n- repo: meta\n  hooks:\n  - id: identity\n")
    return _wired(folder, scripts, "--pre-commit", folder)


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


def printed_by_python(scripts, *words):
    printed = run(Path(scripts, "python"), "-P", *words).stdout
    return json.loads(folders.without_paths(printed, Path.home(), scripts))


def with_an_old_git(scratch, scripts):
    return {
        "pre-commit": wired_through_pre_commit(scratch / "runner", scripts),
        "hooks": wired_with_hook_files(scratch / "hook-files", scripts),
        "loops": loop_files(scratch / "loops", scripts),
        "settings": settings(scratch / "settings", scripts),
        "elsewhere": printed_by_python(scripts, "-c", ELSEWHERE, scripts, Path.home() / "code"),
    }


def with_a_new_git(scratch, scripts):
    return {"config-hooks": wired_in_gits_config(scratch / "config-hooks", scripts), "home": wired_home(scripts)}


def main(scripts, old_git, new_git):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        (scratch / "home").mkdir()
        tools = stand_in_for_systemctl(scratch / "tools")
        os.environ.clear()
        os.environ.update(folders.IDENTITY, HOME=str(scratch / "home"), GIT_CONFIG_NOSYSTEM="1")
        os.environ["PATH"] = f"{scripts}:{tools}:/usr/bin:/bin"
        release = run("msd-publish", "--version").stdout.split()[1]
        for git_folder, record in ((old_git, with_an_old_git), (new_git, with_a_new_git)):
            script(tools / "git", f'exec {shlex.quote(git_folder)}/git "$@"')
            for part, value in record(scratch, scripts).items():
                text = json.dumps(value, indent=1).replace(f"{tools}:", "")  # The service's file holds PATH.
                assert name not in text and str(Path(scripts).parent) not in text, part
                write(DATA / f"released/{release}/{part}.json", text + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
