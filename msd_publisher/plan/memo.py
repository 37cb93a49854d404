"""An edit changes a few lines of a roadmap. A watcher need not work out again what the others say."""

from functools import lru_cache

# For pure functions of a line's text, whose answers nobody changes.
remembered = lru_cache(maxsize=512)
