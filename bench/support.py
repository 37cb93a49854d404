"""Real commands, and waiting on conditions. Nothing here imports the package, so any checkout can be measured."""

import os
import subprocess
import time
from contextlib import suppress

import psutil

_STAMPS_TRUSTED_AFTER = 2.5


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


def script(path, body):
    write(path, f"#!/bin/sh\n{body}\n").chmod(0o755)
    return path


def files_in(folder):
    """When each file below a folder was last written."""
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def wait_for(condition, timeout=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise RunError(f"still false after {timeout} s: {condition}")
        time.sleep(0.005)
    return value


def runtime(project):
    """The folder of a project's markers. Version 0.1.0 kept it in the work tree."""
    in_git = project / ".git/msd"
    return in_git if in_git.is_dir() else project / ".planning/.cache/msd"


def has_marker(project):
    return any(name.startswith(("dirty", "claimed.")) for name in os.listdir(runtime(project)))


def _is_publisher(process, project):
    with suppress(psutil.Error):
        return process.cmdline()[-2:] == ["--serve", str(project)]
    return False


def settle(project):
    """Wait until a project's markers are answered and its detached publisher has ended."""
    if runtime(project).is_dir():
        wait_for(lambda: not has_marker(project))
        wait_for(lambda: not any(_is_publisher(process, project) for process in psutil.process_iter()))


def publish_at_rest(project):
    """Publish a plan that nobody has touched for a while. A file's stamp is not trusted while it is new."""
    run("msd-publish", project)
    time.sleep(_STAMPS_TRUSTED_AFTER)
    run("msd-publish", project)


class Watcher:
    """A real msd-watch, whose output goes to a file. A `with` block stops it."""

    def __init__(self, folder, *words):
        self._out = folder / "watcher.out"
        with self._out.open("w") as out:
            self.process = subprocess.Popen(["msd-watch", *map(str, words)], stdout=out, stderr=out)

    def out(self):
        return self._out.read_text(encoding="utf-8")

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
