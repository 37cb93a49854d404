"""A phase's folder: its plans, summaries, reports and handoffs, and the stage that they show."""
