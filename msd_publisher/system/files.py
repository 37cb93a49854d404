"""Stamps, opening, and bounded reads. A read never blocks on a FIFO and never takes more than its limit.

The fast path imports this, so it takes any kind of path and does without pathlib.
"""

import errno
import os
import stat
import sys

from msd_publisher.errors import FileError, InUseError, TooLargeError

if sys.platform == "win32":
    from msd_publisher.system import win32

LIMIT = 16 * 1024 * 1024
DERIVED_LIMIT = 16 * LIMIT  # What we make of a file at its limit is several times as large.
# On Windows the second time is that of creation, so an edit that restores the mtime leaves no trace.
STAMPS_SHOW_EVERY_CHANGE = sys.platform != "win32"

_LONGEST_POINTER = 8192
_REMEDIES = {
    errno.EACCES: "Check the permissions of the file and its folder.",
    errno.EPERM: "Check the permissions of the file and its folder.",
    errno.EROFS: "Mount the folder writable.",
    errno.ENOSPC: "Free some space on that disk.",
    errno.EDQUOT: "Free some space in your quota.",
    errno.EFBIG: "Raise the file size limit (ulimit -f).",
    errno.ELOOP: "Replace the symbolic link with a regular file.",
}

AnyPath = str | os.PathLike[str]
Stamp = tuple[int, int, int, int]


def failure(verb: str, path: AnyPath, error: OSError) -> FileError:
    if is_in_use(path, error):
        return InUseError(f"cannot {verb} {path}: another program has it open.", "Close it there, then try again.")
    remedy = _REMEDIES.get(error.errno or 0, "Check that path, then try again.")
    return FileError(f"cannot {verb} {path}: {error.strerror or error}.", remedy)


def is_in_use(path: AnyPath, error: OSError) -> bool:
    """Windows refuses to replace a file that anyone has open, and calls that "access denied"."""
    if sys.platform != "win32":
        return False
    access_denied, sharing_violation = 5, 32
    is_a_refused_rename = error.winerror == access_denied and error.filename2 is not None
    may_be_written = os.path.isfile(path) and os.access(path, os.W_OK)
    return error.winerror == sharing_violation or (is_a_refused_rename and may_be_written)


def is_denied(error: FileError) -> bool:
    """Whether the place is closed to us, as a git folder is in some sandboxes."""
    cause = error.__cause__
    return isinstance(cause, OSError) and cause.errno in (errno.EACCES, errno.EPERM, errno.EROFS)


def stamp(path: AnyPath) -> Stamp | None:
    """A value that changes when the file does, with its mtime first; None when it is not there."""
    try:
        info = os.stat(path)
    except OSError:
        return None
    return info.st_mtime_ns, info.st_ctime_ns, info.st_size, info.st_ino


def modified_at(stamp: Stamp) -> int:
    return stamp[0]


def changed_at(stamp: Stamp) -> int:
    """When the file was last written, moved or touched. On Windows, when it was last written or was created."""
    return stamp[1] if STAMPS_SHOW_EVERY_CHANGE else max(stamp[:2])


def size_of(stamp: Stamp) -> int:
    return stamp[2]


def is_same_file(stamp: Stamp, other: Stamp) -> bool:
    return stamp[3] == other[3]


def open_regular(path: AnyPath, flags: int, *, follow: bool = False, mode: int | None = None) -> int:
    """A descriptor for a regular file. `mode` is for one that this creates. Raises OSError for anything else."""
    descriptor = _open(path, flags, follow, 0o666 if mode is None else mode)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "it is not a regular file")
    return descriptor


def _open(path: AnyPath, flags: int, follow: bool, mode: int) -> int:
    if sys.platform == "win32":
        if not follow and os.path.islink(path):
            raise OSError(errno.ELOOP, "it is a symbolic link")
        if os.path.isdir(path):
            raise OSError(errno.EINVAL, "it is not a regular file")
        return win32.open_shared(os.fspath(path), flags)
    return os.open(path, flags | os.O_NONBLOCK | (0 if follow else os.O_NOFOLLOW), mode)


def read(path: AnyPath, limit: int = LIMIT, *, follow: bool = True) -> bytes | None:
    """The bytes of a regular file, or None when there is no such file."""
    try:
        with open(open_regular(path, os.O_RDONLY, follow=follow), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size <= limit:
                data = file.read(size + 1)
                if len(data) > size:  # It grew after the fstat.
                    data += file.read(limit - size)
                if len(data) <= limit:
                    return data
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise failure("read", path, error) from error
    raise TooLargeError(
        f"{path} is larger than the limit of {limit / 2**20:g} MiB.", "Move some of its text to another file."
    )


def is_private(path: AnyPath) -> bool:
    """Whether a file is there, and closed to other users. Windows has no such bits: the folder decides."""
    try:
        mode = os.stat(path).st_mode
    except OSError:
        return False
    return sys.platform == "win32" or not mode & (stat.S_IRWXG | stat.S_IRWXO)


def names_in(folder: AnyPath) -> list[str]:
    """The sorted names in a folder; none when it is missing or unreadable."""
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def is_open_as(descriptor: int, path: AnyPath) -> bool:
    """Whether `path` still names the file behind `descriptor`."""
    try:
        return os.path.samestat(os.fstat(descriptor), os.lstat(path))
    except OSError:
        return False


def pointed_to(pointer: AnyPath) -> str | None:
    """The path that one of git's small files names, such as a worktree's `.git`. None for any other file."""
    try:
        target = os.fsdecode(read(pointer, _LONGEST_POINTER) or b"").removeprefix("gitdir:").strip()
    except FileError:
        return None
    if not target or "\0" in target:
        return None
    return os.path.join(os.path.dirname(pointer), target)
