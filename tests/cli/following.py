"""A command that stays, whose output is read line by line."""

import json
import queue
import subprocess
import threading
from contextlib import suppress

import psutil


class Follower:
    def __init__(self, *command, **options):
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8", **options
        )
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(psutil.NoSuchProcess):
            top = psutil.Process(self.process.pid)
            for process in [*top.children(recursive=True), top]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()
        self._reader.join()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line.rstrip("\n"))

    def line(self):
        return self._lines.get(timeout=30)

    def answer(self, condition=lambda _: True):
        """The first line of JSON from now on that meets the condition."""
        while not condition(value := json.loads(self.line())):
            pass
        return value
