"""A folder as JSON that names no path of the machine, and back."""

import hashlib
import json
import os
import re

from tests.support import write

_OF_GIT = re.compile(r"\.git/(?!hooks|info/exclude|msd-)|.*\.sample$")
_RECEIPT = ".git/msd-receipt."


def pack(folder, scripts):
    """Every file but git's own. A receipt's name and digest depend on the paths, so it is kept as their parts."""
    entries = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if _OF_GIT.match(name):
            continue
        if path.is_symlink():
            entries[name] = {"link": os.readlink(path)}
        elif path.is_file():
            text = path.read_bytes().decode("latin-1")
            text = text.replace(str(folder), "@PROJECT@").replace(scripts, "@SCRIPTS@")
            entries[name] = {"latin-1": text, "executable": bool(path.stat().st_mode & 0o100)}
    for name in list(entries):
        if receipt := entries.pop(_receipt_name(folder, name), None):
            entries[name]["receipt"] = json.loads(receipt["latin-1"]) | {"wired": "@DIGEST@"}
    return entries


def unpack(entries, folder, scripts):
    for name, entry in entries.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if "link" in entry:
            path.symlink_to(entry["link"])
            continue
        text = entry["latin-1"].replace("@PROJECT@", str(folder)).replace("@SCRIPTS@", scripts)
        path.write_bytes(text.encode("latin-1"))
        path.chmod(0o755 if entry["executable"] else 0o644)
        if "receipt" in entry:
            receipt = entry["receipt"] | {"wired": hashlib.sha256(path.read_bytes()).hexdigest()}
            write(folder / _receipt_name(folder, name), json.dumps(receipt))


def _receipt_name(folder, config):
    return _RECEIPT + hashlib.sha256(os.fsencode(f"{folder}\0{folder / config}")).hexdigest()[:16]
