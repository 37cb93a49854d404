"""The whole answer about a plan, built once, as dataclasses. It writes nothing.

Every view of `msd-state`, its JSON, `msd_publisher.inspect` and the watcher's events take their facts from here.
`schemas/overview.schema.json` describes them.
"""
