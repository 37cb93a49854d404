"""msd-state. It starts in `command`."""
