"""The time, as the files that we write spell it."""

import time

from msd_publisher.system import files


def timestamp(now: float) -> str:
    """UTC, with milliseconds. Two of these sort as text in the order of their times."""
    seconds, milliseconds = divmod(int(now * 1000), 1000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{milliseconds:03d}Z"


def of_file(stamp: files.Stamp) -> str:
    """When a file was modified. A mtime can be any number, and a timestamp only one from 1970 to 9999."""
    seconds = files.modified_at(stamp) / 1e9
    return timestamp(min(max(seconds, 0), 2e11))
