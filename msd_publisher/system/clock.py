"""The time, as the files that we write spell it."""

import time


def timestamp(now: float) -> str:
    """UTC, with milliseconds. Two of these sort as text in the order of their times."""
    seconds, milliseconds = divmod(int(now * 1000), 1000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{milliseconds:03d}Z"
