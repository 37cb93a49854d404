"""The benchmark. It installs a wheel of a checkout, and prints the tables of docs/performance.md.

example: python -m bench --source ../release marker publish
"""

import argparse
import inspect
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from bench import agents, commands, growth, hooks, markers, watcher
from bench.session import TABLE_HEAD, Bench
from bench.support import RunError, run, write

CHECKOUT = Path(__file__).resolve().parent.parent
HOST_PACKAGE = "@opengsd/gsd-core@1.14.0"

# A section's docstring is its title and its method.
SECTIONS = {
    "marker": markers.marker,
    "quiet": markers.quiet,
    "agent": agents.agent,
    "global": agents.outside_a_project,
    "hooks": hooks.overhead,
    "publish": commands.publish,
    "line": commands.line,
    "projects": commands.projects,
    "loops": commands.loops,
    "folders": growth.folders,
    "linear": growth.linear,
    "latency": watcher.latency,
    "fleet": watcher.fleet,
    "soak": watcher.soak,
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
    if not (shutil.which("node") and shutil.which("npm")):
        parser.error("the rival is GSD itself, which needs node 20+ and npm")
    return options


def _install_package(source, folder):
    """The folder of the installed commands. An editable install could compile at every start."""
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, source)
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", *folder.glob("*.whl"), "charset-normalizer")  # for the floor
    return folder / "venv/bin"


def _install_host(folder):
    run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder, HOST_PACKAGE)
    return [shutil.which("node"), str(folder / "node_modules/@opengsd/gsd-core/gsd-core/bin/gsd-tools.cjs")]


def _move_in(home, path):
    """Give this process a new home folder, and nothing else of the user's."""
    write(home / ".gitconfig", "[user]\nname = Bench\nemail = bench@example.invalid\n[maintenance]\nauto = false\n")
    os.environ.clear()
    os.environ.update(HOME=str(home), PATH=path, LANG="C.UTF-8", GIT_CONFIG_NOSYSTEM="1")
    os.chdir(home)


def _run_section(name, bench):
    """Print a section, and say whether it ran to its end. An older checkout lacks some commands."""
    title, _, method = inspect.getdoc(SECTIONS[name]).partition("\n\n")
    print(f"## {title.removesuffix('.')}\n\nSection `{name}`. {method}\n\n{TABLE_HEAD}", flush=True)
    start = time.monotonic()
    try:
        SECTIONS[name](bench)
    except RunError as error:
        print(f"{name} stopped: {error}", file=sys.stderr)
        return False
    finally:
        print(flush=True)
    print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return True


def main():
    options = _parse()
    stopped = []
    with tempfile.TemporaryDirectory(prefix="msd-bench-") as temporary:
        folder = Path(temporary).resolve()
        installed = _install_package(options.source, folder)
        host = _install_host(folder / "host")
        # The hook runners stand beside the Python that runs this.
        path = os.pathsep.join([str(installed), str(Path(sys.executable).parent), os.environ["PATH"]])
        for name in dict.fromkeys(options.sections or SECTIONS):
            _move_in(folder / name / "home", path)
            if not _run_section(name, Bench(folder=folder / name, host=host, quick=options.quick)):
                stopped.append(name)
    if stopped:
        sys.exit(f"These sections did not finish: {', '.join(stopped)}")


if __name__ == "__main__":
    main()
