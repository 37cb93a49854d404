"""Keeps `.planning/state.json` right, out of band.

The names in `__all__` and what `msd_publisher.loops` exports are public. Every other module is private.
"""

__version__ = "0.2.0"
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

TYPE_CHECKING = False  # Every command imports this package, so it imports nothing until a name is used.
if TYPE_CHECKING:
    from msd_publisher.api import Diagnostic, Next, Phase, Publication, Reading, Snapshot, build, inspect, publish, read
    from msd_publisher.errors import Error, FileError, ForeignFileError, NoProjectError, SettingsError
    from msd_publisher.marker import mark
    from msd_publisher.overview.records import Attention, Overview, Step
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.{_home_of(name)}", fromlist=[name]), name)

    def _home_of(name: str) -> str:
        if name.endswith("Error"):
            return "errors"
        if name in ("Attention", "Overview", "Step"):
            return "overview.records"
        if name == "mark":
            return "marker"
        return "api"

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


del TYPE_CHECKING
