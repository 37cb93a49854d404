"""Sabotage: state.json is truncated and written, not replaced."""

import time

from msd_publisher.system import files

_write_atomic = files.write_atomic


def _write(path, data, **options):
    if not str(path).endswith("state.json"):
        _write_atomic(path, data, **options)
        return
    with open(path, "wb") as file:
        time.sleep(0.05)
        file.write(data)


files.write_atomic = _write
