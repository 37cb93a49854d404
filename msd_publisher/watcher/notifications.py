"""A notification's words, and sending it: to the user's own command, else to the desktop, else to tmux.

Each system's own program shows it. The one library for all three shows nothing on macOS unless Python is a signed app.
A plan's words go to each as data, and never as part of a script.
"""

import html
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from msd_publisher.advice.model import Attention
from msd_publisher.answer import agents
from msd_publisher.answer.model import Agent, AgentNeed, Overview
from msd_publisher.errors import Error
from msd_publisher.sessions import listing, tmux
from msd_publisher.system import clock, json_files, programs, streams, timing, writes
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.watcher import running
from msd_publisher.workspace import settings

_LONGEST_MESSAGE = 200
_MOST_NAMED = 5  # in a notification of many
_APPLESCRIPT = ("on run argv", "display notification (item 3 of argv) with title (item 2 of argv)", "end run")
_POWERSHELLS_ID = r"{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe"
_TOAST = f"""$ErrorActionPreference = 'Stop'
$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$xml = $manager::GetTemplateContent('ToastText02')
$texts = $xml.GetElementsByTagName('text')
[void]$texts.Item(0).AppendChild($xml.CreateTextNode($env:MSD_TITLE))
[void]$texts.Item(1).AppendChild($xml.CreateTextNode($env:MSD_BODY))
$manager::CreateToastNotifier('{_POWERSHELLS_ID}').Show([Windows.UI.Notifications.ToastNotification]::new($xml))"""


class Notice(Struct, frozen=True):
    plan: Overview
    need: Attention

    @property
    def agent(self) -> Agent | None:
        return self.need.agent if isinstance(self.need, AgentNeed) else None

    def is_a_stop(self) -> bool:
        """An agent has stopped or died, so the next command is the user's."""
        return self.agent is not None and not self.agent.is_asking

    def plans_needs(self) -> list[Attention]:
        """Those that a stop speaks for, the most pressing first."""
        alarms = agents.alarms(self.plan, self.plan.attention)
        return [need for need in alarms if self.is_a_stop() and not isinstance(need, AgentNeed)]

    def project(self) -> str:
        return ":".join(filter(None, (Path(self.plan.path).name, self.plan.sub_project, self.plan.workstream)))

    def message(self) -> str:
        return ". ".join(need.message for need in [self.need, *self.plans_needs()[:1]])

    def command(self) -> str | None:
        if not self.is_a_stop():
            return self.need.command
        step = self.plan.step.command if self.plan.step else None
        return next((need.command for need in self.plans_needs()[:1] if need.command), step)

    def as_json(self) -> bytes:
        need = self.need
        item = {"kind": need.kind, "phase": need.phase, "message": self.message(), "file": need.file, "line": need.line}
        where = {"project": self.plan.path, "path": str(Path(self.plan.root, "state.json")), "agent": self.agent}
        return json_files.dump(item | {"command": self.command(), "name": self.project()} | where) + b"\n"


def send_in_background(notices: list[Notice], warn: Callable[[Error], None]) -> None:
    """One that hangs holds up no other."""

    def send_or_record_failure() -> None:
        try:
            send(notices)
            writes.remove(running.notify_failure_file())
        except Error as error:
            failure = {"at": clock.timestamp(time.time()), "message": str(error)}
            with suppress(Error):
                writes.atomic(running.notify_failure_file(), json_files.dump(failure), mode=writes.PRIVATE)
            warn(Error(f"a notification was lost: {error}", error.remedy))

    threading.Thread(target=send_or_record_failure, daemon=True).start()


def send(notices: list[Notice]) -> None:
    """Raises an Error that says why it could not."""
    if command := settings.of_user().notify_command:
        lines = b"".join(notice.as_json() for notice in notices)
        programs.output(list(command), Path.home(), dict(os.environ), timing.NOTIFIER_TIMEOUT, given=lines)
        return
    title, body = _words(notices)
    try:
        _on_desktop(title, "\n".join(body))
    except NoAnswerError as error:
        if not _in_tmux(f"{title}: {' · '.join(body)}"):
            remedy = f"Install notify-send, attach to tmux, or set notify_command in {settings.user_file()}."
            raise Error(f"{error} No tmux client is attached either.", remedy) from error


def _words(notices: list[Notice]) -> tuple[str, list[str]]:
    """A title, and the lines below it."""
    if len(notices) == 1:
        title, body = notices[0].project(), [_shortened(notices[0].message()), notices[0].command() or ""]
    else:
        title = f"{len(notices)} things need you"
        body = [f"{notice.project()}: {_shortened(notice.message())}" for notice in notices[:_MOST_NAMED]]
        body.append("msd-state projects --waiting")
    return streams.inert(title), [streams.inert(line) for line in body if line]


def _shortened(message: str) -> str:
    return message if len(message) <= _LONGEST_MESSAGE else message[: _LONGEST_MESSAGE - 1] + "…"


def _on_desktop(title: str, body: str) -> None:
    environment = dict(os.environ)
    if sys.platform == "darwin":  # The first argument keeps a title that starts with a dash from being an option.
        command = ["osascript", *(word for line in _APPLESCRIPT for word in ("-e", line)), "msd", title, body]
    elif sys.platform == "win32":
        command = ["powershell", "-NoProfile", "-NonInteractive", "-Command", _TOAST.replace("\n", "; ")]
        environment |= {"MSD_TITLE": title, "MSD_BODY": body}
    else:  # The body is markup, and notify-send reads backslashes in it as C does.
        markup = html.escape(body, quote=False).replace("\\", "\\\\")
        command = ["notify-send", "--app-name=msd-watch", "--", title, markup]
    programs.output(command, Path.home(), environment, timing.DESKTOP_TIMEOUT)


def _in_tmux(message: str) -> bool:
    """On each client of the user's usual server, and of those that agents are in."""
    servers = tmux.Servers()
    sockets = dict.fromkeys(["", *(session.socket for session in listing.sessions(servers=servers))])
    clients = {client.name: (servers[socket], client) for socket in sockets for client in servers[socket].clients}
    shown = [tmux.show(server, client, message) for server, client in clients.values()]
    return any(shown)
