"""A seeded campaign of faults, with real processes: python -m tests.campaigns.faults [--steps N] [--seed N]

It mixes edits, host commands, git operations, markers, a watcher that comes and goes, kill -9, a
hanging git, a full disk, git clean and clock jumps. The seed fixes the steps; their timing is the
machine's. It checks that:

- no reader sees a torn or invalid file;
- the last marker wins: once things settle the file is fresh, unless it is tracked and held;
- no parent command's exit status or output changes, against a twin project that we never touch;
- no user's file differs from the twin's, and no process or temporary file is left.
"""

import argparse
import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from msd_publisher.snapshot import contract
from msd_publisher.system import processes
from tests import support
from tests.support import publishers, roadmap, settle, state, wait_for, write

DECK = Counter(edit=30, edit_as_it_publishes=6, markers=15, once=4, host=3, git=12, stash=5, clean=4, watcher=5, kill=5,
               hanging_git=1, full_disk=3, clock=4)  # fmt: skip
# Each is loaded into every Python that the campaign starts, in place of a step of the protocol.
SABOTAGE = {
    "no-last-look": """
import time
from msd_publisher.publisher import serve
def run(self):
    self.claim(); self.publish(); time.sleep(0.3)
serve.Server.run = run""",
    "write-in-place": """
import time
from msd_publisher.system import files
atomic = files.write_atomic
def write(path, data, **options):
    if not path.endswith("/state.json"):
        return atomic(path, data, **options)
    with open(path, "wb") as file:
        time.sleep(0.02); file.write(data)
files.write_atomic = write""",
}
# The wall clock of our processes is off by whatever the file says at that moment. File times stay true.
CLOCK = """
import time
real = time.time
def skewed():
    with open({path!r}) as file:
        return real() + float(file.read() or 0)
time.time = skewed"""


class Fault(Exception):
    pass


class Campaign:
    def __init__(self, folder, seed, host, sabotage=None, tracked=False):
        self.folder, self.random, self.host, self.tracked = folder, random.Random(seed), host, tracked
        self.ours, self.twin = folder / "ours", folder / "twin"
        self.watcher, self.faults, self.done = None, [], Counter()
        self.disturbed = False  # Since the last marker, a fault may rightly have cost one.
        self.skew, self.hang = write(folder / "skew", "0"), folder / "hang"
        write(folder / "site/sitecustomize.py", CLOCK.format(path=str(self.skew)) + SABOTAGE.get(sabotage, ""))
        self.real_git = shutil.which("git")
        # Only our own calls hang: they alone start with this option.
        hanging = f'[ "$1" = --no-optional-locks ] && [ -e {self.hang} ] && {{ trap "" TERM; sleep 5; }}'
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z")
        names = {
            f"GIT_{who}_{what}": "test@example.invalid" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
        }
        self.plain = os.environ | dates | names | {"GIT_CONFIG_GLOBAL": os.devnull}
        path = support.with_git(folder / "bin", hanging)["PATH"]
        self.wired = self.plain | {"PATH": path, "PYTHONPATH": str(folder / "site")}
        for project in (self.ours, self.twin):
            support.make_project(project)
            # The host's own snapshot, in the twin, must not be a difference.
            write(project / ".gitignore", "" if tracked else "state.json\n")
        for words in (("init", "-qb", "main"), ("add", "-A"), ("commit", "-qm", "start")):
            self.git(*words)
        self.command("msd-hooks", "install")
        if tracked:
            shutil.copy(self.ours / ".planning/state.json", self.twin / ".planning")
            self.git("add", "-f", ".planning/state.json")
            self.git("commit", "-qm", "track it")

    def command(self, *words, **options):
        return support.run(*words, cwd=self.ours, env=self.wired, check=False, **options)

    def both(self, ours, twins):
        """Run a parent command in both projects, and compare what its caller sees."""
        seen = []
        for project, words, environment in ((self.twin, twins, self.plain), (self.ours, ours, self.wired)):
            done = support.run(*words, cwd=project, env=environment, check=False)
            seen.append((done.returncode, (done.stdout + done.stderr).replace(str(project), "")))
        if seen[0] != seen[1]:
            raise Fault(f"{twins} gave {seen[1]}, but without us {seen[0]}")

    def git(self, *words):
        self.both((self.real_git, *words), (self.real_git, *words))

    def mark(self):
        done = self.command("msd-mark", "campaign")
        if done.returncode or done.stdout or done.stderr:
            raise Fault(f"the marker was not silent: {done}")

    def commit(self):
        if self.tracked:  # A refreshed file is committed with the plan, so the twin gets the same bytes.
            self.quiet_down()
            shutil.copy(self.ours / ".planning/state.json", self.twin / ".planning")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "work")

    def step_edit(self):
        words = [
            self.random.choice(["Complete", "In Progress", "Not started"]) for _ in range(self.random.randint(1, 30))
        ]
        plan = roadmap(*words) + f"\n### Phase {len(words)}: Step {len(words)}\n"
        status = self.random.choice(["planning", "executing", "verifying", "completed", "ready"])
        name, text = self.random.choice([("ROADMAP.md", plan), ("ROADMAP.md", plan), ("STATE.md", state(status))])
        atomic = self.random.random() < 0.5
        for project in (self.twin, self.ours):
            path = project / ".planning" / name
            write(self.folder / "saving", text).replace(path) if atomic else write(path, text)
        self.mark()

    def step_edit_as_it_publishes(self):
        """The moment that loses a wake-up, if any does: just after a publisher has written."""
        self.step_edit()
        wait_for(lambda: not publishers(self.ours) or self.is_fresh(), 60)
        self.step_edit()
        self.check()

    def step_markers(self):
        markers = [
            subprocess.Popen(["msd-mark"], cwd=self.ours, env=self.wired) for _ in range(self.random.randint(1, 16))
        ]
        if {marker.wait() for marker in markers} != {0}:
            raise Fault("a marker failed")

    def step_once(self):
        if not self.tracked and "Traceback" in (done := self.command("msd-publish")).stderr:
            raise Fault(done.stderr)

    def step_host(self):
        if self.host and not self.tracked:
            words = self.random.choice(
                [["phase", "add", "More"], ["state", "begin-phase", "--phase", "1", "--plans", "1"]]
            )
            wrapped = self.random.random() < 0.5
            self.both(["msd-run"] * wrapped + self.host + words, self.host + words)
            # The host stamps the time into STATE.md.
            theirs, ours = ((project / ".planning/STATE.md").read_text() for project in (self.twin, self.ours))
            if re.sub(r"\d{4}-[\dT:.-]+", "", theirs) != re.sub(r"\d{4}-[\dT:.-]+", "", ours):
                raise Fault("the host left another STATE.md than in the twin")
            write(self.twin / ".planning/STATE.md", ours)
            self.mark()

    def step_git(self):
        self.commit()
        back = self.random.choice(["HEAD", "HEAD~"])
        for words in self.random.choice(
            [
                [("switch", "-q", "--detach", back), ("switch", "-q", "main")],
                [("rebase", "-q", "--force-rebase", "HEAD~")],
                [("reset", "-q", "--hard", back)],
                [("commit", "-q", "--amend", "--allow-empty", "-m", "again")],
                [("switch", "-qC", "side", back), ("merge", "-q", "main"), ("switch", "-q", "main")],
            ]
        ):
            self.git(*words)

    def step_stash(self):
        if not self.tracked:
            self.git("stash", "-q")
            self.git("stash", "pop", "-q")

    def step_clean(self):
        # Deleting a folder while we write in it can fail with "Directory not empty": a stated limit.
        wait_for(lambda: self.command(self.real_git, "clean", "-qfdx").returncode == 0)
        support.run(self.real_git, "clean", "-qfdx", cwd=self.twin, env=self.plain)
        self.disturbed = True

    def step_watcher(self):
        if self.watcher is None:
            self.watcher = support.Watcher(self.folder, self.ours, env=self.wired)
            return
        number = self.random.choice([signal.SIGTERM, signal.SIGKILL])
        started = bool(self.watcher.out())  # Before that, it has no signal handlers yet.
        status, said, self.watcher = self.watcher.stop(number), self.watcher.err(), None
        self.disturbed |= status != 0
        if (started and number == signal.SIGTERM and status) or re.search("Traceback|internal error", said):
            raise Fault(f"the watcher ended with {status}: {said}")

    def step_kill(self):
        self.step_edit()
        time.sleep(self.random.random() * 0.15)  # Not a wait: it picks the moment of the kill.
        for process in publishers(self.ours):
            with suppress(psutil.Error):
                process.kill()
        self.disturbed = True

    def step_hanging_git(self):
        self.hang.touch()
        self.step_edit()
        self.step_markers()
        wait_for(lambda: not publishers(self.ours) or self.is_fresh(), 60)
        self.hang.unlink()
        self.disturbed = True

    def step_full_disk(self):
        """Every write of ours fails after a few bytes, as on a disk that fills up."""
        limit = (self.random.choice([0, 5, 200]), resource.RLIM_INFINITY)
        if self.watcher:
            resource.prlimit(self.watcher.process.pid, resource.RLIMIT_FSIZE, limit)
        self.step_edit()
        for command in ["msd-mark"] + ["msd-publish"] * (not self.tracked):
            done = self.command(command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
            if "Traceback" in done.stderr or (command == "msd-mark" and (done.returncode or done.stderr)):
                raise Fault(f"on a full disk: {done}")
        settle(self.ours)
        if self.watcher:
            resource.prlimit(self.watcher.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        self.disturbed = True

    def step_clock(self):
        write(self.folder / "saving", str(self.random.choice([0, -4e7, -3600, 3600, 4e7]))).replace(self.skew)

    def is_fresh(self):
        try:
            return support.is_fresh(self.ours)
        except json.JSONDecodeError as error:
            raise Fault(f"a reader saw a torn file: {error.doc[-80:]!r}") from None

    def is_held(self):
        changes = support.git(self.ours, "--no-optional-locks", "status", "--porcelain", "-uno", env=self.plain)
        return self.tracked and not changes

    def quiet_down(self):
        if self.disturbed:
            settle(self.ours)
            self.mark()
            self.disturbed = False
        settle(self.ours)
        with suppress(AssertionError):
            # Only a watcher can still be at work now.
            return wait_for(lambda: self.is_held() or self.is_fresh(), 30 if self.watcher else 0)
        raise Fault("the file stays stale:\n" + self.command("msd-publish", "--explain").stdout)

    def check(self):
        self.quiet_down()
        derived = (".cache", "state.json", "milestone.lock")
        ours, theirs = (support.contents(project / ".planning", derived) for project in (self.ours, self.twin))
        if ours != theirs:
            raise Fault(
                f"a user's file differs from the twin's: {[n for n in ours | theirs if ours.get(n) != theirs.get(n)]}"
            )

    def read(self, stop):
        validator, last = support.schema("state-1.0"), None
        while not stop.wait(0.001):
            # Git writes a tracked file in place, so that one may be empty for a moment.
            with suppress(FileNotFoundError):
                data = (self.ours / ".planning/state.json").read_bytes()
                if data != last and (data or not self.tracked):
                    last = data
                    if contract.decode(data.decode())[0] is None or not validator.is_valid(json.loads(data)):
                        self.faults.append(f"a reader saw a torn or invalid file: {data[-80:]!r}")

    def finish(self):
        self.check()
        if self.watcher:
            self.step_watcher()
        self.disturbed = True
        self.check()
        litter = [*self.ours.rglob("*.tmp"), *support.runtime(self.ours).glob("claimed.*")]
        if litter:
            raise Fault(f"left behind: {litter}")
        wait_for(lambda: not self.processes_left())

    def processes_left(self):
        inside = (
            p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] and Path(p.info["cwd"]).is_relative_to(self.ours)
        )
        return [process for process in inside if processes.is_running(process.pid)] + publishers(self.ours)

    def dealt(self):
        """Steps from one shuffled deck after another, so that a short run has every kind too."""
        while True:
            yield from self.random.sample(list(DECK), DECK.total(), counts=list(DECK.values()))

    def run(self, steps):
        stop = threading.Event()
        reader = threading.Thread(target=self.read, args=(stop,))
        reader.start()
        number = name = None
        try:
            for number, name in enumerate(islice(self.dealt(), steps)):
                getattr(self, f"step_{name}")()
                self.done[name] += 1
                if number % 25 == 24:
                    self.check()
                if self.faults:
                    raise Fault(self.faults[0])
            self.finish()
        except Fault as fault:
            raise Fault(f"step {number} ({name}): {fault}") from None
        finally:
            stop.set()
            reader.join()
            if self.watcher:
                self.watcher.stop(signal.SIGKILL)
        return self.done


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tracked", action="store_true", help="with state.json tracked by git")
    parser.add_argument("--sabotage", choices=SABOTAGE, help="break the protocol, to see the campaign fail")
    options = parser.parse_args()
    host = support.host_command(support.run(support.HOST_TOOLS / "install").stdout)
    folder = Path(tempfile.mkdtemp(prefix="msd-faults-")).resolve()
    try:
        done = Campaign(folder, options.seed, host, options.sabotage, options.tracked).run(options.steps)
    except Fault as fault:
        sys.exit(f"{fault}\nThe projects are kept in {folder}.")
    shutil.rmtree(folder)
    print(f"no fault in {options.steps} steps: {dict(done.most_common())}")


if __name__ == "__main__":
    main()
