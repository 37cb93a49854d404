"""When to write a snapshot, and serving markers."""
