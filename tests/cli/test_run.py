import os
import shlex
import signal
import subprocess

import pytest

from tests import needs
from tests.support import run, write


@needs.sh
def test_the_command_has_our_pid_streams_and_exit_status(project):
    with subprocess.Popen(
        ["msd-run", "sh", "-c", 'echo $$ "$1" $(cat); echo err >&2; exit 7', "sh", "--help"],
        cwd=project,
        stdin=-1,
        stdout=-1,
        stderr=-1,
    ) as child:
        assert child.communicate(b"in") == (f"{child.pid} --help in\n".encode(), b"err\n")
    assert child.returncode == 7


@needs.sh
def test_the_command_has_the_terminal():
    ours, theirs = os.openpty()
    assert subprocess.run(["msd-run", "sh", "-c", "[ -t 0 ] && [ -t 1 ]"], stdin=theirs, stdout=theirs).returncode == 0
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGPIPE", "SIGXFSZ"])
@needs.signals
def test_signals_reach_the_command_as_they_would_without_us(name):
    number = signal.Signals[name]
    assert run("msd-run", "sh", "-c", f"ulimit -c 0; kill -{number.value} $$", check=False).returncode == -number


@needs.sh
def test_the_environment_gains_only_the_preload_and_only_once():
    before = {"PATH": os.environ["PATH"], "NODE_OPTIONS": "--no-warnings"}
    after = dict(line.split("=", 1) for line in run("msd-run", "--", "msd-run", "env", env=before).stdout.splitlines())
    assert after.keys() - before.keys() == {"MSD_RUN_MARKER"}
    assert after["NODE_OPTIONS"].startswith('--require="')
    assert after["NODE_OPTIONS"].endswith('" --no-warnings')
    assert after["NODE_OPTIONS"].count("--require") == 1


@needs.sh
def test_what_cannot_run_exits_as_in_a_shell(tmp_path):
    plain = write(tmp_path / "plain", "exit 5")
    assert [run("msd-run", *words, check=False).returncode for words in ([], ["absent"], [plain])] == [2, 127, 126]
    plain.chmod(0o755)
    assert run("msd-run", plain, check=False).returncode == 5


def test_deno_runs_as_without_us(tmp_path):
    script = write(tmp_path / "ok.ts", 'console.log("ok")')
    quiet = os.environ | {"DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(tmp_path / "cache")}
    done = run("msd-run", needs.program("deno"), "run", script, env=quiet)
    assert (done.stdout, done.stderr) == ("ok\n", "")


def test_nodes_test_coverage_does_not_count_the_preload(tmp_path):
    write(tmp_path / "a.test.js", 'require("node:test")("passes", () => {})')
    write(tmp_path / "lib.js", "")
    report = run("msd-run", needs.program("node"), "--test", "--experimental-test-coverage").stdout
    assert ("all files" in report, "preload" in report) == (True, False)


def test_the_users_own_require_survives_the_way_next_js_passes_options_on(tmp_path):
    """Next.js 16.3 keeps, of the values given with `=`, only a last one, and joins all that stand apart."""
    own = os.environ | {"NODE_OPTIONS": "--require ./theirs.cjs"}
    write(tmp_path / "theirs.cjs", "")
    words = shlex.split(run("msd-run", needs.program("node"), "-p", "process.env.NODE_OPTIONS", env=own).stdout)
    assert [word.partition("=")[0] for word in words] == ["--require", "--require", "./theirs.cjs"]
    assert words[0].startswith("--require=")
