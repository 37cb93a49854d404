"""A roadmap's milestones.

`mention` reads one line, and `tables` a table. `outline` says which milestone each line and phase belongs to.
`catalogue` gathers the mentions of each milestone. `current` chooses one, and says which phases are its own.
"""
