"""All that we say of a plan. Nothing here writes.

`gather` reads a planning root, and `build` makes the one `Answer` of it. The bytes of `state.json` (`contract`), the
line (`line_fields`) and the overview that every view, event and API call shows are all drawn from that.
"""
