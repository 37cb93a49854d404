"""Runs whichever commands are on PATH, and notes their flags, exit statuses and JSON keys."""

import json
import re
import shlex

from tests.support import Watcher, commit, git, roadmap, run, state, wait_for, write

LOOP_VERBS = "guide init list show validate set add remove phase review verify ship abort reopen"
HELP_PAGES = [
    "msd-publish",
    "msd-mark",
    "msd-run",
    "msd-state",
    "msd-watch",
    "msd-hooks",
    *(f"msd-hooks {verb}" for verb in ("install", "uninstall", "status", "completion")),
    "msd-loop",
    *(f"msd-loop {verb}" for verb in LOOP_VERBS.split()),
    *(f"msd-loop task {verb}" for verb in ("add", "remove", "from-gaps", "start", "result", "done")),
]

# Each list runs in order, in a folder that holds the projects of `make_projects`.
SESSIONS = {
    "publish": [
        "msd-publish --version",
        "msd-publish --check ferry",
        "msd-publish --print ferry",
        "msd-publish --print --contract 1.1 unclear",
        "msd-publish --explain --json unclear",
        "msd-publish --pre-commit ferry",
        "msd-publish --pre-commit ferry",
        "msd-publish --once ferry unclear",
        "msd-publish --check ferry",
        "msd-publish --print --ws nowhere ferry",
        "msd-publish foreign",
        "msd-publish --force foreign",
        "msd-publish empty",
        "msd-publish --json ferry",
        "msd-publish --marker -C empty phase add",
        "msd-mark -C empty --no-such-flag",
    ],
    "state": [
        "msd-loop init rope --goal g --dir unclear/.codex/loop",
        "msd-state --json -C unclear",
        "msd-state --all -C ferry",
        "msd-state next --json -C ferry",
        "msd-state next --json -C empty",
        "msd-state line --json -C ferry",
        "msd-state line --format {version}{source} --width 9 --escape zsh -C ferry",
        "msd-state line --escape tmux -C empty",
        "msd-state line --format {nothing}",
        "msd-state --width 9",
        "msd-state -C empty",
        "msd-state -C ferry --workstream nowhere",
    ],
    "hooks": [
        "msd-hooks install --dry-run --agent claude --agent codex --agent gemini --agent cursor --agent copilot ferry",
        "msd-hooks -C ferry install --no-agents --untrack",
        "msd-hooks status --json ferry",
        "msd-hooks uninstall ferry",
        "msd-hooks status empty",
        "msd-hooks install --agent nobody ferry",
        "msd-run git --version",
        "msd-run git no-such-verb",
        "msd-run no-such-program",
    ],
    "loop": [
        "msd-loop --dir loops init rope --goal g --json",
        "msd-loop --dir loops init rope --goal g --json",
        "msd-loop --dir loops init leak --goal g --skill loop-debug --tier quick --json",
        "msd-loop --dir loops phase rope verify --reason early --json",
        "msd-loop --dir loops task add rope T1 --json",
        "msd-loop --dir loops list --all --json",
        "msd-loop --dir loops validate rope --json",
        "msd-loop --dir loops validate nothing --json",
        "msd-loop --dir loops verify rope",
    ],
    "overview": [
        "msd-loop init rope --goal g --dir harbour/.codex/loop",
        "msd-state --json -C harbour",
        "msd-state --json -C harbour --ws dredge",
        "msd-state next --json -C harbour",
        "msd-state line --json -C harbour",
        "msd-state line -C harbour --format {step}{stage}{attention}{phase}{name}{milestone}{version}",
        "msd-state line -C harbour --format {milestone_done}{milestone_total}{milestone_percent}{done}{total}{percent}",
        "msd-state line -C harbour --format {next}{label}{reason}{source}",
        "msd-state line --agent -C harbour",
        "msd-state projects --json harbour",
        "msd-state projects --all ferry harbour",
        "msd-state projects --json empty",
        "msd-publish --explain --json harbour",
        "msd-loop show rope --dir harbour/.codex/loop --json",
    ],
    "user": [
        "msd-hooks install --global --dry-run --watch ferry --agent opencode --agent qwen",
        "msd-hooks install --global --watch nowhere",
        "msd-hooks status --global --json",
        "msd-hooks uninstall --global --dry-run",
        "msd-hooks completion bash",
        "msd-hooks completion zsh",
        "msd-hooks completion fish",
        "msd-loop guide",
    ],
}


def flags(page):
    text = run(*page.split(), "--help").stdout
    return sorted(set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", text)))


def make_projects(folder):
    for name in ("ferry", "unclear", "foreign"):
        write(folder / name / ".planning/ROADMAP.md", roadmap("Complete", "In Progress"))
        write(folder / name / ".planning/STATE.md", state() + "\n## Blockers\n\n- No rope\n")
    write(folder / "unclear/.planning/ROADMAP.md", roadmap("Complete", "In Progress", "Purple"))
    write(folder / "foreign/.planning/state.json", '{"owner": "another tool"}')
    (folder / "empty").mkdir()
    make_full_project(folder / "harbour")
    git(folder / "ferry", "init", "-q")
    commit(folder / "ferry")


def make_full_project(folder):
    """It has something for each list of an overview."""
    position = "\n## Current Position\n\nPhase: 2 of 3\nPlan: 1 of 2\nLast activity: 2026-01-02\n"
    troubles = "\n## Blockers\n\n- No rope\n\n## Accumulated Context\n\n### Blockers/Concerns\n\n- Fog\n"
    for plan in (folder / ".planning", folder / ".planning/workstreams/dredge"):
        write(plan / "ROADMAP.md", roadmap("Complete", "In Progress", "Purple"))
        write(plan / "STATE.md", state(total=3) + position + troubles)
        write(plan / "phases/02-step-2/02-01-PLAN.md", "# Plan\n")
    git(folder, "init", "-q")
    commit(folder)
    return folder


def keys(value, path=""):
    """The type at each path of a JSON value, like `{".phases[].number": "str"}`."""
    found = {path: type(value).__name__}
    if isinstance(value, dict):
        for key, member in value.items():
            found |= keys(member, f"{path}.{key}")
    if isinstance(value, list):
        for member in reversed(value):
            found |= keys(member, f"{path}[]")
    return found


def outcomes(session, folder):
    make_projects(folder)
    found = []
    for command in SESSIONS[session]:
        done = run(*shlex.split(command), cwd=folder, check=False)
        printed = keys(json.loads(done.stdout)) if done.stdout.startswith(("{", "[")) else {}
        found.append({"command": command, "status": done.returncode, "keys": printed})
    return found


def watcher_events(folder):
    """The keys of each kind of event."""
    plan = folder / "ferry/.planning"
    write(plan / "ROADMAP.md", roadmap("Pending", "In Progress", "Complete", "Pending", "Pending"))
    write(plan / "STATE.md", state() + "\n## Blockers\n\n- No oars\n")
    edited = roadmap("In Progress", "Complete", "Pending", "Pending", "Pending").replace("v1.0 Crossing", "v1.0 Return")
    watcher = Watcher(folder, "--json", plan.parent)
    try:
        wait_for(lambda: "watching" in watcher.out())
        write(plan / "ROADMAP.md", edited.replace("Step 4", "Oars").replace("5. Step 5", "6. Step 6"))
        wait_for(lambda: "phase_added" in watcher.out())
        write(plan / "STATE.md", state(extra="paused_at: Step 2\n"))
        wait_for(lambda: "resume-work" in watcher.out())
        write(plan / "STATE.md", state() + "\n## Blockers\n\n- No rope\n")
        wait_for(lambda: "No rope" in watcher.out())
    finally:
        watcher.stop()
    events = map(json.loads, watcher.out().splitlines())
    return {event["event"]: keys(event) for event in events}
