"""`python -P -m msd_publisher.marker`: the marker where there is no sh."""

import sys

from msd_publisher.marker.command import main

sys.exit(main(sys.argv[1:]))
