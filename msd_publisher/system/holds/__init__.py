"""Holding a file, so that others can tell for certain that the holder lives. A pid alone proves nothing.

A holder signs the file with a line: "pid token note". The token proves the hold for as long as it lasts.
A reused pid or a killed process cannot fake that.
"""

import sys

if sys.platform == "win32":
    from msd_publisher.system.holds.flags import Hold, is_held
else:
    from msd_publisher.system.holds.open_files import Hold, is_held

__all__ = ["Hold", "is_held"]
