"""The folders that were given to `msd-hooks install --global --watch`.

People keep this file among their dotfiles, so a folder in the home is listed as `~/code`.
"""

import json
from pathlib import Path

from msd_publisher.errors import SettingsError
from msd_publisher.system import files, jsonc, paths
from msd_publisher.system.text import decode
from msd_publisher.workspace import settings

_HOME = "~"


def file() -> Path:
    return Path(settings.user_file()).with_name("watched.json")


def folders() -> list[Path]:
    """Absolute paths, in the order given. One may be gone by now. Raises SettingsError."""
    remedy = 'Write it like ["~/code"], or delete it.'
    try:
        listed = jsonc.load(decode(files.read(file()) or b"").strip() or "[]")
    except ValueError as error:
        raise SettingsError(f"{file()} is not valid JSON: {error}.", remedy) from error
    if not isinstance(listed, list) or not all(isinstance(name, str) for name in listed):
        raise SettingsError(f"{file()} does not hold a list of folders.", remedy)
    return [_folder_named(name) for name in listed]


def as_text(folders: list[Path]) -> str:
    return json.dumps([_name_of(folder) for folder in folders], indent=2) + "\n"


def _folder_named(name: str) -> Path:
    folder = Path(name)
    return paths.real(folder.expanduser()) if folder.parts[:1] == (_HOME,) else folder


def _name_of(folder: Path) -> str:
    home = paths.real(Path.home())
    if folder.is_relative_to(home):
        return (_HOME / folder.relative_to(home)).as_posix()
    return str(folder)
