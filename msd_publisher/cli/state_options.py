"""What was asked of msd-state."""


class StateOptions:
    view: str | None = None
    folders: list[str] | None = None
    place = "."
    project: str | None = None  # a sub-project of `.planning/`
    workstream: str | None = None
    as_json = False
    follow = False
    all = False
    # These are for `line`.
    format: str | None = None
    width: int | None = None
    escape: str | None = None
    agent = False
