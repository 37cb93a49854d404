"""msd-loop without the start of a process, for tests that run it hundreds of times."""

from typing import NamedTuple

from tests.support import run


class Done(NamedTuple):
    status: int
    stdout: str
    stderr: str


def msd_loop(*words, stdin=""):
    done = run("msd-loop", *words, input=stdin, check=False)
    return Done(status=done.returncode, stdout=done.stdout, stderr=done.stderr)
