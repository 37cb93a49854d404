"""Facts to the step, `next` and attention. Pure, and the only routing table."""
