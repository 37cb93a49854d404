"""Our folders for the user's settings and data. The XDG variables move them on Windows too."""

from pathlib import Path

import platformdirs

from msd_publisher.system import variables

CONFIG_VARIABLES = ("XDG_CONFIG_HOME", "APPDATA", variables.HOME)  # all that `config` goes by


def config() -> Path:
    return Path(variables.folder_in("XDG_CONFIG_HOME") or platformdirs.user_config_dir(roaming=True), "msd-publisher")


def data() -> Path:
    return Path(variables.folder_in("XDG_DATA_HOME") or platformdirs.user_data_dir(), "msd-publisher")
