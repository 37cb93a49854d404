"""A roadmap's milestones.

`mention` reads one line. `outline` says which milestone each line and phase belongs to, `catalogue` gathers the
mentions of each milestone, `current` chooses one, and `scope` says which phases are its own.
"""
