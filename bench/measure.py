"""Timing commands against each other, and printing the ratios."""

import os
import shutil
import statistics
import time

from tests.support import commit, git, run, state, write

# A child starts with its parent's peak, so a small Python starts it.
_PEAK = """import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_WRONLY, 0) for number in (1, 2)]
print(os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)[2].ru_maxrss / 1024)"""


def plan(count):
    """A roadmap in the template's shape: each phase has a bullet, a section and a row."""
    numbers = [number for number in range(1, count + 2) if number != 999][:count]
    done = count // 2
    parts = ["# Roadmap\n\n## 🚧 v1.0 Crossing\n\n## Phases\n"]
    parts += [f"- [{'x' if n <= done else ' '}] **Phase {n}: Step {n}** - What it is for" for n in numbers]
    parts += [
        f"\n### Phase {n}: Step {n}\n**Goal**: Something works\n"
        f"**Plans**: 2 plans\n\nPlans:\n- [ ] {n}-01: A\n- [ ] {n}-02: B"
        for n in numbers
    ]
    parts += ["\n## Progress\n\n| Phase | Plans Complete | Status | Completed |\n|---|---|---|---|"]
    parts += [f"| {n}. Step {n} | 1/2 | {'Complete' if n <= done else 'In Progress'} | - |" for n in numbers]
    return "\n".join(parts) + "\n"


def timed(command, environment=None):
    """Milliseconds from starting a command to its end."""
    words = [shutil.which(str(command[0])), *map(str, command[1:])]
    quiet = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
    environment = dict(environment or os.environ)
    start = time.perf_counter()
    status = os.waitpid(os.posix_spawn(words[0], words, environment, file_actions=quiet), 0)[1]
    elapsed = time.perf_counter() - start
    if status:
        raise RuntimeError(f"{command} failed")
    return elapsed * 1000


def race(rounds, runners, between=lambda: None):
    """Each runner's median. They take turns, so that a noisy moment hits all alike."""
    samples = {name: [] for name in runners}
    for _ in range(rounds + 1):
        for name, runner in runners.items():
            between()
            samples[name].append(runner() if callable(runner) else timed(runner))
    return {name: statistics.median(values[1:]) for name, values in samples.items()}


def peak_memory(command):
    return float(run("python", "-S", "-c", _PEAK, *command).stdout)


class Bench:
    def __init__(self, folder, host):
        self.folder, self.host = folder, host

    def project(self, name, phases=20, *, repository=True):
        """Make a project, and go there."""
        project = self.folder / name
        write(project / ".planning/ROADMAP.md", plan(phases))
        write(project / ".planning/STATE.md", state(phase=phases // 2 + 1, total=phases))
        if repository:
            git(project, "init", "-q")
            commit(project)
        os.chdir(project)
        return project

    def ratio(self, what, ours, rival, theirs, *, at_most=None, faster=None, unit="ms"):
        ratio = theirs / ours if faster else ours / theirs
        text = f"{ours:.2f} {unit}, {ratio:.2f}× {'faster than ' if faster else ''}{rival} ({theirs:.2f} {unit})"
        if faster:
            self.figure(what, text, ratio >= faster, f"≥ {faster}×")
        else:
            self.figure(what, text, ratio <= (at_most or ratio), at_most and f"≤ {at_most}×")

    def figure(self, what, text, met=True, target=""):
        print(f"{what:<44}{text}" + (f"  [{'ok' if met else 'MISSED'}: {target}]" if target else ""), flush=True)
