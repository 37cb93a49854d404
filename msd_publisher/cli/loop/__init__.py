"""msd-loop. It starts in `command`."""
