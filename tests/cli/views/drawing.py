import io
import os
import subprocess

from rich.console import Console


def in_terminal(*command, **environment):
    ours, theirs = os.openpty()
    subprocess.run(command, stdout=theirs, env=os.environ | {"TERM": "xterm"} | environment, check=True)
    os.close(theirs)
    with open(ours, "rb", 0) as screen:
        return screen.read(65536).decode()


def drawn(view, subject, width=200, now=0, **options):
    """A view as plain text."""
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(view(subject, width, now, **options))
    return "\n".join(line.rstrip() for line in console.file.getvalue().splitlines())
