"""Telling a person of the background's last failure."""

from collections.abc import Sequence

from msd_publisher.cli import console
from msd_publisher.errors import Error
from msd_publisher.workspace import memory
from msd_publisher.workspace.project import Project


def show(program: str, project: Project, told_anyway: Sequence[Error] = ()) -> None:
    failure = memory.last_failure(project)
    if failure and failure["message"] not in map(str, told_anyway):
        message = f"the background publish at {failure['at']} failed: {failure['message']}"
        console.warn(program, message, failure["remedy"])
