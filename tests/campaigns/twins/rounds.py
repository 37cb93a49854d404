"""A round starts from new copies, so repositories stay small, and a round can be played again by itself."""

from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import Enum

from tests.campaigns.pair import Pair
from tests.campaigns.sides import REMOTE, Fault
from tests.campaigns.twins import moves
from tests.support import wait_for, write


class Lfs(Enum):
    NONE = "no LFS"
    AFTER_US = "LFS after us"
    BEFORE_US = "LFS before us"


@dataclass(frozen=True)
class Setup:
    watched: bool
    lfs: Lfs
    tracked: bool = False  # Main has state.json committed, and the other branches do not.

    @property
    def deck(self):
        if self.tracked:
            return moves.TRACKED_DECK
        if self.lfs is Lfs.NONE:
            return moves.DECK
        return moves.LFS_DECK

    @property
    def steps(self):
        """Git LFS makes every git command several times slower, so its rounds are short."""
        if self.lfs is Lfs.NONE:
            return 400
        return 25

    def __str__(self):
        return f"hooks{' and a watcher' * self.watched}, {self.lfs.value}{', state.json tracked' * self.tracked}"


SETUPS = [Setup(watched=watched, lfs=lfs) for lfs in Lfs for watched in (False, True)]
SETUPS[2:2] = [Setup(watched=watched, lfs=Lfs.NONE, tracked=True) for watched in (False, True)]


def _set_up_lfs(side, lfs):
    side.prepare("git", "config", "lfs.url", (side.folder / REMOTE).as_uri())
    side.prepare("git", "lfs", "install", "--skip-repo")
    if lfs is Lfs.BEFORE_US:
        side.prepare("git", "lfs", "install")


def _track_the_file(pair):
    text = pair.bare.prepare("msd-publish", "--print")
    for side in (pair.bare, pair.wired):
        write(side.work / ".planning/state.json", text)
        side.prepare("git", "add", "-A")
        side.prepare("git", "commit", "-qm", "track the file")


def _start_watcher(pair):
    """It also finds the worktrees and copies that come and go."""
    pair.start_watcher("--under", pair.wired.folder)
    wait_for(pair.watcher.out)


@contextmanager
def wired_pair(setup, original, folder, commands, overlooked=()):
    """The two copies of one round. A fault inside the block is told with the actions that led to it."""
    with closing(Pair(original, folder, commands, overlooked)) as pair:
        if setup.lfs is not Lfs.NONE:
            _set_up_lfs(pair.bare, setup.lfs)
            _set_up_lfs(pair.wired, setup.lfs)
        if setup.tracked:
            _track_the_file(pair)
        pair.wired.prepare("msd-hooks", "install")
        if setup.watched:
            _start_watcher(pair)
        try:
            yield pair
            if setup.watched:
                pair.stop_watcher()
        except Fault as fault:
            raise Fault(pair.report(fault)) from None
