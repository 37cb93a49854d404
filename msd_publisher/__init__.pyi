from msd_publisher.advice.model import Attention, Step
from msd_publisher.answer.model import Overview
from msd_publisher.api import Diagnostic, Next, Phase, Publication, Reading, Snapshot, build, inspect, publish, read
from msd_publisher.errors import Error, FileError, ForeignFileError, NoProjectError, SettingsError
from msd_publisher.marker import mark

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
