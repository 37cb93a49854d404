"""Edits that people and agents make to a plan, picked by chance."""

from tests.campaigns.actions import Save
from tests.support import roadmap, state

ROADMAP = ".planning/ROADMAP.md"
_PHASE_WORDS = ("Complete", "In Progress", "Not started")
_STATE_WORDS = ("planning", "executing", "verifying", "completed", "ready")
_PHASE_DOCUMENTS = {
    "CONTEXT": "# Context\n",
    "01-PLAN": "---\nplan: 01\n---\n",
    "01-SUMMARY": "---\nplan: 01\n---\n",
    "VERIFICATION": "---\nstatus: passed\n---\n",
}


def any_roadmap(chance):
    statuses = chance.choices(_PHASE_WORDS, k=chance.randint(2, 12))
    last = len(statuses)
    # GSD numbers a new phase after the last heading.
    return f"{roadmap(*statuses)}\n### Phase {last}: Step {last}\n"


def _saved(name, text, chance):
    return Save(name, text, by_rename=chance.choice((True, False)))


def of_roadmap(chance):
    return _saved(ROADMAP, any_roadmap(chance), chance)


def of_state(chance):
    return _saved(".planning/STATE.md", state(chance.choice(_STATE_WORDS)), chance)


def of_phase(chance):
    number = chance.randint(1, 2)
    ending, text = chance.choice(list(_PHASE_DOCUMENTS.items()))
    return _saved(f".planning/phases/0{number}-step-{number}/0{number}-{ending}.md", text, chance)


def of_plan(chance):
    edit = chance.choice((of_roadmap, of_roadmap, of_state, of_phase))
    return edit(chance)
