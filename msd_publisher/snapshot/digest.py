"""What the views show of a plan, as JSON values.

A publish saves it in the record of freshness. While that holds, a view reads no roadmap and works out no advice.
A publish reads only the phase folders that the step depends on, so a digest names each folder and not its stage.
"""

import json
from typing import Any, NamedTuple

from msd_publisher.errors import Error
from msd_publisher.plan.stages import PhaseFolder, Shelf

Json = dict[str, Any]


class Digest(NamedTuple):
    headline: Json  # what a row of `msd-state projects` shows
    details: Json  # the rest; a phase that has a folder lacks its stage
    folders: dict[int, PhaseFolder]  # by the phase's index
    stale_because: str | None = None  # of the `state.json`

    def phases(self) -> list[Json]:
        """With their stages. This reads every folder."""
        phases: list[Json] = list(self.details["phases"])
        for index, folder in self.folders.items():
            phases[index] = phases[index] | {"stage": folder.standing.stage}
        return phases


def to_text(digest: Digest) -> str:
    """For a planning root whose file is fresh."""
    folders = [(index, folder.path, folder.number, folder.plans_due) for index, folder in digest.folders.items()]
    return json.dumps([digest.headline, digest.details, folders])


def from_text(text: str, shelf: Shelf) -> Digest | None:
    """None for a text that was damaged."""
    try:
        headline, details, listed = json.loads(text)
    except ValueError:
        return None
    folders = {
        index: PhaseFolder(path=path, number=number, plans_due=plans_due, shelf=shelf)
        for index, path, number, plans_due in listed
    }
    return Digest(headline=headline, details=details, folders=folders)


def of_error(error: Error) -> Json:
    return {"message": str(error), "remedy": error.remedy}
