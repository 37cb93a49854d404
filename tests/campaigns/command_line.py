"""What the campaigns' command lines share."""

import argparse
import tempfile
from pathlib import Path

from tests import support


def parser(module, example):
    program = f"python -m {module.__spec__.name}"
    made = argparse.ArgumentParser(
        prog=program,
        description=module.__doc__,
        epilog=f"example: {program} {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    made.add_argument("--seed", type=int, default=1, help="the same seed gives the same steps (default: 1)")
    return made


def folder_of_commands(text):
    folder = Path(text).absolute()
    if not (folder / "msd-hooks").exists():
        raise argparse.ArgumentTypeError(f"{folder} has no msd-hooks; name the bin folder of an install")
    return folder


def scratch(name):
    """A folder that outlives a failed run."""
    return Path(tempfile.mkdtemp(prefix=f"msd-{name}-")).resolve()


def installed_host():
    return support.host_command(support.run(support.HOST_TOOLS / "install").stdout)
