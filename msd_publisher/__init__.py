"""Keeps `.planning/state.json` right, out of band."""

__version__ = "0.1.0"
