"""Our commands without the start of a process, for tests that are about what a command does."""

import io
import os
import shutil
import subprocess
import sys
import sysconfig
import threading
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from unittest import mock

_MODULES = {
    name: f"msd_publisher.cli.{name[4:]}.command" for name in ("msd-hooks", "msd-loop", "msd-publish", "msd-state")
}
# These words reach a shortcut, read the real stdin, or stay until a signal comes.
_NEED_A_PROCESS = {"line", "jump", "--follow", "--marker", "--serve", "--serve-subfolders", "--leave"}


def can_call(words, options):
    """A command that is given by its path always gets a process. So does another install, and any other option."""
    is_plain = options.keys() <= {"cwd", "env", "input"} and _NEED_A_PROCESS.isdisjoint(words)
    if words[0] not in _MODULES or not is_plain:
        return False
    environment = options.get("env") or os.environ
    if any(name.startswith("PYTHON") and os.environ.get(name) != value for name, value in environment.items()):
        return False
    found = shutil.which(words[0], path=environment.get("PATH", ""))
    is_this_install = found is not None and Path(found).parent == Path(sysconfig.get_path("scripts"))
    return is_this_install and threading.current_thread() is threading.main_thread()


def _stream(text=""):
    return io.TextIOWrapper(
        io.BytesIO(text.encode()), encoding="utf-8", errors="replace", newline="", write_through=True
    )


def call(words, *, cwd=None, env=None, input=""):
    out, err = _stream(), _stream()
    with (
        chdir(cwd or os.getcwd()),
        mock.patch.dict(os.environ, env or {}, clear=env is not None),
        mock.patch.object(sys, "argv", [os.path.join(sysconfig.get_path("scripts"), words[0]), *words[1:]]),
        mock.patch.object(sys, "stdin", _stream(input)),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            status = import_module(_MODULES[words[0]]).main(words[1:])
        except SystemExit as usage:
            status = usage.code
    return subprocess.CompletedProcess(words, status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
