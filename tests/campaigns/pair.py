"""Two copies of one repository, wired and bare, that go through the same actions and must not differ."""

import time
from collections import deque
from contextlib import suppress

import psutil

from tests import support
from tests.campaigns import sides, trees
from tests.campaigns.sides import Fault

_TRAIL = 25


class Pair:
    def __init__(self, original, folder, commands, overlooked=()):
        self.wired = sides.copied(original, folder, commands, is_wired=True)
        self.bare = sides.copied(original, folder, commands, is_wired=False)
        self.watcher = None
        self.steps = 0  # the actions whose outcomes were compared
        self.failed = 0  # of those, the ones that failed on both sides alike
        self.trail = deque(maxlen=_TRAIL)
        self._folder = folder
        self._overlooked = overlooked

    def do(self, *actions):
        """Run the actions on each side with nothing between them, and compare. True if the last one succeeded."""
        self.trail.extend(actions)
        expected = [action.on(self.bare) for action in actions]
        for action, wanted in zip(actions, expected, strict=True):
            if (seen := action.on(self.wired)) != wanted:
                raise Fault(f"`{action}` gave {seen}, but without us {wanted}")
        if difference := trees.difference(self.survey(self.wired), self.survey(self.bare)):
            raise Fault(difference)
        outcomes = [outcome for outcome in expected if outcome]
        self.steps += len(outcomes)
        self.failed += sum(outcome.status != 0 for outcome in outcomes)
        return all(outcome.status == 0 for outcome in outcomes[-1:])

    def survey(self, side):
        return trees.survey(side, self._overlooked)

    def publishers(self):
        return support.publishers(self.wired.folder)

    def background(self):
        """The publishers, and the watcher if there is one."""
        watchers = self.watcher.processes() if self.watcher else []
        return self.publishers() + watchers

    def kill_publishers(self):
        for process in self.publishers():
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def start_watcher(self, *words):
        self.watcher = support.Watcher(self._folder, *words, env=self.wired.environment)

    def stop_watcher(self):
        """Stop it as a user would, and hold it to a clean end."""
        support.wait_for(self.watcher.out)  # Before its first line, it has no signal handlers.
        status = self.watcher.stop()
        said = self.watcher.err()
        self.watcher = None
        if status or "Traceback" in said or "internal error" in said:
            raise Fault(f"the watcher ended with {status}: {said}")

    def kill_watcher(self):
        self.watcher.process.kill()
        self.watcher.process.wait()
        self.watcher = None

    def close(self):
        if self.watcher:
            self.kill_watcher()
        self.kill_publishers()

    def report(self, fault):
        return "\n    ".join([f"{fault}\n  The last actions:", *map(str, self.trail)])


def insist(complaint, patience):
    """Wait until `complaint()` has nothing to say. What it still says after so many seconds is a fault."""
    deadline = time.monotonic() + patience
    while said := complaint():
        if time.monotonic() >= deadline:
            raise Fault(said)
        time.sleep(0.02)
