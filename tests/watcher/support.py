import errno

import pytest

from tests import needs
from tests.support import commit, git, published, state, write

NEW = ["complete", "complete"]
# For what only it tells: that a file is still open, and that its queue has overflowed.
only_inotify = pytest.mark.parametrize("each_source", [pytest.param("inotify", marks=needs.proc)], indirect=True)


class Exhausted:
    """A source of events on a machine that has no watches left."""

    def __init__(self, _listener, _tops):
        self.close = lambda: None

    def add(self, _folder):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")


def blink(monkeypatch, project, owner, name, *, at_call=1):
    """The plan is away during one call of a function, and comes back just as it was. Gives whether that is over."""
    real = getattr(owner, name)
    calls = []

    def blinking(*arguments, **options):
        calls.append(name)
        if len(calls) != at_call:
            return real(*arguments, **options)
        away = (project / ".planning").rename(project / "away")
        result = real(*arguments, **options)
        away.rename(project / ".planning")
        return result

    monkeypatch.setattr(owner, name, blinking)
    return lambda: len(calls) >= at_call


def command(project):
    """The command of `next`, without its prefix."""
    return published(project)["next"]["command"][len("/gsd-") :]


def ready_to_ship(repository, remote):
    """Give a repository a clean work tree and a commit that is not pushed."""
    git(repository, "init", "-q", "--bare", remote)
    git(repository, "remote", "add", "origin", remote)
    git(repository, "push", "-qu", "origin", "main")
    write(repository / ".planning/STATE.md", state("ready"))
    commit(repository)
