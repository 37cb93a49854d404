"""A stand-in for `systemctl --user`, which really runs our unit. It keeps its notes beside the command."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

UNIT = ".config/systemd/user/msd-publisher.service"


def main():
    notes = Path(sys.argv[0]).parent
    verb = sys.argv[2]
    with (notes / "calls").open("a") as calls:
        print(verb, file=calls)
    if verb in ("stop", "restart"):
        stop(notes)
    if verb == "restart":
        start(notes)
    if verb == "show" and sys.argv[3].endswith("SubState"):
        print("running" if (notes / "pid").exists() else "dead")
    elif verb == "show":
        print((notes / "load-state").read_text() if (notes / "load-state").exists() else "loaded")


def start(notes):
    """As with the real one, it is no failure of the call that the program cannot start."""
    with suppress(FileNotFoundError):
        unit = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", UNIT.removeprefix(".config/"))
        line = re.search("^ExecStart=:(.*)", unit.read_text(encoding="utf-8"), re.M)[1]
        meanings = {"%h": str(Path.home()), "%%": "%", r"\x22": '"'}
        words = [re.sub(r"%h|%%|\\x22", lambda found: meanings[found[0]], word) for word in shlex.split(line)]
        with open(os.devnull, "r+") as nothing:
            child = subprocess.Popen(words, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True)
        (notes / "pid").write_text(str(child.pid))


def stop(notes):
    with suppress(FileNotFoundError, psutil.NoSuchProcess):
        pid = int((notes / "pid").read_text())
        (notes / "pid").unlink()
        process = psutil.Process(pid)
        process.terminate()
        while process.status() != psutil.STATUS_ZOMBIE:
            with suppress(psutil.TimeoutExpired):
                process.wait(0.05)
