"""How many files a long-lived process may keep open in its users' folders."""

import sys
from contextlib import suppress

if sys.platform != "win32":
    import resource

_WANTED = 10240  # the most that macOS grants; it starts a process with 256
_KEPT_FOR_WORK = 192


def claim_spare() -> int:
    """Raise our limit as far as we may, and say how many files can stay open for good."""
    if sys.platform != "win32":  # On Windows a hold keeps no file open.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY:
            granted = _WANTED if hard == resource.RLIM_INFINITY else min(hard, _WANTED)
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, granted), hard))
            return max(resource.getrlimit(resource.RLIMIT_NOFILE)[0] - _KEPT_FOR_WORK, 0)
    return _WANTED
