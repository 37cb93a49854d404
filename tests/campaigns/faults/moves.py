"""What happens to the project: its user's work, and what goes wrong."""

import subprocess
from contextlib import contextmanager, suppress

import psutil

from tests.campaigns import edits, quiet
from tests.campaigns.actions import SILENT_SUCCESS, Host, Mark, Pause
from tests.campaigns.sides import Fault
from tests.support import wait_for

_HOUR, _YEAR = 3600, 365 * 86400


def edit(world):
    world.edit()


def _identity(path):
    with suppress(FileNotFoundError):
        return path.stat().st_ino
    return None


def edit_as_it_publishes(world):
    """The moment that loses a marker, if any does: just after a publisher has written."""
    before = _identity(world.file)
    world.edit(edits.of_roadmap)
    publishers = world.pair.publishers()
    wait_for(lambda: _identity(world.file) != before or not any(map(quiet.is_at_work, publishers)))
    world.edit(edits.of_roadmap)
    world.check()


def storm_of_markers(world):
    wired = world.pair.wired
    count = world.chance.randint(1, 16)
    markers = [subprocess.Popen(["msd-mark"], cwd=wired.work, env=wired.environment) for _ in range(count)]
    statuses = [marker.wait() for marker in markers]
    if any(statuses):
        raise Fault(f"markers exited with {statuses}")


def publish_by_hand(world, **options):
    outcome = world.pair.wired.run("msd-publish", **options)
    if "Traceback" in outcome.stderr:
        raise Fault(outcome.stderr)


def gsd(world):
    line = world.chance.choice(("phase add More", "state update-progress"))
    wrapped = world.chance.choice((True, False))
    world.pair.do(Host(world.host, line, wrapped=wrapped), Mark())


def change_history(world):
    world.commit()
    back = world.chance.choice(("HEAD", "HEAD~"))
    stories = [
        [f"switch -q --detach {back}", "switch -q main"],
        ["rebase -q --force-rebase HEAD~"],
        [f"reset -q --hard {back}"],
        ["commit -q --amend --allow-empty -m again"],
        [f"switch -qC side {back}", "merge -q main", "switch -q main"],
    ]
    world.git(*world.chance.choice(stories))


def stash(world):
    world.git("stash -q", "stash pop -q")


def clean(world):
    world.git("clean -qfdx")
    world.may_have_lost_a_marker = True


def start_or_end_the_watcher(world):
    if not world.pair.watcher:
        world.pair.start_watcher(world.pair.wired.work)
    elif world.chance.choice((True, False)):
        world.pair.stop_watcher()
    else:
        world.pair.kill_watcher()
        world.may_have_lost_a_marker = True


def kill_the_publisher(world):
    world.edit()
    world.pair.do(Pause(world.chance.uniform(0, 0.15)))
    world.pair.kill_publishers()
    world.may_have_lost_a_marker = True


def hang_git(world):
    world.git_hangs.touch()
    world.edit()
    storm_of_markers(world)
    quiet.wait(world.pair)
    world.git_hangs.unlink()
    world.may_have_lost_a_marker = True


def _limit_writes(pid, size):
    psutil.Process(pid).rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


@contextmanager
def _full_disk(world):
    """Writes fail after a few bytes: the watcher's, and those of a command that is run with the given options."""
    size = world.chance.choice((0, 5, 200))
    watcher = world.pair.watcher
    if watcher:
        wait_for(watcher.out)
        _limit_writes(watcher.process.pid, size)
    yield {"preexec_fn": lambda: _limit_writes(None, size)}
    quiet.wait(world.pair)
    if watcher:
        _limit_writes(watcher.process.pid, psutil.RLIM_INFINITY)
    world.may_have_lost_a_marker = True


def fill_the_disk(world):
    with _full_disk(world) as options:
        world.pair.do(edits.of_plan(world.chance))
        outcome = world.pair.wired.run("msd-mark", **options)
        if outcome != SILENT_SUCCESS:
            raise Fault(f"on a full disk, the marker gave {outcome}")
        if not world.tracked:
            publish_by_hand(world, **options)


def move_the_clock(world):
    world.set_clock_off(world.chance.choice((0, -_YEAR, -_HOUR, _HOUR, _YEAR)))


_DECK = {
    edit: 250,
    edit_as_it_publishes: 10,
    storm_of_markers: 70,
    change_history: 50,
    clean: 20,
    start_or_end_the_watcher: 14,
    kill_the_publisher: 18,
    hang_git: 1,
    fill_the_disk: 5,
    move_the_clock: 20,
}
# Each of these may rightly change a tracked state.json on one side alone.
_UNTRACKED_ONLY = {publish_by_hand: 9, gsd: 3, stash: 30}


def deck(*, tracked):
    if tracked:
        return _DECK
    return _DECK | _UNTRACKED_ONLY
