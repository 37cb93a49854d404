"""A real tmux server of a test's own, and a client on it that the test types into."""

import os
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from tests import needs
from tests.support import run, wait_for

_AS_A_TERMINAL = "import os, sys; os.login_tty(int(sys.argv[1])); os.execvp(sys.argv[2], sys.argv[2:])"


class Server:
    def __init__(self, socket):
        self.socket = socket

    def __call__(self, *words):
        return run(needs.program("tmux"), "-u", "-f", os.devnull, "-S", self.socket, *words).stdout.rstrip("\n")

    def new_pane(self, *command):
        """In a window that nobody looks at. Gives what a session there is recorded with."""
        facts = self("new-window", "-d", "-P", "-F", "#{pane_id} #{pane_pid} #{pane_tty}", *(command or ["cat", "-"]))
        pane, pid, tty = facts.split()
        return {"pane": pane, "pid": int(pid), "tty": tty, "socket": str(self.socket)}

    def screen(self, pane):
        return self("capture-pane", "-p", "-t", pane)

    def variables(self):
        """Those of a command that one of its keys runs."""
        return {"TMUX": f"{self.socket},1,0"}


@contextmanager
def server(columns=120, lines=40):
    with tempfile.TemporaryDirectory(prefix="tmux-") as folder:  # A socket's path must be short.
        started = Server(Path(folder, "socket").resolve())
        started("new-session", "-d", f"-x{columns}", f"-y{lines}", "cat", "-")
        try:
            yield started
        finally:
            run("tmux", "-S", started.socket, "kill-server", check=False)


class Client:
    def __init__(self, socket, terminal):
        self._server, self._terminal = Server(socket), terminal
        self._drawn = bytearray()
        threading.Thread(target=self._drain, daemon=True).start()

    def _drain(self):
        with suppress(OSError):
            while chunk := os.read(self._terminal, 65536):
                self._drawn += chunk

    def drawn(self):
        return self._drawn.decode(errors="replace")

    def type(self, keys):
        os.write(self._terminal, keys.encode())

    def pane(self):
        return self._server("list-clients", "-F", "#{pane_id}")


@contextmanager
def attached(socket):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (50, 200))
    command = [sys.executable, "-c", _AS_A_TERMINAL, str(theirs), "tmux", "-u", "-S", socket, "attach"]
    with subprocess.Popen(command, pass_fds=[theirs], env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        client = Client(socket, ours)
        try:
            wait_for(client.pane)
            yield client
        finally:
            process.kill()
    os.close(ours)
