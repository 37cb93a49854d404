"""Facts to the step, `next`, attention and open items. Pure, and the only routing table.

`milestones` says which milestone a phase belongs to, and whether that is over. `phase_work` joins each phase to its
folder, `counted_phases` picks those that count now, and `worklist` finds the one that is being worked on.
`steps` chooses the step, and `routes` makes `next` of it. `attention` and `open_items` are the two lists.
`decide` calls them all.
"""
