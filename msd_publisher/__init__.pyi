from msd_publisher.api import Diagnostic, Next, Phase, Publication, Reading, Snapshot, build, inspect, publish, read
from msd_publisher.errors import Error, FileError, ForeignFileError, NoProjectError, SettingsError
from msd_publisher.marker import mark
from msd_publisher.overview.model import Attention, Overview, Step

__version__: str
__all__ = [
    "Attention",
    "Diagnostic",
    "Error",
    "FileError",
    "ForeignFileError",
    "Next",
    "NoProjectError",
    "Overview",
    "Phase",
    "Publication",
    "Reading",
    "SettingsError",
    "Snapshot",
    "Step",
    "build",
    "inspect",
    "mark",
    "publish",
    "read",
]
