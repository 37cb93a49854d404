"""From one session's events to its state. Pure.

The lead and each subagent have a state of their own. The session asks if any of them asks, else works if any works.
"""

from msd_publisher.sessions.events import (
    ASKING,
    ENDED,
    FAILED,
    LEAD,
    PROMPTED,
    SEEN,
    STATE_AFTER,
    STOPPED,
    WORKING,
    Event,
)

_MOST_STOPPED_SUBAGENTS = 8  # to remember, in case an earlier event of theirs is still on its way

Runs = dict[str, list[Event]]  # for the lead and each subagent, its events since its state last changed
State = tuple[str, str | None, float]  # with its reason, and since when


def runs_in(events: list[Event]) -> Runs:
    """None are left after the session's end, until it works again."""
    runs: Runs = {}
    has_ended = False
    for event in events:
        state = STATE_AFTER.get(event.meaning)
        if event.meaning == ENDED and event.subagent == LEAD:
            runs, has_ended = {}, True
        if state is None or (has_ended and state == STOPPED):
            continue
        has_ended = False
        if event.stops_subagents:
            runs = {LEAD: runs.get(LEAD, [])}
        run = runs.get(event.subagent)
        goes_on = run and state_of_run(run) == state and event.meaning != PROMPTED
        runs[event.subagent] = [*run, event] if run and goes_on else [event]
    return runs


def state_of_run(run: list[Event]) -> str:
    return STATE_AFTER[run[0].meaning]


def those_in(state: str, runs: Runs) -> list[list[Event]]:
    return [run for run in runs.values() if state_of_run(run) == state]


def state_of(events: list[Event]) -> State | None:
    runs = runs_in(events)
    if asking := those_in(ASKING, runs):
        longest = min(asking, key=lambda run: run[0].at)
        return ASKING, next(reversed(_reasons_in(longest)), None), longest[0].at
    if working := those_in(WORKING, runs):
        return WORKING, None, min(run[0].at for run in working)
    if LEAD in runs:
        return STOPPED, why_it_stopped(runs[LEAD]), max(run[0].at for run in runs.values())
    return None


def why_it_stopped(run: list[Event]) -> str | None:
    """Some agents first say that the turn is over, and then that it has failed."""
    reasons = _reasons_in(run)
    return FAILED if FAILED in reasons else next(iter(reasons), None)


def _reasons_in(run: list[Event]) -> list[str]:
    return [event.meaning for event in run if event.meaning not in (ASKING, STOPPED)]


def seen_at(events: list[Event]) -> float:
    return max((event.at for event in events if event.meaning == SEEN), default=0.0)


def deciding(events: list[Event]) -> set[str]:
    """The names of those that the state rests on. The others can be forgotten."""
    runs = runs_in(events)
    stopped = sorted((run for run in those_in(STOPPED, runs) if run[0].subagent != LEAD), key=lambda run: run[0].at)
    long_stopped = {run[0].subagent for run in stopped[:-_MOST_STOPPED_SUBAGENTS]}
    kept = [event for subagent, run in runs.items() if subagent not in long_stopped for event in _ends_of(run)]
    for meaning in (ENDED, SEEN):
        kept += [event for event in events if event.meaning == meaning and event.subagent == LEAD][-1:]
    return {event.name for event in kept}


def _ends_of(run: list[Event]) -> list[Event]:
    """Of repeated events, keep the first for its time, and the last so that a late event cannot override it."""
    firsts = {event.meaning: event for event in reversed(run)}
    lasts = {event.meaning: event for event in run}
    return [*firsts.values(), *lasts.values()]
