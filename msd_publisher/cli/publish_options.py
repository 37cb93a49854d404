"""What was asked of msd-publish."""


class PublishOptions:
    dirs: list[str]
    print = False
    check = False
    explain = False
    force = False
    pre_commit = False
    json = False
    contract: str | None = None
    project: str | None = None  # a sub-project of `.planning/`
    workstream: str | None = None
