"""Moved to `checks`."""

from msd_publisher.install.checks import Item

__all__ = ["Item"]
