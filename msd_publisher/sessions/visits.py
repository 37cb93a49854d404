"""Taking the user to a session's pane in tmux, and telling whether they are there."""

import os
import time

from msd_publisher.sessions import listing, recording, tmux
from msd_publisher.sessions.events import ASKING, Session
from msd_publisher.system import timing


def in_turn(sessions: list[Session], servers: tmux.Servers) -> list[Session]:
    """Those that wait, as `jump` takes them. From the pane of one, the turn goes on with those after it."""
    waiting = [session for session in sessions if session.waits]
    here = next((each for each in sessions if _is_on_the_round(each) and _is_shown(each, servers)), None)
    if here is None:
        return waiting
    position = listing.urgency(here.changed(seen_at=0.0))
    return sorted(waiting, key=lambda session: listing.urgency(session) <= position)


def go_to(session: Session, servers: tmux.Servers) -> bool:
    """Switch the user's client to its pane. False where that cannot be done."""
    client = _users_client(session, servers)
    if (
        not client
        or not _has_its_pane(session, servers)
        or not tmux.switch(servers[session.socket], client, session.pane)
    ):
        return False
    mark_seen(session)
    return True


def mark_seen(session: Session) -> bool:
    """False for one that needs more than a look: a dialog stays until it is answered."""
    can_be_seen = session.waits and (session.has_died or session.state != ASKING)
    if can_be_seen:
        recording.mark_seen(session)
    return can_be_seen


def tell_user(message: str, servers: tmux.Servers) -> bool:
    """In the status line of the client that we were called from."""
    socket = tmux.socket_in(dict(os.environ))
    clients = _clients(socket, servers) if socket else []
    return bool(clients) and tmux.show(servers[socket], clients[0], message)


def where(session: Session) -> str:
    """For a user whom we cannot take there."""
    places = [f"in {session.folder}"]
    if session.tty:
        places.append(f"on {session.tty}")
    if session.pane:
        places.append(f"in pane {session.pane} of tmux -S {session.socket}")
    return f"{listing.in_words(session)} {', '.join(places)} (pid {session.pid})"


def last_input(session: Session, servers: tmux.Servers) -> int:
    """When the user last typed in a focused client that shows its pane; 0 if none does."""
    if not _has_its_pane(session, servers):
        return 0
    clients = servers[session.socket].clients
    return max(
        (client.last_input for client in clients if client.is_focused and client.pane == session.pane), default=0
    )


def _has_its_pane(session: Session, servers: tmux.Servers) -> bool:
    """A new server counts its panes from 0 again, so for a session that has died the terminal must match too."""
    pane = servers[session.socket].panes.get(session.pane) if session.pane else None
    return pane is not None and (not session.has_died or pane.tty == session.tty)


def _is_on_the_round(session: Session) -> bool:
    """It waits, or the user has only just come to it."""
    return session.waits or time.time() - session.seen_at < timing.ROUND_OF_JUMPS


def _is_shown(session: Session, servers: tmux.Servers) -> bool:
    client = _users_client(session, servers)
    return client is not None and client.pane == session.pane


def _users_client(session: Session, servers: tmux.Servers) -> tmux.Client | None:
    """None when the session is outside tmux, or the user is in another server."""
    if not session.pane or tmux.socket_in(dict(os.environ)) not in ("", session.socket):
        return None
    return next(iter(_clients(session.socket, servers)), None)


def _clients(socket: str, servers: tmux.Servers) -> list[tmux.Client]:
    """First the one that shows the pane that we run in, else the one with the latest input."""
    return sorted(servers[socket].clients, key=lambda client: client.pane != os.environ.get("TMUX_PANE"))
