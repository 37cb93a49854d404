"""Both ends of the marker protocol. `hooks/msd-mark` is the twin of `leaving`, in sh.

The files are in the project's runtime folder.

1. A marker appends "process boundary" to `dirty`. The process is one that may still change the plan,
   or 0. Only then does it look whether a watcher or a publisher is alive.
2. Alive means holding `watcher` or `alive`, and being named in it. A pid alone proves nothing.
3. If nobody is alive, the marker bids: it holds `alive` and adds its name. The first living bidder
   starts a publisher, which inherits the hold. So of markers that race, one starts it.
4. A publisher renames `dirty` to a claim before it reads the plan, so a later marker brings another
   round. It deletes the claim when it is done. A claim that it finds at its start counts as dirty.
5. It waits a second at most for a recorded process, publishes, and publishes again when that ends.
6. Whoever stops answering as alive, a publisher or an outbid marker, then looks once more. With step
   1's order, either the marker sees that nobody is alive or the one who leaves sees the marker.
"""

from msd_publisher.marker.leaving import leave, mark

__all__ = ["leave", "mark"]
