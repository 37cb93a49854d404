"""Facts to the step, `next`, attention and open items. Pure, and the only routing table.

`phase_work` joins each phase to its folder, and `worklist` finds the one that is being worked on.
`steps` chooses the step, and `routes` makes `next` of it. `attention` and `open_items` are the two lists.
`decide` calls them all.
"""
