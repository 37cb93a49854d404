"""Asking a tmux server about its panes and clients, and telling it what to show. We never read or type into a pane.

`msd-state line` comes here, so tmux is started without `subprocess`, which takes longer to load than tmux to answer.
"""

import os
import select
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

from msd_publisher.system import streams, timing

_KILL = 9
_PANES = ("list-panes", "-a", "-F", "pane\t#{pane_id}\t#{pane_tty}\t#{pane_title}")
_CLIENTS = ("list-clients", "-F", "client\t#{client_name}\t#{pane_id}\t#{client_activity}\t#{client_flags}")
_MESSAGE_MILLISECONDS = "10000"


class Pane(SimpleNamespace):
    tty: str
    title: str


class Client(SimpleNamespace):
    name: str
    pane: str  # its active one
    last_input: int  # seconds since the epoch
    is_focused: bool


class Server(SimpleNamespace):
    """Both are empty when it does not answer."""

    socket: str
    panes: dict[str, Pane]
    clients: list[Client]  # the one with the latest input first


class Servers(dict[str, Server]):
    """By socket. Each is asked once, when it is first needed."""

    def __missing__(self, socket: str) -> Server:
        self[socket] = _ask(socket)
        return self[socket]


def pane_and_socket(environment: dict[str, str]) -> tuple[str, str]:
    """Those of a process with these variables; empty outside tmux."""
    pane, socket = environment.get("TMUX_PANE", ""), socket_in(environment)
    is_a_pane = pane.startswith("%") and pane[1:].isdecimal()
    return (pane, socket) if is_a_pane and socket else ("", "")


def socket_in(environment: dict[str, str]) -> str:
    socket = environment.get("TMUX", "").rsplit(",", 2)[0]
    return socket if os.path.isabs(socket) else ""


def switch(server: Server, client: Client, pane: str) -> bool:
    return _run(server.socket, "switch-client", "-c", client.name, "-t", pane) is not None


def show(server: Server, client: Client, message: str) -> bool:
    """In the status line, until a key is pressed. There `#` starts a format or a command, and `%` a date."""
    text = streams.inert(message).replace("#", "##").replace("%", "%%")
    words = (
        "display-message",
        "-d",
        _MESSAGE_MILLISECONDS,
        "-c",
        client.name,
        "--",
        f"{text} ",
    )  # A last `;` would split.
    return _run(server.socket, *words) is not None


def _ask(socket: str) -> Server:
    """With no socket, it is the user's usual server."""
    server = Server(socket=socket, panes={}, clients=[])
    for line in (_run(socket, *_PANES, ";", *_CLIENTS) or "").split("\n"):
        match line.split("\t"):
            case ["pane", pane, tty, *title]:
                server.panes[pane] = Pane(tty=tty, title=" ".join(title))
            case ["client", name, pane, last_input, flags] if last_input.isdecimal():
                is_focused = "focused" in flags.split(",")
                server.clients.append(Client(name=name, pane=pane, last_input=int(last_input), is_focused=is_focused))
    server.clients.sort(key=lambda client: client.last_input, reverse=True)
    return server


def _run(socket: str, *words: str) -> str | None:
    """What tmux prints; None when it fails, hangs or is not installed."""
    program = _program()
    if sys.platform == "win32" or program is None:
        return None
    command = [program, "-u", *(["-S", socket] if socket else []), *words]
    ours, theirs = os.pipe()
    actions: list[tuple[object, ...]] = [(os.POSIX_SPAWN_DUP2, theirs, 1)]
    actions += [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 2)]
    with open(ours, "rb", buffering=0), suppress(OSError, ValueError):
        try:
            pid = os.posix_spawn(program, command, os.environ, file_actions=actions)
        finally:
            os.close(theirs)
        output = _read_in_time(ours)
        if output is None:
            os.kill(pid, _KILL)
        if os.waitpid(pid, 0)[1] == 0 and output is not None:
            return output.decode(errors="replace")
    return None


def _read_in_time(descriptor: int) -> bytes | None:
    if sys.platform == "win32":
        return None
    deadline = time.monotonic() + timing.TMUX_TIMEOUT
    waiting = select.poll()
    waiting.register(descriptor)
    output = b""
    while waiting.poll(max(deadline - time.monotonic(), 0) * 1000):
        if not (chunk := os.read(descriptor, 65536)):
            return output
        output += chunk
    return None


def _program() -> str | None:
    """A relative entry of PATH would lead into a repository."""
    places = (os.path.join(folder, "tmux") for folder in os.get_exec_path() if os.path.isabs(folder))
    return next((place for place in places if os.path.isfile(place)), None)
