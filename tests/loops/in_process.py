"""msd-loop without the start of a process, for tests that run it hundreds of times."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from msd_publisher.cli import loop


class Done(NamedTuple):
    status: int
    stdout: str
    stderr: str


def _stream(text=""):
    return io.TextIOWrapper(
        io.BytesIO(text.encode()), encoding="utf-8", errors="replace", newline="", write_through=True
    )


def msd_loop(*words, stdin=""):
    out, err = _stream(), _stream()
    with (
        mock.patch.object(sys, "argv", ["msd-loop", *map(str, words)]),
        mock.patch.object(sys, "stdin", _stream(stdin)),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            status = loop.main()
        except SystemExit as usage:
            status = usage.code
    return Done(status=status, stdout=out.buffer.getvalue().decode(), stderr=err.buffer.getvalue().decode())
