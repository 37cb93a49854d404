"""Real commands, and waiting for them. Nothing here imports the package, so any checkout can be measured."""

import ctypes
import subprocess
import time
from contextlib import contextmanager

import psutil

_STAMPS_TRUSTED_AFTER = 2.5
_PR_SET_CHILD_SUBREAPER = 36
_LONGEST_WAIT = 60

_staying = set()  # the pids of the watchers and followers that run now


class RunError(Exception):
    """Something could not be measured."""


def run(*command, **options):
    """Run a command to its end, with its output as text."""
    words = [str(word) for word in command]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", **options)
    if done.returncode:
        raise RunError(f"{' '.join(words)} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done


def git(folder, *words):
    return run("git", *words, cwd=folder).stdout


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", "work")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def wait_for(condition, timeout=_LONGEST_WAIT, every=0.05):
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise RunError(f"still false after {timeout} s: {condition}")
        time.sleep(every)


def adopt_detached_processes():
    """From now on, what a hook leaves running becomes our child. So we can wait for it, and count its CPU time."""
    if ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise RunError("this system does not let us adopt detached processes")


def settle():
    """Wait until all that hooks have started has ended, and each watcher or follower is idle."""
    while detached := [child for child in psutil.Process().children() if child.pid not in _staying]:
        _, alive = psutil.wait_procs(detached, _LONGEST_WAIT)
        if alive:
            raise RunError(f"{alive[0].cmdline()} does not end")
    for pid in _staying:
        _wait_until_idle(psutil.Process(pid))


def _wait_until_idle(process):
    def has_slept():
        time.sleep(0.01)
        threads = process.threads()
        try:
            return all(psutil.Process(thread.id).status() == psutil.STATUS_SLEEPING for thread in threads)
        except psutil.NoSuchProcess:  # A thread has just ended.
            return False

    wait_for(has_slept, every=0)


def publish_at_rest(*projects):
    """Publish plans that nobody has touched for a while. A file's stamp is not trusted while it is new."""
    run("msd-publish", *projects)
    time.sleep(_STAMPS_TRUSTED_AFTER)
    run("msd-publish", *projects)


@contextmanager
def staying(*command, stdout, stdin=subprocess.DEVNULL, **options):
    """A command that runs until the `with` block ends."""
    with subprocess.Popen([str(word) for word in command], stdin=stdin, stdout=stdout, **options) as process:
        _staying.add(process.pid)
        try:
            yield process
        finally:
            _staying.remove(process.pid)
            process.terminate()


@contextmanager
def watching(output, *words, projects=1):
    """A real msd-watch, once it has written to the file `output` that it watches so many projects."""
    with output.open("w") as file, staying("msd-watch", *words, stdout=file) as watcher:
        wait_for(lambda: output.read_text(encoding="utf-8").count("watching") >= projects, timeout=600, every=0.2)
        yield psutil.Process(watcher.pid)
