"""Events and timers to "look again"."""
