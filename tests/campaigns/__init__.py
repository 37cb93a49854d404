"""Long seeded runs with real processes. The tests have a short run of each."""
