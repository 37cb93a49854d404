"""Small plans, real commands and waiting on conditions."""

import json
import subprocess
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
HOST_TOOLS = CHECKOUT / "tests" / "host"


def run(*command, check=True, timeout=120, **options):
    """Run a command to its end, with its output as text."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, encoding="utf-8", timeout=timeout, **options
    )
    assert not (check and done.returncode), f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}"
    return done


def git(folder, *words, **options):
    return run("git", *words, cwd=folder, **options).stdout


def wait_for(condition, timeout=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {timeout} s: {condition}"
        time.sleep(0.005)
    return value


def roadmap(*statuses):
    """A roadmap with one phase, named `Step N`, for each status."""
    rows = "".join(f"| {n}. Step {n} | 0/1 | {status} | - |\n" for n, status in enumerate(statuses, 1))
    return (
        "# Roadmap: Ferry\n\n## 🚧 v1.0 Crossing\n\n## Progress\n\n"
        f"| Phase | Plans Complete | Status | Completed |\n|---|---|---|---|\n{rows}"
    )


def state(status="executing", phase=2, total=2, extra=""):
    return (
        f"---\nmilestone: v1.0\nstatus: {status}\ncurrent_phase: {phase}\n{extra}"
        f"progress:\n  total_phases: {total}\n---\n\n# Project State\n"
    )


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def make_project(folder, *, repository=False, status="executing"):
    """A project of two phases, the first complete; with `repository`, committed to a new one."""
    write(folder / ".planning/ROADMAP.md", roadmap("Complete", "In Progress"))
    write(folder / ".planning/STATE.md", state(status))
    if repository:
        git(folder, "init", "-q")
        commit(folder)
    return folder


def commit(folder, message="work"):
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message)


def published(project, root=""):
    """The parsed `state.json`, or None."""
    try:
        return json.loads((project / ".planning" / root / "state.json").read_bytes())
    except FileNotFoundError:
        return None
