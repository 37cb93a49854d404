"""What a publish does not need: goals, requirements, each plan's fields, and deferred items."""
