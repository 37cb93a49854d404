"""msd-watch. It starts in `command`."""
