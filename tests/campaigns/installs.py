"""A second install of the commands, in which every Python first imports some modules of ours.

PYTHONPATH would not do, since the marker keeps it from the background.
"""

import compileall
import shutil
import sysconfig
import venv
from pathlib import Path

import msd_publisher
from tests.support import write

COMMANDS = Path(sysconfig.get_path("scripts"))


def with_plugins(folder, plugins):
    """The folder of the new commands."""
    venv.create(folder, symlinks=True)
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    packages, commands = Path(paths["purelib"]), Path(paths["scripts"])

    # On a full disk Python may cache a module's bytecode cut short, which would break the first install too.
    compileall.compile_dir(Path(msd_publisher.__file__).parent, quiet=2)  # Worlds race to do it.
    start_up = [
        "import sys; sys.dont_write_bytecode = True",
        f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})",
    ]
    for plugin in plugins:
        shutil.copy(plugin, packages)
        start_up.append(f"import {plugin.stem}")
    write(packages / "plugins.pth", "\n".join(start_up))

    for command in COMMANDS.glob("msd-*"):
        text = command.read_text(encoding="utf-8")
        write(commands / command.name, text.replace(str(COMMANDS), str(commands))).chmod(0o755)
    return commands
