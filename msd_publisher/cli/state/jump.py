"""msd-state jump: go to the agent that has waited longest. It reads no plan."""

import sys
from argparse import Namespace

from msd_publisher.cli import console
from msd_publisher.quick import line
from msd_publisher.sessions import listing, tmux, visits
from msd_publisher.sessions.events import ASKING, Session


def show(_: Namespace) -> int:
    servers = tmux.Servers()
    out_of_reach: list[str] = []
    for session in visits.in_turn(listing.sessions(servers=servers), servers):
        if visits.go_to(session, servers):
            message = " · ".join([_on_arriving(session), *out_of_reach])
            if not visits.tell_user(message, servers):  # A key's command that prints would cover the agent's pane.
                console.say(message)
            return 0
        out_of_reach.append(visits.where(session))
    lines = out_of_reach or ["No agent is waiting for you."]
    for said in lines:
        console.say(said)
    if not sys.stdout.isatty():
        visits.tell_user(" · ".join(lines), servers)
    return 0


def _on_arriving(session: Session) -> str:
    """The last publish's record may tell what to type there."""
    message = f"{listing.name_of(session)}: {listing.in_words(session)}"
    fields = line.fields_on_record(session.project, session.root) if session.project else None
    if not fields or not fields["step"] or (session.state == ASKING and not session.has_died):
        return message
    step = fields["step"] if fields["is_spelling_set"] else listing.respelled(fields["step"], [session])
    return f"{message} · next: {step}"
