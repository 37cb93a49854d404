"""Which phases belong to the current milestone, and which to one that has shipped."""

from dataclasses import dataclass

from msd_publisher.plan.ids import version_key
from msd_publisher.plan.model import Plan


@dataclass(frozen=True)
class Scope:
    """Indexes in the plan's phases."""

    current: frozenset[int]
    shipped: frozenset[int]


def read_scope(plan: Plan) -> Scope:
    versions = [phase.milestone and version_key(phase.milestone) for phase in plan.phases]
    over = {version_key(milestone.version) for milestone in plan.milestones if milestone.shipped}
    shipped = frozenset(index for index, version in enumerate(versions) if version in over)
    current = plan.milestone and version_key(plan.milestone.version)
    if current is None or current not in versions:
        return Scope(current=frozenset(range(len(versions))) - shipped, shipped=shipped)

    # The host's `phase add` puts a phase after the last one, under no milestone.
    start = versions.index(current)
    members = (index for index in range(start, len(versions)) if versions[index] in (current, None))
    return Scope(current=frozenset(members), shipped=shipped)
