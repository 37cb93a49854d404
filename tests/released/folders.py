"""A project or a home folder as JSON that names no path of the machine, and back."""

import hashlib
import json
import os
import re
from pathlib import Path

from tests.support import git, write

IDENTITY = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "Test"), ("EMAIL", "test@example.invalid"))
}
_OF_GIT = re.compile(r"\.git/(?!hooks|info/exclude|config$|msd)|.*\.sample$")


def pack(folder, scripts):
    """Every file but git's own. A receipt's name and digest depend on the paths, so it is kept as their parts."""
    entries = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if _OF_GIT.match(name):
            continue
        if path.is_symlink():
            entries[name] = {"link": without_paths(os.readlink(path), folder, scripts)}
        elif path.is_file():
            text = without_paths(path.read_bytes().decode("latin-1"), folder, scripts)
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
            path.unlink(missing_ok=True)
            path.symlink_to(with_paths(entry["link"], folder, scripts))
            continue
        text = entry["latin-1"].encode("latin-1").decode(errors="surrogateescape")
        path.write_bytes(with_paths(text, folder, scripts).encode(errors="surrogateescape"))
        path.chmod(0o755 if entry["executable"] else 0o644)
        if "receipt" in entry:
            receipt = entry["receipt"] | {"wired": hashlib.sha256(path.read_bytes()).hexdigest()}
            write(folder / _receipt_name(folder, name), json.dumps(receipt))


def restore_project(folder, entries, scripts, tracked=()):
    """A new repository with those files. The `tracked` ones are committed, and no hook sees that."""
    folder.mkdir(parents=True)
    git(folder, "init", "-q")
    unpack({name: entries[name] for name in tracked}, folder, scripts)
    if tracked:
        git(folder, "add", "-f", *tracked)
        git(folder, "commit", "-q", "-m", "start")
    unpack(entries, folder, scripts)
    return folder


def without_paths(text, folder, scripts):
    for name, path in _places(folder, scripts).items():
        text = text.replace(path, name)
    return text


def with_paths(text, folder, scripts):
    for name, path in _places(folder, scripts).items():
        text = text.replace(name, path)
    return text


def _places(folder, scripts):
    places = {"@HOME@": str(Path.home()), "@SCRIPTS@": scripts}
    if folder == Path.home():
        return places
    return {"@PROJECT@": str(folder)} | places


def _receipt_name(folder, config):
    receipts = ".local/state/msd-publisher" if folder == Path.home() else ".git"
    return f"{receipts}/msd-receipt." + hashlib.sha256(os.fsencode(f"{folder}\0{folder / config}")).hexdigest()[:16]
