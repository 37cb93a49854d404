"""The user of both copies, whom the moves direct."""

from contextlib import contextmanager

from tests.campaigns import edits, quiet
from tests.campaigns.actions import Host, Mark, Pause, Run
from tests.campaigns.sides import WORK

_STEPS_BETWEEN_CHECKS = 30
_PUBLISHER_LIFE = 0.2  # about how many seconds a detached publisher takes


class Player:
    def __init__(self, pair, chance, host):
        self.pair = pair
        self.chance = chance
        self._host = host
        self._is_checking = True

    def do(self, *actions):
        """Take steps with nothing between them, and now and then see what comes of them. True if the last succeeded."""
        succeeded = self.pair.do(*actions)
        if self._is_checking and self.chance.randrange(_STEPS_BETWEEN_CHECKS) == 0:
            self.check()
        return succeeded

    def check(self):
        self.pair.trail.append("(wait for quiet)")
        quiet.check(self.pair)

    @contextmanager
    def unchecked(self):
        """Steps are still compared, but the file need not be fresh between them."""
        self._is_checking = False
        yield
        self._is_checking = True

    def git(self, line, place=WORK):
        return self.do(Run(f"git {line}", place))

    def unseen_by_git(self, action, place=WORK):
        """A step that fires no git hook. Only the watcher's own project is left to the watcher."""
        if self.pair.watcher and place == WORK:
            return self.do(action)
        return self.do(action, Mark(place))

    def edit(self, kind=edits.of_plan):
        self.unseen_by_git(kind(self.chance))

    def commit(self, place=WORK):
        self.git("add -A", place)
        self.git("commit --allow-empty -m work", place)

    def gsd(self, line):
        self.unseen_by_git(Host(self._host, line, wrapped=self.either()))

    def either(self):
        return self.chance.choice((True, False))

    def moment(self):
        """No pause, or one that ends somewhere in a publisher's life."""
        return Pause(self.chance.choice((0, self.chance.uniform(0, _PUBLISHER_LIFE))))
