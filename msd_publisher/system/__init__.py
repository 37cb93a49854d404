"""Files, processes, programs and the clock. Nothing here knows of plans."""
