"""The folders that were given to `msd-hooks install --global --watch`.

They have a file of their own, because release 0.1.0 refuses a settings file with a key that it does not know.
"""

from pathlib import Path

from msd_publisher.system import json_files
from msd_publisher.workspace import settings


def file() -> Path:
    return Path(settings.user_file()).with_name("watched.json")


def folders() -> list[Path]:
    """Absolute paths, in the order given. One may be gone by now."""
    listed = json_files.load(str(file().resolve()))
    if not isinstance(listed, list):
        return []
    return [Path(name) for name in listed if isinstance(name, str)]
