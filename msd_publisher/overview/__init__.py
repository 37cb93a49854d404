"""The whole answer about a plan, as JSON values. It writes nothing.

`msd-state`, its `projects` and its `--follow`, and `msd_publisher.inspect` all take their facts from here.
`schemas/overview.schema.json` describes them.
"""
