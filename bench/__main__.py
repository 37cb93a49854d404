"""The benchmark: python -m bench [SECTION...]

Builds a wheel, installs it outside the checkout, and prints each figure as a ratio to a rival that
was measured in the same run. docs/performance.md has the method.
"""

import os
import sys
import tempfile
from pathlib import Path

from bench import commands, hooks, reading, watcher
from bench.measure import Bench
from tests.support import CHECKOUT, HOST_TOOLS, host_command, run

SECTIONS = {
    "marker": commands.marker,
    "publish": commands.publish,
    "line": commands.line,
    "loops": commands.loops,
    "warm": reading.warm,
    "linear": reading.linear,
    "hooks": hooks.overhead,
    "latency": watcher.latency,
    "fleet": watcher.fleet,
    "soak": watcher.soak,
}


def main(chosen):
    if unknown := set(chosen) - set(SECTIONS):
        sys.exit(f"no section {unknown.pop()}; there are: {' '.join(SECTIONS)}")
    with tempfile.TemporaryDirectory(prefix="msd-bench-") as name:
        folder = Path(name).resolve()
        run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, CHECKOUT, timeout=900)
        run(sys.executable, "-m", "venv", folder / "venv")
        run(folder / "venv/bin/pip", "install", *folder.glob("*.whl"), timeout=900)
        paths = [folder / "venv/bin", Path(sys.executable).parent, os.environ["PATH"]]
        os.environ["PATH"] = os.pathsep.join(map(str, paths))
        os.environ.update(XDG_CONFIG_HOME=str(folder), GIT_CONFIG_GLOBAL=str(folder / "gitconfig"))
        (folder / "gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n")
        os.chdir(folder)
        bench = Bench(folder, host_command(run(HOST_TOOLS / "install").stdout))
        for section in chosen or SECTIONS:
            SECTIONS[section](bench)


if __name__ == "__main__":
    main(sys.argv[1:])
