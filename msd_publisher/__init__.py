"""Keeps `.planning/state.json` right, out of band.

The names in `__all__` and what `msd_publisher.loops` exports are public. Every other module is private.
"""

__version__ = "0.1.0"
__all__ = [
    "Diagnostic",
    "Error",
    "FileError",
    "ForeignFileError",
    "Next",
    "NoProjectError",
    "Phase",
    "Publication",
    "Reading",
    "SettingsError",
    "Snapshot",
    "build",
    "mark",
    "publish",
    "read",
]

TYPE_CHECKING = False  # Every command imports this package, so it imports nothing until a name is used.
if TYPE_CHECKING:
    from msd_publisher.api import Diagnostic, Next, Phase, Publication, Reading, Snapshot, build, publish, read
    from msd_publisher.errors import Error, FileError, ForeignFileError, NoProjectError, SettingsError
    from msd_publisher.marker import mark
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = "errors" if name.endswith("Error") else "marker" if name == "mark" else "api"
        return getattr(__import__(f"{__name__}.{home}", fromlist=[name]), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


del TYPE_CHECKING
