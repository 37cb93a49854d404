"""A wired and a bare project, the switches that make things go wrong, and the checks."""

import shutil
from contextlib import suppress
from pathlib import Path

import psutil

from tests import support
from tests.campaigns import edits, installs, quiet
from tests.campaigns.actions import Mark, Run
from tests.campaigns.pair import Pair, insist
from tests.campaigns.sides import STATE, WORK
from tests.support import write

SABOTAGES = ("no_last_look", "write_in_place")
_PLUGINS = Path(__file__).parent / "plugins"


class World:
    def __init__(self, folder, chance, host, *, tracked=False, sabotage=None):
        self.chance = chance
        self.host = host
        self.tracked = tracked
        self.may_have_lost_a_marker = False
        self.git_hangs = folder / "git-hangs"  # Git hangs while this file exists.
        self._skew = write(folder / "install/skew", "0")
        plugins = [_PLUGINS / f"{name}.py" for name in ("skewed_clock", sabotage) if name]
        commands = installs.with_plugins(folder / "install", plugins)
        # Only our own calls hang: they alone start with this option.
        hang = f'[ "$1" = --no-optional-locks ] && [ -e "{self.git_hangs}" ] && {{ trap "" TERM; sleep 5; }}'
        support.with_git(commands, hang)
        support.make_project(folder / "original" / WORK)
        self.pair = Pair(folder / "original", folder, commands)
        self.file = self.pair.wired.work / ".planning" / STATE

    def wire(self):
        self.git("init -q", "add -A", "commit -qm start")
        self.pair.wired.prepare("msd-hooks", "install")
        if self.tracked:
            self._share_file()
            self.git(f"add -f .planning/{STATE}", "commit -qm track")

    def git(self, *lines):
        self.pair.do(*(Run(f"git {line}") for line in lines))

    def edit(self, kind=edits.of_plan):
        self.pair.do(kind(self.chance), Mark())

    def commit(self):
        if self.tracked:
            self.check()
            self._share_file()
        self.git("add -A", "commit -q --allow-empty -m work")

    def _share_file(self):
        """A tracked file that we refreshed is committed with the plan, so the bare copy needs the same bytes."""
        shutil.copy(self.file, self.pair.bare.work / ".planning")

    def set_clock_off(self, seconds):
        write(self._skew.with_suffix(".new"), str(seconds)).replace(self._skew)

    def _is_held(self):
        status = ("git", "--no-optional-locks", "status", "--short", f".planning/{STATE}")
        return self.tracked and not self.pair.wired.prepare(*status)

    def check(self):
        quiet.wait(self.pair)
        if self.may_have_lost_a_marker:
            self.pair.do(Mark())
            self.may_have_lost_a_marker = False
            quiet.wait(self.pair)
        if not self._is_held():
            quiet.check(self.pair)

    def check_nothing_is_left(self):
        if self.pair.watcher:
            self.pair.stop_watcher()
        self.may_have_lost_a_marker = True
        self.check()
        insist(self._litter, quiet.TIME_TO_END)

    def _litter(self):
        work = self.pair.wired.work
        left = [*work.rglob("*.tmp"), *support.runtime(work).glob("claimed.*"), *_processes_in(work)]
        return left and f"left behind: {left}"


def _processes_in(folder):
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if Path(process.cwd()).is_relative_to(folder):
                yield process
