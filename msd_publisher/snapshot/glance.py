"""The few texts that `freshness` keeps for a planning root, for commands that answer without reading the plan."""

from msd_publisher.plan.model import Phase
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Built


def of(built: Built) -> dict[str, str]:
    """`summary` is for msd-publish. The others are the fields of `msd-state line`."""
    advice = built.advice
    milestone = built.content["milestone"] or ""
    phases = built.content["phases"]
    complete = sum(phase["status"] == "complete" for phase in phases)
    recommended = built.content["next"] or {}
    under_way = _phase_under_way(built)
    return {
        "summary": summary(built.content),
        "step": advice.step.command,
        "stage": advice.stage or "",
        "kinds": " ".join(item.kind for item in advice.attention),
        "phase": under_way.number if under_way else "",
        "name": (under_way and under_way.name) or "",
        "milestone": milestone,
        "version": milestone.partition(" — ")[0],
        **_counts("milestone_", advice.progress.done, advice.progress.total),
        **_counts("", complete, len(phases)),
        "next": recommended.get("command", ""),
        "label": recommended.get("label", ""),
        "reason": recommended.get("reason", ""),
    }


def _phase_under_way(built: Built) -> Phase | None:
    """The phase at hand, once work on it has begun."""
    if built.advice.at_hand is None:
        return None
    phase = built.plan.phases[built.advice.at_hand]
    if phase.status == "pending" and built.advice.stage in (None, "not_started"):
        return None
    return phase


def _counts(prefix: str, done: int, total: int) -> dict[str, str]:
    percent = 100 * done // max(total, 1)
    return {f"{prefix}done": str(done), f"{prefix}total": str(total), f"{prefix}percent": str(percent)}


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
