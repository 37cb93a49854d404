"""Where a project is, what was read of it, and whether that is still so.

The two shortcuts in `quick` rest on this, so it loads no library, nor pathlib, dataclasses or typing.
"""
