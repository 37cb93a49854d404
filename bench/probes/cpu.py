"""Print the milliseconds of CPU that a command uses, with all that it starts, detached or not. Linux only."""

import ctypes
import os
import resource
import subprocess
import sys
from contextlib import suppress

PR_SET_CHILD_SUBREAPER = 36

if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
    sys.exit("this system does not let us adopt detached processes")
payload, *command = sys.argv[1:]
subprocess.run(command, input=payload.encode(), stdout=subprocess.DEVNULL, check=True)
with suppress(ChildProcessError):
    while True:
        os.wait()
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print((used.ru_utime + used.ru_stime) * 1000)
