"""Keeps `.planning/state.json` right, out of band.

The names in `__all__` and what `msd_publisher.loops` exports are public. Every other module is private.
The fast path passes through this file, so a name is loaded only when it is used. Type checkers read `__init__.pyi`.
"""

__version__ = "0.4.0"

_NAMES = {
    "api": ("Diagnostic", "Next", "Phase", "Publication", "Reading", "Snapshot", "build", "inspect", "publish", "read"),
    "errors": ("Error", "FileError", "ForeignFileError", "NoProjectError", "SettingsError"),
    "marker": ("mark",),
    "advice.model": ("Attention", "Step"),
    "answer.model": ("Overview",),
}
__all__ = sorted(name for names in _NAMES.values() for name in names)


def __getattr__(name: str) -> object:
    for module, names in _NAMES.items():
        if name in names:
            return getattr(__import__(f"{__name__}.{module}", fromlist=[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
