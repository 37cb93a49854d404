"""The TypeScript tools, and the types that they make from the schemas: `python -m tests.typescript`."""

import json
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock

from tests.support import CHECKOUT, run

SCHEMAS = CHECKOUT / "msd_publisher" / "schemas"
TYPE_NAMES = {"state-1.0": "State", "state-1.1": "State", "overview": "Overview", "loop-state-2": "LoopState"}
_PACKAGES = ("typescript@7.1.2", "json-schema-to-typescript@16.0.0", "@types/node@20.19.43")


def modules():
    """The `node_modules` that holds the tools. They are installed from npm on first use."""
    prefix = Path(tempfile.gettempdir(), "msd-typescript", "-".join(name.rpartition("@")[2] for name in _PACKAGES))
    with FileLock(prefix / "lock"):
        if not (prefix / "installed").exists():
            quietly = ("--silent", "--ignore-scripts", "--no-audit", "--no-fund")
            run(shutil.which("npm"), "install", *quietly, "--prefix", prefix, *_PACKAGES, timeout=600)
            (prefix / "installed").touch()
    return prefix / "node_modules"


def tool(name):
    return shutil.which(name, path=modules() / ".bin")


def declarations(name):
    schema = json.loads((SCHEMAS / f"{name}.schema.json").read_bytes())
    banner = f"// Made from {name}.schema.json by `make types`. Do not edit."
    named = json.dumps(schema | {"title": TYPE_NAMES[name]})
    return run(tool("json2ts"), "--no-additionalProperties", "--bannerComment", banner, input=named).stdout


if __name__ == "__main__":
    for name in TYPE_NAMES:
        (SCHEMAS / f"{name}.d.ts").write_text(declarations(name), encoding="utf-8", newline="\n")
