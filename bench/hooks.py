"""What each way of wiring adds to git."""

import os

from bench.commands import SH
from bench.measure import race, timed
from msd_publisher.install.git_hooks import HOOKS
from tests.support import commit, run, script, settle, write


def overhead(bench):
    os.environ.update(PRE_COMMIT_HOME=str(bench.folder / "pre-commit-home"), PREK_HOME=str(bench.folder / "prek-home"))
    projects = {way: bench.project(f"hooks-{way}") for way in ("bare", "counted", "plain", "prek", "pre-commit")}
    for way, project in projects.items():
        if way in ("prek", "pre-commit"):
            run("msd-hooks", "install", "--pre-commit", project)
        for number in range(11):
            write(project / f"file{number}", str(number))
            commit(project)
        if way in ("prek", "pre-commit"):
            run(way, "install", cwd=project)
    run("msd-hooks", "install", projects["plain"])
    fired = write(bench.folder / "fired", "")
    for name in HOOKS:
        script(projects["counted"] / ".git/hooks" / name, f"echo >>{fired}")

    def runner(project, words):
        def once():
            if words[0] == "commit":
                write(project / "file0", os.urandom(8).hex())
            else:
                os.utime(project / "file0", (1, int.from_bytes(os.urandom(3))))  # The index needs a refresh.
            return timed(["git", "-C", project, *words])

        return once

    def idle():
        for project in projects.values():
            settle(project)

    for what, words, rounds in (
        ("10-commit rebase", ("rebase", "-q", "--force-rebase", "HEAD~10"), 9),
        ("git status", ("status",), 20),
        ("git commit", ("commit", "-qam", "work"), 20),
    ):
        write(fired, "")
        times = race(rounds, {"sh": SH} | {way: runner(project, words) for way, project in projects.items()}, idle)
        count = len(fired.read_text()) / (rounds + 1)
        for way in ("plain", "prek", "pre-commit"):
            limit = 4 if way == "plain" and "rebase" in what else None
            bench.ratio(f"{what}, {way} hooks", times[way], "without", times["bare"], at_most=limit)
        added = (times["plain"] - times["bare"]) / count
        bench.ratio(f"{what}, each of {count:.0f} plain hooks", added, "sh -c :", times["sh"], at_most=4)
    idle()
