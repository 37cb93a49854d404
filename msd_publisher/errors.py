"""Failures that a user can mend. Anything else that escapes is a bug."""


class Error(Exception):
    """A failure with its cause (`str(error)`) and what to do about it (`error.remedy`)."""

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(message)
        self.remedy = remedy


class NoProjectError(Error):
    """There is no plan at or above the folder."""


class SettingsError(Error):
    """A setting has a wrong value, or its file does not parse."""


class NoRootError(SettingsError):
    """The project has no workstream or sub-project of that name."""


class ForeignFileError(Error):
    """`state.json` is not ours, so it was left alone."""


class FileError(Error):
    """A file could not be read, written or locked."""


class InUseError(FileError):
    """Another program has the file open, which on Windows keeps it from being replaced. That passes."""


class LocksUnsupportedError(FileError):
    """The file system gives no locks, as on some network mounts."""


class TooLargeError(FileError):
    """A file is above its size limit and was not read."""
