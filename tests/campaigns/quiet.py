"""What must hold once the background has come to rest."""

import json
import os
from contextlib import suppress
from pathlib import Path

import psutil

from tests.campaigns import trees
from tests.campaigns.pair import insist
from tests.campaigns.sides import Fault

# In seconds. Only a run that finds a fault waits so long.
TIME_TO_END = 30
TIME_TO_CATCH_UP = 15


def wait(pair):
    """Until no publisher is left. A search of all processes is dear, so those found are followed to their end."""
    found = []

    def complaint():
        if not any(map(is_at_work, found)):
            found[:] = pair.publishers()
        return found and f"a publisher does not end: {found}"

    insist(complaint, TIME_TO_END)


def is_at_work(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def check(pair):
    bare = pair.survey(pair.bare)
    expected = {root: _expected(pair, bare, root) for root in bare.planning_roots()}

    def complaint():
        wired = pair.survey(pair.wired)
        return trees.difference(wired, bare) or _leftover(wired, bare) or _stale(pair.wired, expected)

    insist(complaint, TIME_TO_CATCH_UP)
    wait(pair)
    insist(complaint, TIME_TO_CATCH_UP)  # A publisher's last round may have spoiled it.


def _expected(pair, bare, root):
    """During a merge conflict the last good values stand, and only the wired side remembers any."""
    if root in bare.published:  # Git tracks it, and a clean one is never touched.
        return pair.bare.published(root)
    documents = (bare.files.get(os.path.join(root, name), b"") for name in ("ROADMAP.md", "STATE.md"))
    if any(b"<<<<<<< " in document for document in documents):
        wait(pair)
        return _printed(pair.wired, root)
    return _printed(pair.bare, root)


def _printed(side, root):
    place, _, *below = Path(root).parts
    words = ["msd-publish", "--print"]
    if below:
        words += ["--workstream", below[-1]]
    outcome = side.run(*words, place=place)
    if outcome.status:
        raise Fault(f"{root} cannot be read: {outcome}")
    return json.loads(outcome.stdout)


def _leftover(wired, bare):
    if folders := wired.folders - bare.folders:
        return f"folders stay behind: {trees.some(folders)}"
    if planless := wired.published - bare.planning_roots():
        return f"state.json stays where no plan is: {trees.some(planless)}"
    return None


def _stale(side, expected):
    for root, wanted in expected.items():
        found = side.published(root)
        if found is None:
            return f"{root}/state.json stays missing"
        for key in sorted(wanted.keys() - {"updated_at"}):
            if found.get(key) != wanted[key]:
                return f"{root}/state.json stays stale: its {key} is {found.get(key)}, not {wanted[key]}"
    return None
