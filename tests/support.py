"""Small plans, real commands and waiting on conditions."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager, suppress
from importlib import resources
from pathlib import Path

import psutil
from jsonschema import Draft202012Validator

import msd_publisher
from msd_publisher.answer import contract
from msd_publisher.freshness import record
from msd_publisher.marker import liveness
from msd_publisher.system import files
from msd_publisher.workspace.project import Project
from tests import in_process, needs

CHECKOUT = Path(__file__).resolve().parent.parent
DATA = CHECKOUT / "tests" / "data"
HOST_TOOLS = CHECKOUT / "tests" / "host"
SCRIPTS = Path(sysconfig.get_path("scripts"))
MARK = str(SCRIPTS / ("msd-mark.cmd" if needs.WINDOWS else "msd-mark"))
# It prints a line once it runs, and lives until its stdin is closed.
CAT = [sys.executable, "-c", "import sys; print(flush=True); sys.stdin.read()"]


def run(*command, check=True, timeout=120, **options):
    """Run a command to its end, with its output as text. Most of ours are called in this process."""
    words = list(map(str, command))
    if in_process.can_call(words, options):
        done = in_process.call(words, **options)
    else:
        done = _start(words, timeout=timeout, **options)
    assert not (check and done.returncode), f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}"
    return done


def _start(words, **options):
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    elif needs.WINDOWS:  # It makes each line end a CRLF by itself.
        options["input"] = options["input"].replace("\r\n", "\n")
    program = _as_a_shell_finds(words[0], options.get("env") or os.environ)
    return subprocess.run([program, *words[1:]], capture_output=True, encoding="utf-8", **options)


def _as_a_shell_finds(program, environment):
    """Windows itself would look only for an .exe, and not on the PATH that the command is given."""
    if program in ("sh", "/bin/sh", "bash"):
        needs.require_sh()
    if needs.WINDOWS:
        return shutil.which(program, path=environment.get("PATH")) or program
    return program


def host_command(package):
    """The real host's command, from the folder that `tests/host/install` prints."""
    return [shutil.which("node"), f"{package.strip()}/gsd-core/bin/gsd-tools.cjs"]


def install_gsd(host, agent, home):
    """Into a home folder, by GSD's own installer."""
    installer = Path(host[1]).parents[2] / "bin/install.js"
    run(host[0], installer, f"--{agent}", "--global", cwd=home, env={"PATH": os.environ["PATH"], "HOME": str(home)})


def launcher_of(agents_folder):
    """The line of sh with which an install's workflows define `gsd_run`."""
    workflow = (agents_folder / "gsd-core/workflows/add-phase.md").read_text(encoding="utf-8")
    return re.search(r"(?m)^_GSD_SHIM_NAME=.*", workflow)[0]


def git(folder, *words, **options):
    if words[0] in ("clone", "fetch", "pull", "push"):
        needs.require_git_transport()
    return run("git", *words, cwd=folder, **options).stdout


def wait_for(condition, timeout=30):
    """The first true value of `condition()`."""
    deadline, pause = time.monotonic() + timeout, 0.005
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {timeout} s: {condition}"
        time.sleep(pause)
        pause = min(pause * 1.3, 0.04)  # Many conditions cost as much as the work that they wait for.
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
    path.write_text(text, encoding="utf-8", newline="")
    return path


def make_project(folder, *, repository=False, status="executing"):
    """A project of two phases, the first complete; with `repository`, committed to a new one."""
    write(folder / ".planning/ROADMAP.md", roadmap("Complete", "In Progress"))
    write(folder / ".planning/STATE.md", state(status))
    if repository:
        git(folder, "init", "-q")
        commit(folder)
    return folder


def remove_folder(folder, *, is_written_in=False):
    """Under Wine a deleted file stays in its folder for as long as someone reads it. A writer may make a new one."""
    may_fail_at_first = needs.WINE or is_written_in
    wait_for(lambda: shutil.rmtree(folder, ignore_errors=may_fail_at_first) or not folder.exists())


def commit(folder, message="work"):
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message)


def published(project, root=""):
    """The parsed `state.json`, or None."""
    data = files.read(str(project / ".planning" / root / "state.json"))  # Windows refuses a plain open during a rename.
    return None if data is None else json.loads(data)


def statuses(project, root=""):
    return [phase["status"] for phase in (published(project, root) or {"phases": []})["phases"]]


def finish_phase(project, *more):
    """Edit the plan so that both phases are complete."""
    write(project / ".planning/ROADMAP.md", roadmap("Complete", "Complete", *more))


def runtime(project):
    return Project(Path(project).resolve()).runtime


def is_on_record(project):
    """Whether the fast path would call its files fresh."""
    return record.is_current(project, runtime(project))


def command_line_of(process):
    """While a process execs, Linux shows its program and no command line. That is waited out."""
    words = []

    def is_known():
        words[:] = process.cmdline()
        return words or not os.path.exists(f"/proc/{process.pid}/exe")

    wait_for(is_known)
    return words


def publishers(folder):
    """The detached publishers of projects in or below a folder."""
    found, parents = [], set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            words = command_line_of(process)
            if not {"--serve", "--serve-subfolders"}.isdisjoint(words) and Path(words[-1]).is_relative_to(folder):
                found.append(process)
                parents.add(process.ppid())
    return [process for process in found if process.pid not in parents]  # On Windows each has a launcher.


def settle(folder):
    """Wait until the background has nothing left to do, in the folder or below it."""

    def idle():
        return not liveness.publisher_of(runtime(folder)) and not publishers(folder)

    wait_for(idle)


@contextmanager
def standing_still(processes):
    """Hold them where they are. A deletion in the very instant of a write is beyond the guarantee."""

    def each_that_is_left(action):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                action(process)

    each_that_is_left(psutil.Process.suspend)
    try:
        yield
    finally:
        each_that_is_left(psutil.Process.resume)


def before_next_call(monkeypatch, owner, name, action):
    """Run `action` once, just before the next call of a function."""
    function = getattr(owner, name)

    def interleaved(*arguments, **options):
        monkeypatch.setattr(owner, name, function)
        action()
        return function(*arguments, **options)

    monkeypatch.setattr(owner, name, interleaved)


def is_fresh(project):
    return contract.same(published(project), msd_publisher.build(project).to_dict())


def script(path, body, interpreter="/bin/sh"):
    needs.require_sh()
    write(path, f"#!{interpreter}\n{body}\n").chmod(0o755)
    return path


def with_git(folder, body):
    """An environment whose `git` runs `body`, and then the real one."""
    script(folder / "git", f'{body}\nexec {shutil.which("git")} "$@"')
    return os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def stand_in_for_systemctl(folder):
    """A folder for PATH. Its `systemctl` really runs our unit, and notes each call in the file `calls`."""
    body = f"import sys; sys.path.insert(0, {str(CHECKOUT)!r}); from tests.install.systemctl import main; main()"
    return script(folder / "systemctl", body, sys.executable).parent


HANG = "trap '' TERM; sleep 600"


def files_in(folder, skipped=()):
    """Every file's bytes, mode and mtime, and every link's target."""
    return {
        path.relative_to(folder).as_posix(): os.readlink(path)
        if path.is_symlink()
        else (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if not path.relative_to(folder).as_posix().startswith(skipped) and (path.is_symlink() or path.is_file())
    }


def contents(folder, skipped=()):
    """The same without the mtimes."""
    return {name: found if isinstance(found, str) else found[:2] for name, found in files_in(folder, skipped).items()}


def schema(name):
    return Draft202012Validator(
        json.loads((resources.files("msd_publisher") / f"schemas/{name}.schema.json").read_text())
    )


def resavings(text):
    """The same text as other editors and systems save it."""
    return {
        "crlf": text.replace("\n", "\r\n").encode(),
        "cr": text.replace("\n", "\r").encode(),
        "bom": text.encode("utf-8-sig"),
        "utf-16": text.replace("\n", "\r\n").encode("utf-16"),
        "utf-16-be": ("\ufeff" + text).encode("utf-16-be"),
        "no final newline": text.rstrip("\n").encode(),
        "trailing spaces": text.replace("\n", "  \n").encode(),
        "blank first line": ("\n" + text).encode(),
    }


class Watcher:
    """A real msd-watch, whose output goes to files."""

    def __init__(self, folder, *words, **options):
        self._out, self._err = folder / "out", folder / "err"
        with self._out.open("w") as out, self._err.open("w") as err:
            command = options.pop("command", ["msd-watch"])
            self.process = subprocess.Popen([*command, *map(str, words)], stdout=out, stderr=err, **options)

    def pids(self):
        """On Windows the command is a launcher, and the watcher is its descendant."""
        if not needs.WINDOWS:
            return [self.process.pid]
        return [self.process.pid, *(child.pid for child in psutil.Process(self.process.pid).children(recursive=True))]

    def processes(self):
        return [psutil.Process(pid) for pid in self.pids()]

    def is_named_in(self, text):
        return any(re.search(rf"pid {pid}\b", text) for pid in self.pids())

    def out(self):
        return self._out.read_text(encoding="utf-8")

    def err(self):
        return self._err.read_text(encoding="utf-8")

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()
