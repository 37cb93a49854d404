"""The few texts that `freshness` keeps for a planning root, for commands that answer without reading the plan."""

from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Built


def of(built: Built) -> dict[str, str]:
    return {"summary": summary(built.content)}


def summary(content: "contract.Content") -> str:
    """`v1.1 — Estuary · 3 of 5 phases complete · next: /gsd-progress --next`"""
    phases = content["phases"]
    done = sum(phase["status"] == "complete" for phase in phases)
    parts = [
        content["milestone"],
        f"{done} of {len(phases)} phases complete" if phases else "no phases",
        content["next"] and f"next: {content['next']['command']}",
    ]
    return " · ".join(filter(None, parts))
