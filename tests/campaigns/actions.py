"""What can be done to a side. `on(side)` does it, and gives what a user would see. `str` gives a line for a report."""

import shlex
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.campaigns.sides import STATE, WORK, Fault, Outcome
from tests.support import standing_still, write

SILENT_SUCCESS = Outcome(status=0, stdout="", stderr="")
_FIXED_TIME = Path(__file__).with_name("fixed-time.cjs")


@dataclass(frozen=True)
class Run:
    line: str
    place: str = WORK

    def on(self, side):
        return side.run(*shlex.split(self.line), place=self.place)

    def __str__(self):
        return f"{self.place}$ {self.line}"


@dataclass(frozen=True)
class Undisturbed:
    """A command during which the processes that `background` gives stand still."""

    command: Run
    background: Callable[[], list]

    def on(self, side):
        with standing_still(self.background() if side.is_wired else []):
            return self.command.on(side)

    def __str__(self):
        return f"{self.command} (undisturbed)"


@dataclass(frozen=True)
class Host:
    """A GSD command. With `wrapped`, the wired side runs it under msd-run."""

    command: list[str]
    line: str
    wrapped: bool
    keeps_its_file: bool = False

    def on(self, side):
        node, script = self.command
        words = [node, "--require", _FIXED_TIME, script, *shlex.split(self.line)]
        if side.is_wired and self.wrapped:
            words.insert(0, "msd-run")
        outcome = side.run(*words)
        if not side.is_wired and not self.keeps_its_file:
            # GSD's own state.json would show in `git status`, where ours must not.
            for published in side.work.glob(f".planning/**/{STATE}"):
                published.unlink()
        return outcome

    def __str__(self):
        return f"{WORK}$ {'msd-run ' * self.wrapped}gsd-tools {self.line}"


@dataclass(frozen=True)
class Save:
    """An editor saves a file, in place or by a rename."""

    name: str
    text: str
    place: str = WORK
    by_rename: bool = False

    def on(self, side):
        path = side.folder / self.place / self.name
        try:
            if self.by_rename:
                write(path.with_name(f"{path.name}~"), self.text).replace(path)
            else:
                write(path, self.text)
        except OSError as error:
            return Outcome(status=1, stdout="", stderr=error.strerror)
        return SILENT_SUCCESS

    def __str__(self):
        return f"{self.place}: save {self.name} ({len(self.text)} characters)"


@dataclass(frozen=True)
class Copy:
    """The repository is copied as it is, with its hooks and our files."""

    place: str

    def on(self, side):
        with suppress(shutil.Error):  # A file in the git folder may go while it is being copied.
            shutil.copytree(side.work, side.folder / self.place, symlinks=True)

    def __str__(self):
        return f"cp -a {WORK} {self.place}"


@dataclass(frozen=True)
class Mark:
    """An agent's hook fires on the wired side."""

    place: str = WORK

    def on(self, side):
        if side.is_wired and (outcome := side.run("msd-mark", place=self.place)) != SILENT_SUCCESS:
            raise Fault(f"the marker was not silent: {outcome}")

    def __str__(self):
        return f"{self.place}$ msd-mark"


@dataclass(frozen=True)
class Pause:
    """Not a wait: it picks the moment at which the next action meets the background."""

    seconds: float

    def on(self, side):
        if side.is_wired:
            time.sleep(self.seconds)

    def __str__(self):
        return f"sleep {self.seconds:.3f}"
