"""Both ends of the marker protocol: leaving, claiming, who is alive, and an agent's payload."""

from msd_publisher.marker.leaving import leave, mark

__all__ = ["leave", "mark"]
