"""The folders that were given to `msd-hooks install --global --watch`.

People keep this file among their dotfiles, so a folder in the home is listed as `~/code`.
"""

import json
from pathlib import Path

from msd_publisher.system import json_files, paths
from msd_publisher.workspace import settings

_HOME = "~"


def file() -> Path:
    return Path(settings.user_file()).with_name("watched.json")


def folders() -> list[Path]:
    """Absolute paths, in the order given. One may be gone by now."""
    listed = json_files.load(file().resolve())
    if not isinstance(listed, list):
        return []
    return [_folder_named(name) for name in listed if isinstance(name, str)]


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
