"""How each coding agent tells its state: which of its hooks means what, and where it keeps its own word.

Hooks leave gaps, as after an approval or Esc. An agent's own record and its terminal's title fill them.
Where these are missing or have changed shape, the hooks' word stands.
"""

import os
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.sessions import records, state
from msd_publisher.sessions.events import (
    ASKING,
    DONE,
    ENDED,
    FAILED,
    INTERRUPTED,
    LEAD,
    PERMISSION,
    PROMPTED,
    QUESTION,
    STARTED,
    STOPPED,
    WORKING,
    Event,
    Session,
    plain,
)
from msd_publisher.sessions.records import field, text
from msd_publisher.system import files

_ANY_TOOL = ".*"  # Any may open a dialog, and for most agents only the tool's end shows that it was answered.
_LARGEST_CONFIG = 1024 * 1024


class Hook:
    """An event that we take. Each leaves a marker, and one with a meaning also tells the session's state."""

    def __init__(self, event: str, means: str = "", matcher: str = "", *, timeout: int = 0) -> None:
        self.event = event
        self.means = means
        self.matcher = matcher
        self.timeout = timeout  # in place of the agent's usual one


class Dialect:
    hooks: tuple[Hook, ...] = ()  # The first follows a tool.
    command_sign = "/"  # before a GSD command
    daemon_argument = ""  # of a process that runs the sessions of several terminals
    sets_title = False
    hides_approval = False  # Outside tmux, nothing tells that a command was approved.
    has_known_process = True  # The parent of a hook is the process that runs the session.

    def read(self, event: Event, payload: object) -> Event | None:
        """Complete an event from its hook's payload. None if it tells nothing of a session of this agent."""
        return event

    def variables(self, session: Session) -> dict[str, str]:
        """Those by which GSD tells sessions apart, where the agent's commands get others than its hooks."""
        return {}

    def with_log(self, events: list[Event]) -> list[Event]:
        """The hooks' events, and among them those of the agent's own log."""
        return events

    def own_state(self, events: list[Event]) -> state.State | None:
        """Where the agent keeps the whole state itself."""
        return None

    def state_in(self, title: str) -> str | None:
        return None


class Claude(Dialect):
    hooks = (
        Hook("PostToolUse", WORKING, _ANY_TOOL),
        Hook("PostToolUseFailure", WORKING, _ANY_TOOL),
        Hook("Stop", DONE),
        Hook("SessionStart", STARTED),
        Hook("UserPromptSubmit", PROMPTED),
        Hook("PermissionRequest", PERMISSION),
        Hook("SubagentStop", DONE),
        Hook("StopFailure", FAILED),
        Hook("SessionEnd", ENDED),
    )
    hides_approval = True
    # At `shell` the turn is over, and a command still runs in the background.
    _STATUSES = (("busy", WORKING), ("waiting", ASKING), ("idle", STOPPED), ("shell", STOPPED))
    _DIALOGS = (("permission prompt", PERMISSION), ("input needed", QUESTION))
    _USERS_OWN_DIALOG = "dialog open"  # such as /model, which says nothing of the turn

    def read(self, event: Event, payload: object) -> Event | None:
        runs_in_another_agent = "COPILOT_PROJECT_DIR" in os.environ or field(payload, "cursor_version")
        if runs_in_another_agent:
            return None
        event.record = os.path.join(_home("CLAUDE_CONFIG_DIR", ".claude"), "sessions", f"{event.session.pid}.json")
        if event.meaning == PERMISSION and text(payload, "tool_name") == "AskUserQuestion":
            event.meaning = QUESTION
        if event.meaning in (DONE, FAILED, STOPPED) and event.subagent == LEAD:
            if any(text(task, "type") == "subagent" for task in _background_tasks(payload)):
                event.meaning = WORKING  # Their end wakes the lead.
            else:
                event.stops_subagents = True
        return event

    def own_state(self, events: list[Event]) -> state.State | None:
        record = records.whole(record_of(events))
        now = dict(self._STATUSES).get(text(record, "status"))
        since = records.moment(field(record, "statusUpdatedAt"))
        dialog = text(record, "waitingFor")
        if not now or not since or text(record, "sessionId") != events[0].session.id:
            return None
        if now == STOPPED:
            lead = state.runs_in(events).get(LEAD)
            has_said_so = lead and state.state_of_run(lead) == STOPPED  # No hook follows a denial or Esc.
            return now, state.why_it_stopped(lead) if lead and has_said_so else INTERRUPTED, since
        return None if dialog == self._USERS_OWN_DIALOG else (now, dict(self._DIALOGS).get(dialog), since)


class Codex(Dialect):
    hooks = (
        Hook("PostToolUse", WORKING, _ANY_TOOL),
        Hook("Stop", DONE),
        Hook("SessionStart", STARTED),
        Hook("UserPromptSubmit", PROMPTED),
        Hook("PermissionRequest", PERMISSION),
        Hook("PreToolUse", QUESTION, "request_user_input"),
        Hook("SubagentStart", WORKING),
        Hook("SubagentStop", DONE),
        Hook("Interrupt", INTERRUPTED, timeout=3),  # It warns at each start of a longer one for these two.
        Hook("SessionEnd", ENDED, timeout=3),
    )
    command_sign = "$"
    daemon_argument = "--managed-daemon"
    sets_title = hides_approval = True
    _LOGGED = (("task_started", WORKING), ("task_complete", DONE), ("turn_aborted", INTERRUPTED))

    def read(self, event: Event, payload: object) -> Event | None:
        event.record = text(payload, "transcript_path")
        if event.meaning == PERMISSION and self._reviewer(event.record) not in ("", "user"):
            event.meaning = WORKING  # Codex decides by itself, and opens no dialog.
        return event

    def _reviewer(self, transcript: str) -> str:
        for line in reversed(records.last_lines(transcript, '"turn_context"')):
            if reviewer := text(line, "payload", "approvals_reviewer"):
                return reviewer
        import tomllib

        with suppress(FileError, ValueError):
            config = files.read(os.path.join(_home("CODEX_HOME", ".codex"), "config.toml"), _LARGEST_CONFIG)
            return text(tomllib.loads((config or b"").decode()), "approvals_reviewer")
        return ""

    def variables(self, session: Session) -> dict[str, str]:
        return {"CODEX_THREAD_ID": session.id}

    def with_log(self, events: list[Event]) -> list[Event]:
        """A subagent has a log of its own. Only there does it say that the model has failed."""
        logged = []
        for subagent, run in state.runs_in(events).items():
            if subagent != LEAD and state.state_of_run(run) == STOPPED:
                continue
            for line in records.last_lines(run[-1].record, *(f'"{kind}"' for kind, _ in self._LOGGED))[-2:]:
                meaning = dict(self._LOGGED).get(text(line, "payload", "type"))
                has_failed = meaning == DONE and field(line, "payload", "error")
                logged += _logged(line, FAILED if has_failed else meaning, subagent)
        return _merged(events, logged)

    def state_in(self, title: str) -> str | None:
        """`[ ! ] Action Required | name | folder`, or a spinner before the name, or the name alone."""
        if "\u2800" <= title[:1] <= "\u28ff":
            return WORKING
        return ASKING if _words_of(title).startswith("Action Required") else None


class Gemini(Dialect):
    hooks = (
        Hook("AfterTool", WORKING, _ANY_TOOL),
        Hook("SessionStart", STARTED),
        Hook("BeforeAgent", PROMPTED),
        Hook("Notification", PERMISSION),  # Its only kind is ToolPermission, for questions too.
        Hook("AfterAgent", DONE),
        Hook("SessionEnd", ENDED),
    )
    sets_title = hides_approval = True
    _TITLES = (("Action Required", ASKING), ("Working", WORKING), ("Ready", STOPPED))

    def read(self, event: Event, payload: object) -> Event | None:
        event.record = text(payload, "transcript_path")
        if event.meaning == PERMISSION and text(payload, "details", "type") == "ask_user":
            event.meaning = QUESTION
        return event

    def variables(self, session: Session) -> dict[str, str]:
        return {"GEMINI_SESSION_ID": ""}

    def with_log(self, events: list[Event]) -> list[Event]:
        record = record_of(events)
        lines = records.last_lines(record, '"type":"error"', '"type": "error"', "Request cancelled.", '"cancelled"')
        return _merged(events, [event for line in lines[-4:] for event in self._events_in(line)])

    def _events_in(self, line: object) -> list[Event]:
        kind, content, calls = text(line, "type"), text(line, "content"), field(line, "toolCalls")
        if kind == "error" and content.startswith("[API Error"):
            return _logged(line, FAILED)
        if kind == "info" and content == "Request cancelled.":
            return _logged(line, INTERRUPTED)
        if isinstance(calls, list) and {text(call, "status") for call in calls} == {"cancelled"}:
            return _logged(calls[-1], INTERRUPTED)
        return []

    def state_in(self, title: str) -> str | None:
        if title.startswith("✦"):  # It may show a thought in place of the word.
            return WORKING
        return next((state for words, state in self._TITLES if _words_of(title).startswith(words)), None)


class Copilot(Dialect):
    hooks = (
        Hook("postToolUse", WORKING),
        Hook("userPromptSubmitted", PROMPTED),
        # `permissionRequest` fires also for a call that opens no dialog.
        Hook("notification", PERMISSION, "permission_prompt"),
        Hook("notification", QUESTION, "elicitation_dialog"),
        Hook("agentStop", DONE),
        Hook("subagentStart", WORKING),
        Hook("subagentStop", DONE),
        Hook("errorOccurred", FAILED),
        Hook("sessionEnd", ENDED),
    )
    _LOGGED = (
        ("permission.requested", PERMISSION),
        ("permission.completed", WORKING),
        ("abort", INTERRUPTED),
        ("session.error", FAILED),
        ("subagent.completed", DONE),
        ("subagent.failed", FAILED),
    )

    def read(self, event: Event, payload: object) -> Event | None:
        if field(payload, "recoverable") is True:  # It tries again, and its log says when it gives up.
            return None
        event.subagent = plain(text(payload, "agentId"))
        event.session.id = plain(text(payload, "parentAgentId")) or event.session.id
        logs = os.path.join(_home("COPILOT_HOME", ".copilot"), "session-state")
        event.record = os.path.join(logs, event.session.id, "events.jsonl")
        return event

    def with_log(self, events: list[Event]) -> list[Event]:
        """Only the log tells whose dialog it is. The hook says the lead's, also of a subagent's."""
        record = record_of(events)
        logged: list[Event] = []
        for line in records.last_lines(record, *(f'"{kind}"' for kind, _ in self._LOGGED)):
            meaning = dict(self._LOGGED).get(text(line, "type"))
            if meaning == WORKING and text(line, "data", "result", "kind") == "cancelled":
                meaning = INTERRUPTED
            logged += _logged(line, meaning, plain(text(line, "agentId")))
        for event in logged:
            event.stops_subagents = event.meaning == INTERRUPTED and event.subagent == LEAD
        logged += self._withdrawal(events, record)
        if records.is_long(record) or any(event.meaning == PERMISSION for event in logged):
            events = [event for event in events if event.meaning != PERMISSION]
        return _merged(events, logged)

    def _withdrawal(self, events: list[Event], record: str) -> list[Event]:
        """Esc before the first reply takes the prompt back. The log then loses that turn, and gets a checkpoint."""
        last = state.runs_in(events).get(LEAD, [])[-1:]
        if not last or last[0].meaning != PROMPTED:
            return []
        lines = records.last_lines(record, '"assistant.turn_start"', '"session.usage_checkpoint"')
        since = [line for line in lines if (records.moment(field(line, "timestamp")) or 0) > last[0].at]
        is_withdrawn = {text(line, "type") for line in since} == {"session.usage_checkpoint"}
        return _logged(since[0], INTERRUPTED) if is_withdrawn else []


class OpenCode(Dialect):
    """Our plugin turns the events of versions 1 and 2 into meanings."""

    hooks = tuple(
        Hook("", means)
        for means in (STARTED, PROMPTED, WORKING, PERMISSION, QUESTION, DONE, INTERRUPTED, FAILED, ENDED)
    )
    daemon_argument = "serve"


class Qwen(Dialect):
    hooks = (
        Hook("PostToolUse", WORKING, _ANY_TOOL),
        Hook("PostToolUseFailure", WORKING, _ANY_TOOL),
        Hook("Stop", DONE),
        Hook("SessionStart", STARTED),
        Hook("UserPromptSubmit", WORKING),  # It also follows each tool.
        Hook("PreToolUse", WORKING, _ANY_TOOL),  # It comes after the dialog.
        Hook("Notification", PERMISSION, "permission_prompt"),
        Hook("Notification", INTERRUPTED, "idle_prompt"),  # unless `Stop` or `StopFailure` says more
        Hook("SubagentStart", WORKING),
        Hook("SubagentStop", DONE),
        Hook("StopFailure", FAILED),
        Hook("SessionEnd", ENDED),
    )
    sets_title = True
    _TITLES = (("✳", ASKING), ("◐", WORKING))

    def read(self, event: Event, payload: object) -> Event | None:
        if event.meaning == FAILED:
            event.session.pid = 0  # A helper process runs this hook.
        if event.meaning == INTERRUPTED:
            event.subagent = LEAD  # It may name the subagent that has woken the lead.
        if event.meaning == PERMISSION and text(payload, "message").endswith("ask_user_question"):
            event.meaning = QUESTION
        if event.meaning == DONE and event.subagent == LEAD:
            event.stops_subagents = all(text(task, "status") != "running" for task in _background_tasks(payload))
        return event

    def state_in(self, title: str) -> str | None:
        return dict(self._TITLES).get(title[:1])


class Cursor(Dialect):
    """From its documentation alone. It has no event for a dialog."""

    hooks = (
        Hook("afterShellExecution"),
        Hook("afterFileEdit"),
        Hook("beforeSubmitPrompt", PROMPTED),
        Hook("stop", STOPPED),
        Hook("sessionEnd", ENDED),
    )
    has_known_process = False
    _STATUSES = (("completed", DONE), ("aborted", INTERRUPTED), ("error", FAILED))

    def read(self, event: Event, payload: object) -> Event | None:
        if event.meaning == STOPPED:
            event.meaning = dict(self._STATUSES).get(text(payload, "status"), STOPPED)
        return event


DIALECTS = {
    "claude": Claude(),
    "codex": Codex(),
    "copilot": Copilot(),
    "cursor": Cursor(),
    "gemini": Gemini(),
    "opencode": OpenCode(),
    "qwen": Qwen(),
}


def of(session: Session) -> Dialect:
    return DIALECTS.get(session.agent) or Dialect()


def record_of(events: list[Event]) -> str:
    """The lead's."""
    return next((event.record for event in reversed(events) if event.record and event.subagent == LEAD), "")


def _home(variable: str, name: str) -> str:
    """Only the agent's own environment tells: people run several, each with its own folder."""
    return os.path.abspath(os.environ.get(variable) or os.path.join(os.path.expanduser("~"), name))


def _background_tasks(payload: object) -> list[object]:
    tasks = field(payload, "background_tasks")
    return tasks if isinstance(tasks, list) else []


def _words_of(title: str) -> str:
    """Without the symbols at its start."""
    return next((title[index:] for index, char in enumerate(title) if char.isalpha()), "")


def _logged(line: object, meaning: str | None, subagent: str = LEAD) -> list[Event]:
    at = records.moment(field(line, "timestamp"))
    return [Event(meaning=meaning, at=at, subagent=subagent)] if meaning and at else []


def _merged(events: list[Event], logged: list[Event]) -> list[Event]:
    """Each keeps its own order."""
    merged, pending = [], sorted(logged, key=lambda event: event.at)
    for event in events:
        while pending and pending[0].at < event.at:
            merged.append(pending.pop(0))
        merged.append(event)
    return merged + pending
