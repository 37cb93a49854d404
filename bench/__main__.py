"""The benchmark. It installs a wheel of a checkout, and prints the table of docs/performance.md.

example: python -m bench --source ../release marker cold
"""

import argparse
import os
import platform
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from bench import commands, growth, hooks, sessions, watcher
from bench.session import TABLE_HEAD, Bench
from bench.support import RunError, adopt_detached_processes, run, settle, write

CHECKOUT = Path(__file__).resolve().parent.parent
HOST_VERSION = "1.14.0"

# A section's docstring gives its method.
SECTIONS = {
    "marker": hooks.marker,
    "agent": hooks.agent,
    "quiet": hooks.quiet,
    "commit": hooks.commit,
    "line": commands.line,
    "cold": commands.cold,
    "large": commands.large,
    "detail": commands.detail,
    "projects": commands.projects,
    "latency": watcher.latency,
    "going": sessions.going,
    "telling": sessions.telling,
    "idle": sessions.idle,
    "growth": growth.tenfold,
    "fleet": watcher.fleet,
}


def _parse():
    parser = argparse.ArgumentParser(
        prog="python -m bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"default: all of {', '.join(SECTIONS)}")
    parser.add_argument("--source", type=Path, default=CHECKOUT, metavar="DIR", help="the checkout to measure")
    parser.add_argument("--quick", action="store_true", help="only see that the sections run; the figures mean nothing")
    options = parser.parse_args()
    for name in options.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name}; choose from {', '.join(SECTIONS)}")
    if not (options.source / "pyproject.toml").is_file():
        parser.error(f"{options.source} has no pyproject.toml; give --source the top of a checkout")
    if sys.platform != "linux":
        parser.error("it follows detached processes in a way that only Linux offers")
    if not (shutil.which("node") and shutil.which("npm")):
        parser.error("the rival is GSD itself, which needs node 20+ and npm")
    if not shutil.which("tmux"):
        parser.error("its agents sit in tmux, which is not installed")
    return options


def _install_package(source, folder):
    """The folder of the installed commands. An editable install could compile at every start."""
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, source)
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "--upgrade", "pip")  # as pipx does; an older one's commands import `re`
    run(folder / "venv/bin/pip", "install", *folder.glob("*.whl"), "pre-commit")
    return folder / "venv/bin"


def _install_host(folder):
    package = f"@opengsd/gsd-core@{HOST_VERSION}"
    run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder, package)
    return [shutil.which("node"), str(folder / "node_modules/@opengsd/gsd-core/gsd-core/bin/gsd-tools.cjs")]


def _machine():
    """The sentence that stands above the table."""
    processor = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"), re.M)
    programs = [
        f"Python {platform.python_version()}",
        f"git {run('git', '--version').stdout.split()[2]}",
        f"{Path(shutil.which('sh')).resolve().name} as `sh`",
        f"node {run('node', '--version').stdout.strip().removeprefix('v')}",
        f"GSD {HOST_VERSION}",
    ]
    cores = f"{len(os.sched_getaffinity(0))} cores ({processor[1] if processor else platform.machine()})"
    return f"Measured on Linux, on {cores}, with {', '.join(programs)}."


def _move_in(home, path):
    """Give this process a new home folder, and nothing else of the user's."""
    write(home / ".gitconfig", "[user]\nname = Bench\nemail = bench@example.invalid\n[maintenance]\nauto = false\n")
    os.environ.clear()
    os.environ.update(HOME=str(home), PATH=path, LANG="C.UTF-8", GIT_CONFIG_NOSYSTEM="1")
    os.chdir(home)


def _run_section(name, bench):
    """Print a section's rows, and say whether it ran to its end. An older checkout lacks some commands."""
    start = time.monotonic()
    try:
        SECTIONS[name](bench)
        settle()
    except RunError as error:
        print(f"{name} stopped: {error}", file=sys.stderr)
        return False
    print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return True


def main():
    options = _parse()
    adopt_detached_processes()
    stopped = []
    with tempfile.TemporaryDirectory(prefix="msd-bench-") as temporary:
        folder = Path(temporary).resolve()
        path = f"{_install_package(options.source, folder)}{os.pathsep}{os.environ['PATH']}"
        host = _install_host(folder / "host")
        print(f"{_machine()}\n\n{TABLE_HEAD}", flush=True)
        for name in dict.fromkeys(options.sections or SECTIONS):
            _move_in(folder / name / "home", path)
            if not _run_section(name, Bench(folder=folder / name, host=host, quick=options.quick)):
                stopped.append(name)
    if stopped:
        sys.exit(f"These sections did not finish: {', '.join(stopped)}")


if __name__ == "__main__":
    main()
