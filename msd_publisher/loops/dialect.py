"""How controllers spell what we store another way. What we write back is in our own spelling."""

import re
from typing import Any, NamedTuple, cast

from msd_publisher.loops.model import DEBUG_PHASES, RESULTS, Result


class WorkerReport(NamedTuple):
    result: Result
    text: str


def split_result(words: str) -> WorkerReport | None:
    """`BLOCKED`, `BLOCKED: need a key` or `BLOCKED - need a key`. None when it starts with no result."""
    found = re.fullmatch(r"(\w+)(?:\s*:|\s+[-–—]+(?=\s)|\s|$)(.*)", words.strip(), re.DOTALL)
    if not found or found[1] not in RESULTS:
        return None
    return WorkerReport(result=cast(Result, found[1]), text=found[2].strip())


def translate(document: dict[str, Any]) -> None:
    """Respell a file's JSON in place. It has not been checked yet, so any value may have any type."""
    phase = document.get("phase")
    if isinstance(phase, str) and document.get("skill") != "loop-plan":
        document["phase"] = DEBUG_PHASES.get(phase, phase)
    tasks = document.get("tasks")
    if isinstance(tasks, list):
        for task in tasks:
            _translate_result(task)


def _translate_result(task: object) -> None:
    if not isinstance(task, dict) or not isinstance(task.get("result"), str):
        return
    if report := split_result(task["result"]):
        task["result"] = report.result
        if report.text:
            task["result_text"] = report.text
