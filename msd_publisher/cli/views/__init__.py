"""What msd-state shows: an overview in, lines for a terminal out."""
