"""A planning root to its snapshot: gather, build, the bytes, the stored file and its freshness."""
