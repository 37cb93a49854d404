"""The calls of Windows that Python's own library lacks. Import this only there."""

import sys

assert sys.platform == "win32"

import ctypes
import msvcrt
import os
import time
from ctypes import wintypes

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.restype = _kernel.CreateEventW.restype = _kernel.OpenEventW.restype = wintypes.HANDLE
_native = ctypes.WinDLL("ntdll")
_last_status = _native.RtlGetLastNtStatus
_last_status.restype = wintypes.ULONG

_READ, _WRITE, _APPEND = 0x80000000, 0x40000000, 0x4
_READ_ATTRIBUTES, _SYNCHRONIZE = 0x80, 0x100000
_SHARE_ALL = 0x7  # reading, writing and deleting
_CREATE_NEW, _OPEN_EXISTING, _OPEN_ALWAYS = 1, 3, 4
_NORMAL_FILE = 0x80
_NO_HANDLE = wintypes.HANDLE(-1).value
_SHARING_VIOLATION, _ALREADY_EXISTS = 32, 183
_DELETE_PENDING = 0xC0000056
_PIPE_LOCAL_INFORMATION, _PIPE_STATE, _PIPE_CLOSING = 24, 8, 4
_PATIENCE = 1.0  # seconds


def open_shared(path: str, flags: int) -> int:
    """`os.open`, but others may rename and delete the file meanwhile, and appends never overwrite each other."""
    access = wintypes.DWORD(_access_for(flags) | _READ_ATTRIBUTES | _SYNCHRONIZE)
    deadline = time.monotonic() + _PATIENCE
    while True:
        handle = _kernel.CreateFileW(path, access, _SHARE_ALL, None, _disposition_for(flags), _NORMAL_FILE, None)
        if handle != _NO_HANDLE:
            return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
        code = ctypes.get_last_error()
        will_pass = code == _SHARING_VIOLATION or _last_status() == _DELETE_PENDING
        if not will_pass or time.monotonic() > deadline:
            raise ctypes.WinError(code)
        time.sleep(0.002)


def _access_for(flags: int) -> int:
    if flags & os.O_APPEND:
        return _APPEND
    if flags & os.O_RDWR:
        return _READ | _WRITE
    if flags & os.O_WRONLY:
        return _WRITE
    return _READ


def _disposition_for(flags: int) -> int:
    if flags & os.O_EXCL:
        return _CREATE_NEW
    if flags & os.O_CREAT:
        return _OPEN_ALWAYS
    return _OPEN_EXISTING


class Flag:
    """A name that other processes can see, until it is lowered or all who have its handle have ended."""

    def __init__(self, name: str) -> None:
        self.handle: int = _kernel.CreateEventW(None, True, True, name)
        if not self.handle:
            raise ctypes.WinError(ctypes.get_last_error())
        self.is_first = ctypes.get_last_error() != _ALREADY_EXISTS

    def lower(self) -> None:
        _kernel.ResetEvent(wintypes.HANDLE(self.handle))

    def close(self) -> None:
        _kernel.CloseHandle(wintypes.HANDLE(self.handle))


def is_raised(name: str) -> bool:
    handle = wintypes.HANDLE(_kernel.OpenEventW(_SYNCHRONIZE, False, name))
    if not handle:
        return False
    try:
        return bool(_kernel.WaitForSingleObject(handle, 0) == 0)
    finally:
        _kernel.CloseHandle(handle)


def is_closed_pipe(descriptor: int) -> bool:
    """Whether a descriptor is a pipe whose other end was closed."""
    handle = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))
    outcome, facts = (ctypes.c_void_p * 2)(), (wintypes.ULONG * 10)()
    failed = _native.NtQueryInformationFile(handle, outcome, facts, ctypes.sizeof(facts), _PIPE_LOCAL_INFORMATION)
    return not failed and facts[_PIPE_STATE] == _PIPE_CLOSING


def has_console() -> bool:
    return bool(_kernel.GetConsoleCP())
