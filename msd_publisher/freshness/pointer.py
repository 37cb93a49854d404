"""The workstream that one terminal or agent session has chosen: by a variable, or by a pointer that the host keeps."""

import os

from msd_publisher.errors import FileError
from msd_publisher.freshness import finder
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system import files, streams, variables
from msd_publisher.system.files import AnyPath

# The first that is set names the session.
KEYS = (
    "GSD_SESSION_KEY",
    "CODEX_THREAD_ID",
    "CLAUDE_SESSION_ID",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "OPENCODE_SESSION_ID",
    "GEMINI_SESSION_ID",
    "CURSOR_SESSION_ID",
    "WINDSURF_SESSION_ID",
    "TERM_SESSION_ID",
    "WT_SESSION",
    "TMUX_PANE",
    "ZELLIJ_SESSION_NAME",
)
USUAL_ROOT = ""  # stands for the planning root that is meant when nothing names one
LARGEST = 4096  # bytes in a pointer
_LONGEST_TOKEN = 160


def root_meant(project: str, ledger: Ledger, workstream: str | None = None) -> str:
    """Its path from `.planning/`, as far as variables and pointers tell. `workspace.roots` has the whole rule."""
    sub_project = named_by_variable("PROJECT", ledger)
    workstream = workstream or named_by_variable("WORKSTREAM", ledger)
    planning = os.path.join(project, finder.PLANNING)
    if not workstream and os.path.isdir(os.path.join(planning, sub_project, "workstreams")):
        workstream = _name_in(of_this_session(planning, ledger))
    return "/".join(filter(None, [sub_project, workstream and f"workstreams/{workstream}"]))


def _name_in(file: str | None) -> str:
    try:
        return os.fsdecode((file and files.read(file, LARGEST)) or b"").strip()
    except FileError:
        return ""


def of_this_session(planning: AnyPath, ledger: Ledger) -> str | None:
    """The path of this session's pointer; None outside a session, or when no session has one."""
    sessions = os.path.join(_temporary_folder(ledger), "gsd-workstream-sessions")
    key = _session_key(ledger)
    if key is None or not ledger.exists(sessions):
        return None

    from hashlib import sha1  # It loads OpenSSL, and most users have no such pointer.

    digest = sha1(os.fsencode(os.path.realpath(planning)), usedforsecurity=False).hexdigest()
    return os.path.join(sessions, digest[:16], key)


def named_by_variable(name: str, ledger: Ledger) -> str:
    """The `PROJECT` or the `WORKSTREAM` that the environment names."""
    return ledger.variable(f"MSD_{name}").strip() or ledger.variable(f"GSD_{name}").strip()


def _session_key(ledger: Ledger) -> str | None:
    for name in KEYS:
        if token := _token(ledger.variable(name)):
            return f"{name.lower().replace('_', '-')}-{token}"
    if token := _token(_terminal(ledger).removeprefix("/dev/")):
        return f"tty-{token}"
    return None


def _terminal(ledger: Ledger) -> str:
    if named := ledger.variable("TTY") or ledger.variable("SSH_TTY"):
        return named
    return streams.terminal_name()


def _token(value: str) -> str:
    """Each run of other characters becomes one `_`: `%3` gives `3`, and `pts/0` gives `pts_0`."""
    spaced = "".join(char if _is_plain(char) else " " for char in value)
    return "_".join(spaced.split()).strip("_")[:_LONGEST_TOKEN]


def _is_plain(char: str) -> bool:
    return char.isascii() and (char.isalnum() or char in "._-")


def _temporary_folder(ledger: Ledger) -> str:
    return next(filter(None, map(ledger.variable, variables.TEMPORARY)), "/tmp")
