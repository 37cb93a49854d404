"""Moved to `checks`."""

from msd_publisher.install.checks import publishes

__all__ = ["publishes"]
