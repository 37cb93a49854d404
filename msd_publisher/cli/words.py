"""What several commands say alike."""

from typing import Any

from msd_publisher.cli import console
from msd_publisher.workspace import memory
from msd_publisher.workspace.project import Project


def summary(content: dict[str, Any]) -> str:
    """`v1.1 — Estuary · 3 of 5 phases complete · next: /gsd-execute-phase 4`"""
    phases = content["phases"]
    done = sum(phase["status"] == "complete" for phase in phases)
    parts = [
        content["milestone"],
        f"{done} of {len(phases)} phases complete" if phases else "no phases",
        content["next"] and f"next: {content['next']['command']}",
    ]
    return " · ".join(filter(None, parts))


def show_saved_failure(program: str, project: Project) -> None:
    if failure := memory.last_failure(project):
        tell_failure(program, failure)


def tell_failure(program: str, failure: memory.Failure) -> None:
    console.warn(program, f"the publish at {failure.at} failed: {failure.message}", failure.remedy)
