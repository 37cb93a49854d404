"""Timing commands against each other. Times are in milliseconds."""

import os
import resource
import shutil
import statistics
import subprocess
import time

from bench.support import RunError, settle

SH = ["sh", "-c", ":"]
PYTHON = ["python", "-c", ""]


def milliseconds_since(start):
    return (time.perf_counter() - start) * 1000


def _located(command):
    program, *arguments = map(str, command)
    return [shutil.which(program) or program, *arguments]


def timed(command):
    """From a command's start to its end."""
    words = _located(command)
    silenced = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
    environment = dict(os.environ)
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(words[0], words, environment, file_actions=silenced), 0)
    elapsed = milliseconds_since(start)
    if status:
        raise RunError(f"{' '.join(words)} failed")
    return elapsed


def awaited(command, payload):
    """What an agent waits for a hook: it sends a payload, reads the output to its end, and takes the exit status."""
    words = _located(command)
    start = time.perf_counter()
    done = subprocess.run(words, input=payload, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    elapsed = milliseconds_since(start)
    if done.returncode or done.stdout:
        raise RunError(f"{' '.join(words)} exited {done.returncode} and printed {done.stdout!r}")
    return elapsed


def cpu_time(command, payload):
    """User and system time of a command and of all that it starts, detached or not."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    awaited(command, payload)
    settle()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


def samples(rounds, runners):
    """Each runner's figures. A runner is a command to time, or a function that gives a figure.

    They take turns, so that a noisy moment hits all alike. Each starts when the background has come to rest.
    """
    taken = {name: [] for name in runners}
    for _ in range(rounds):
        for name, runner in runners.items():
            settle()
            taken[name].append(runner() if callable(runner) else timed(runner))
    return taken


def race(rounds, runners):
    """Each runner's median, after one round to warm up."""
    taken = samples(1 + rounds, runners)
    return {name: statistics.median(figures[1:]) for name, figures in taken.items()}


def duel(rounds, ours, rival):
    """Two times whose ratio is the median of each round's own, for rivals so close that a drift would decide."""
    taken = samples(1 + rounds, {"ours": ours, "rival": rival})
    ratios = [one / other for one, other in zip(taken["ours"], taken["rival"], strict=True)]
    theirs = statistics.median(taken["rival"][1:])
    return theirs * statistics.median(ratios[1:]), theirs
