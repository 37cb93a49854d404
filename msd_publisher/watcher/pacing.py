"""How long to wait for what no event will tell us. Pure: the time is passed in."""

BUSY = 0.1  # while git or a hook runner is in the way
_FIRST_RETRY, _LONGEST_RETRY = 1.0, 30.0
TREE_CHECK = 5.0  # the shortest pause between two looks at whether a work tree is dirty
_TREE_SHARE = 1 / 400  # of the time, for those looks in all projects together
_LONGEST_PAUSE_FOR_EACH_PROJECT = 30.0


def next_retry(last: float) -> float:
    """The pause after a failure. It doubles for as long as they go on."""
    return min(max(2 * last, _FIRST_RETRY), _LONGEST_RETRY)


def volatile_pause(*, cost: float, projects: int) -> float:
    """Before git is asked again. A slow git or many projects stretch the pause, so that asking stays cheap."""
    return max(TREE_CHECK, projects * min(cost / _TREE_SHARE, _LONGEST_PAUSE_FOR_EACH_PROJECT))


class Patience:
    """A wait that has an end."""

    __slots__ = ("_limit", "_since")

    def __init__(self, limit: float) -> None:
        self._limit = limit
        self._since: float | None = None

    def waits_while(self, condition: bool, now: float) -> bool:
        """Whether to go on waiting. After a no, the next wait starts afresh."""
        if self._since is None:
            self._since = now
        if condition and now - self._since < self._limit:
            return True
        self._since = None
        return False
