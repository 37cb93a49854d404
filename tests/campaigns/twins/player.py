"""The user of both copies, whom the moves direct."""

import re
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from tests.campaigns import edits, quiet
from tests.campaigns.actions import Host, Mark, Pause, Run, Undisturbed
from tests.campaigns.sides import WORK
from tests.support import run

_HOOKS_IN_CONFIG = (2, 54)  # the version of git that brought them
_STEPS_BETWEEN_CHECKS = 30
_PUBLISHER_LIFE = 0.2  # about how many seconds a detached publisher takes


@cache
def _commands_without_a_hook():
    """The git commands that docs/git.md lists as not seen, as the moves spell them."""
    version = re.search(r"(\d+)\.(\d+)", run("git", "--version").stdout).groups()
    if tuple(map(int, version)) >= _HOOKS_IN_CONFIG:
        return ("reset --soft",)
    return ("reset --soft", "push", "switch --no-track -C")


class Player:
    """One who `races_removals` meets the documented limit now and then: a deletion in the very instant of a write."""

    def __init__(self, pair, chance, host, *, races_removals=True):
        self.pair = pair
        self.chance = chance
        self._host = host
        self._races_removals = races_removals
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
        if line.startswith(_commands_without_a_hook()):
            return self.without_hook(Run(f"git {line}", place), place)
        return self.do(Run(f"git {line}", place))

    def without_hook(self, action, place=WORK):
        """A step that fires no git hook. Only the watcher's own project is left to the watcher."""
        if self.pair.watcher and place == WORK:
            return self.do(action)
        return self.do(action, Mark(place))

    def edit(self, kind=edits.of_plan):
        self.without_hook(kind(self.chance))

    def commit(self, place=WORK):
        self.git("add -A", place)
        self.git("commit --allow-empty -m work", place)

    def gsd(self, line):
        command = Host(self._host, line, wrapped=self.either())
        if self.pair.bare.published() is None:
            self.without_hook(command)
        else:  # Git tracks the file. GSD modifies it, and restoring it races our publish.
            self.do(replace(command, keeps_its_file=True), self.moment(), Run("git restore .planning/state.json"))

    def removal(self, line, place=WORK):
        command = Run(line, place)
        return command if self._races_removals else Undisturbed(command, self.pair.background)

    def either(self):
        return self.chance.choice((True, False))

    def moment(self):
        """No pause, or one that ends somewhere in a publisher's life."""
        return Pause(self.chance.choice((0, self.chance.uniform(0, _PUBLISHER_LIFE))))
