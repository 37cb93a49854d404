"""What each way of wiring adds to git."""

import os
from functools import partial

from bench.measure import SH, race, timed
from bench.support import commit, run, settle, write

_RUNNERS = ("prek", "pre-commit")
_REBASE = ("rebase", "-q", "--force-rebase", "HEAD~10")


def overhead(bench):
    """Git's hooks.

    One git command in four copies of a repository: with no hooks, after `msd-hooks install`, and with our hook under
    prek and under pre-commit. Before `git status` a file is touched, so that git writes its index. Git's own trace
    counts the hooks that fire.
    """
    projects = {"bare": _with_history(bench, "bare"), "plain": _with_history(bench, "plain")}
    run("msd-hooks", "install", projects["plain"])
    for runner in _RUNNERS:
        projects[runner] = _with_history(bench, runner, configured=True)
        run(runner, "install", cwd=projects[runner])

    _compare(bench, projects, "`git commit`", _commit, rounds=31)
    _compare(bench, projects, "`git status`", _status, rounds=91)
    _compare(bench, projects, "a rebase of 10 commits", _rebase, rounds=9, plain_at_most=4)


def _with_history(bench, name, *, configured=False):
    project = bench.project(name)
    if configured:
        run("msd-hooks", "install", "--pre-commit", project)
    for number in range(11):
        write(project / f"file{number}", str(number))
        commit(project)
    return project


def _commit(project, environment=None):
    write(project / "file0", os.urandom(8).hex())
    return timed(["git", "-C", project, "commit", "-qam", "work"], environment)


def _status(project, environment=None):
    long_ago = int.from_bytes(os.urandom(3))
    os.utime(project / "file0", (long_ago, long_ago))
    return timed(["git", "-C", project, "status"], environment)


def _rebase(project, environment=None):
    return timed(["git", "-C", project, *_REBASE], environment)


def _hooks_fired(command, project):
    trace = write(project.parent / "trace.json", "")
    command(project, os.environ | {"GIT_TRACE2_EVENT": str(trace)})
    return trace.read_text(encoding="utf-8").count('"child_class":"hook"')


def _compare(bench, projects, what, command, *, rounds, plain_at_most=None):
    def rest():
        for project in projects.values():
            settle(project)

    runners = {way: partial(command, project) for way, project in projects.items()}
    times = race(bench.size(rounds), {"sh": SH} | runners, rest)
    bench.ratio(f"{what}, plain hooks", times["plain"], "no hooks", times["bare"], at_most=plain_at_most)
    if fired := _hooks_fired(command, projects["plain"]):
        each = (times["plain"] - times["bare"]) / fired
        bench.ratio(f"{what}, each hook of {fired}", each, "`sh -c :`", times["sh"], at_most=4)
    for runner in _RUNNERS:
        bench.ratio(f"{what}, {runner}", times[runner], "no hooks", times["bare"])
    rest()
