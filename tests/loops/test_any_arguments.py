"""Generated arguments for every command, on loops in every kind of state."""

import json
import random
import shlex

import pytest

from msd_publisher.loops.model import PHASES, RESULTS
from tests.loops.in_process import msd_loop
from tests.loops.test_guide import RELEASED_SCHEMA
from tests.support import DATA, contents, write

ODD = [
    "", " ", "-", "0", "0000000005", "9" * 5000, "²", "٣", "+1", "null", "true", "[]", "{}", '{"id": 1}', "[[1]]", "{",
    "1e99999999999999999999", "it's LOOP", "a.b", "\x1b[2J", "渡し", "~nobody-at-all/x", "x" * 300,
]  # fmt: skip
FIELDS = [
    "goal", "tier", "tier_reason", "status", "phase", "review", "tasks.T1", "verification.status", "budget",
    "budget.rounds_used", "budget.x", "closure", "closure.edge_cases", "must_haves", "truths", "truths.0", "truths[9]",
    "artifacts", "artifacts.0.path", "key_links", "key_links.0", "evidence", "evidence.E1", "evidence.E1.status",
    "evidence[0].id", "questions", "hypotheses", "hypotheses.H1.status", "red_evidence", "red_evidence.output",
    "bug_signature.actual", "fix_attempts", "goal.x",
]  # fmt: skip
USUAL = {
    "SLUG": ["new-one", "it"],
    "TEXT": ["some text", "quick", "supported", "E1", '{"claim": "c"}', '["a"]'],
    "FIELD": FIELDS,
    "PHASE": [*PHASES, "reproduce", "investigate"],
    "ID": ["T1", "T2", "T3", "T9"],
    "RESULT": [*RESULTS, "BLOCKED: no key", "blocked"],
    "VERDICT": ["passed", "gaps_found", "human_needed"],
    "LOOP": ["it"] * 5,
}
FORMS = [
    "guide",
    "list",
    "list --all",
    "show LOOP",
    "validate LOOP",
    "init SLUG --goal TEXT",
    "init SLUG --goal g --tier TEXT",
    "init SLUG --goal g --skill TEXT",
    *["set LOOP FIELD TEXT", "add LOOP FIELD TEXT", "remove LOOP FIELD TEXT"] * 3,
    "set LOOP tier TEXT --reason TEXT",
    "phase LOOP PHASE",
    *["phase LOOP PHASE --reason TEXT"] * 3,
    "task add LOOP ID ID",
    "task remove LOOP ID",
    "task from-gaps LOOP",
    "task start LOOP ID",
    "task result LOOP ID RESULT",
    "task result LOOP ID RESULT TEXT",
    "task done LOOP ID",
    "review LOOP",
    "review LOOP TEXT",
    "verify LOOP VERDICT",
    "verify LOOP VERDICT --gap TEXT",
    "verify LOOP --signoff TEXT --note TEXT",
    "ship LOOP",
    "abort LOOP --reason TEXT",
    "reopen LOOP",
]
STDINS = ["", "a\nb\n", "current_high=2\n", '[{"a": 1}]', '["a"', "[null]"]
# What a user puts in for the capitals of a remedy.
FILLED_IN = {
    "TEXT": "fresh", "REASON": "why", "ID": "T-fresh", "SLUG": "fresh", "GOAL": "g", "NAME": "the user",
    "TIER": "quick", "VERDICT": "passed", "RESULT": "DONE",
}  # fmt: skip


def any_state(chance):
    state = json.loads((DATA / f"loops/{chance.choice(['v2-plan', 'v2-debug'])}.state.json").read_bytes())
    state["status"] = chance.choice(["active"] * 12 + ["aborted", "shipped"])
    state["phase"] = chance.choice([*PHASES, "verify", "verify", "verify"])
    verdict = "passed" if state["status"] == "shipped" else chance.choice([None, *USUAL["VERDICT"]])
    state["verification"] = {"status": verdict, "gaps": chance.choice([[], ["slow"]])}
    for key in ("must_haves", "tasks", "evidence", "budget", "skill"):
        if chance.random() < 0.25:
            del state[key]
    return state


def any_word(chance, word):
    if word not in USUAL:
        return word
    odds = 0.03 if word == "LOOP" else 0.25  # An odd name for the loop gets no further than "no such loop".
    return chance.choice(ODD if chance.random() < odds else USUAL[word])


def follow(remedy):
    for command in remedy.removeprefix("Try: ").split(", then "):
        words = shlex.split(command.removesuffix(" < REVIEW"))[1:]
        yield msd_loop(*(FILLED_IN.get(word, word) for word in words), stdin="current_high=0\n")


@pytest.mark.parametrize("seed", range(3))
def test_each_gives_a_result_or_a_refusal_that_changes_nothing_and_whose_remedy_works(folder, seed):
    chance = random.Random(seed)
    statuses = []
    for form in FORMS * 8:
        for path in folder.iterdir():
            path.unlink()
        file = write(folder / "it.state.json", json.dumps(any_state(chance)))
        words = [any_word(chance, word) for word in form.split()]
        before = contents(folder)
        done = msd_loop("--json", *words, stdin=chance.choice(STDINS))
        statuses.append(done.status)
        if done.status != 0:
            assert contents(folder) == before, words
        if done.status == 1 and words[0] != "validate":
            remedy = json.loads(done.stdout)["error"]["remedy"]
            assert remedy, words
            if remedy.startswith("Try: "):
                for step in follow(remedy):
                    assert step.status == 0, (words, remedy, step.stderr)
        RELEASED_SCHEMA.validate(json.loads(file.read_bytes()))
    assert set(statuses) == {0, 1, 2}
