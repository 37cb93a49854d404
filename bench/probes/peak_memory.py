"""Print a command's peak memory in MiB. A child starts with its parent's peak, so this script stays small."""

import os
import sys

silenced = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=silenced)
_, status, used = os.wait4(child, 0)
print(used.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
