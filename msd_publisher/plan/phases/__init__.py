"""A roadmap's phases.

`bullets`, `headings` and `rows` find each mention of a phase. `merging` gathers the mentions of one phase,
and `roster` puts the phases in order.
"""
