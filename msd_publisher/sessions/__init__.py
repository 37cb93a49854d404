"""Coding agents: what they tell, their state, and their terminals.

    a hook's payload ── recording ── events ── state ── listing
                           └─ dialects: what is particular to each agent ─┘

The shortcuts in `quick` rest on this, so it loads no library, nor pathlib, dataclasses or typing.
"""
