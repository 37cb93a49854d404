"""An msd-hooks that is killed just before a rename, and the next run."""

import itertools
import os
import shutil
import signal
import sys

import pytest

from tests import needs
from tests.install.wired import hooks
from tests.support import contents, run, settle, write

pytestmark = [pytest.mark.usefixtures("own_home"), needs.signals]

KILLED_AT_A_RENAME = """
import itertools, os, runpy, signal, sys
renames, fatal = itertools.count(1), int(sys.argv[1])
sys.addaudithook(lambda event, _: event == "os.rename" and next(renames) == fatal and os.kill(0, signal.SIGKILL))
sys.argv = sys.argv[2:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def killed_runs(folder, *words):
    """Yields after each death: at the first rename, then at the second, and so on."""
    for count in itertools.count(1):
        command = (sys.executable, "-B", "-c", KILLED_AT_A_RENAME, count, shutil.which("msd-hooks"), *words)
        if run(*command, cwd=folder, check=False, start_new_session=True).returncode != -signal.SIGKILL:
            assert count > 1
            return
        yield


def litter(folder):
    """The publisher tidies its own folder."""
    names = contents(folder, skipped=(".git/msd/", ".planning/"))
    return [name for name in names if name.endswith((".tmp", ".lock"))]


def test_uninstall_removes_what_a_killed_global_install_left(own_home, new_git):
    settings = write(own_home / ".claude/settings.json", '{"model": "x"}\n')
    for _ in killed_runs(own_home, "install", "--global"):
        assert litter(own_home)
        hooks(own_home, "uninstall", "--global")
        assert litter(own_home) == []
        assert settings.read_text() == '{"model": "x"}\n'
        shutil.rmtree(own_home / ".local", ignore_errors=True)


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_the_next_run_removes_what_a_killed_install_left_in_a_project(repository, tmp_path, each_git, command):
    pristine = shutil.copytree(repository, tmp_path / "pristine")
    for _ in killed_runs(repository, "install"):
        if not litter(repository):  # It got as far as the publish.
            break
        hooks(repository, command)
        settle(repository)
        assert litter(repository) == []
        shutil.rmtree(repository)
        shutil.copytree(pristine, repository)


def test_a_dry_run_removes_nothing_and_shows_no_secret(own_home, new_git):
    temporary = write(own_home / ".gitconfig.0123abcd.tmp", "secret")
    users_own = write(own_home / ".gitconfig.mine.tmp", "")
    said = hooks(own_home, "install", "--global", "--dry-run").stdout
    assert (f"would remove {temporary.name}" in said, "secret" in said, temporary.exists()) == (True, False, True)
    hooks(own_home, "install", "--global")
    assert (os.path.exists(temporary), users_own.exists()) == (False, True)
