"""msd-publish. It starts in `command`."""
