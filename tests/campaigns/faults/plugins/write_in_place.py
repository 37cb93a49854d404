"""Sabotage: state.json is truncated and written, not replaced."""

import time

from msd_publisher.system import writes

_write_atomic = writes.atomic


def _write(path, data, **options):
    if not str(path).endswith("state.json"):
        _write_atomic(path, data, **options)
        return
    with open(path, "wb") as file:
        time.sleep(0.05)
        file.write(data)


writes.atomic = _write
