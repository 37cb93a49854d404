"""What msd-state shows: an overview in, something for rich to draw out."""
