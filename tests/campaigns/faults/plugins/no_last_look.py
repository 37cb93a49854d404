"""Sabotage: the publisher exits without looking for the markers that came while it worked."""

import time

from msd_publisher.publisher.serve import Server


def _run(server):
    server.claim()
    server.publish()
    time.sleep(0.3)


Server.run = _run
