"""msd-hooks. It starts in `command`."""
