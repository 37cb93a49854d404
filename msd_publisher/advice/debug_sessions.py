"""The debug sessions that GSD's `audit-open` lists. One that cannot be read is open, since nothing says otherwise."""

from msgspec import Struct

from msd_publisher.advice.items import item, markdown_in, quote
from msd_publisher.advice.model import Attention, ItemKind
from msd_publisher.plan.folders.acknowledged import audit_status, is_marked_at_its_status
from msd_publisher.plan.model import PlanFiles, Source
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.front_matter import FrontMatter, read_front_matter
from msd_publisher.plan.text.moments import Moment, read_moment

_CLOSED_SESSION = ("resolved", "complete")
_AWAITS_PERSON = "awaiting_human_verify"
_KNOWLEDGE_BASE = "knowledge-base"
# GSD refuses any other slug. So a name from the repository is never more than one plain word of a command.
_DEBUG_SLUG = patterns.lazy(r"[a-z0-9][a-z0-9-]{0,29}")


class DebugSession(Struct, frozen=True):
    slug: str
    front: FrontMatter

    def awaits_person(self) -> bool:
        """A person is to confirm its fix."""
        return audit_status(self.front) == _AWAITS_PERSON

    def updated(self) -> Moment | None:
        return read_moment(self.front.text("updated")) or read_moment(self.front.text("created"))

    def as_item(self, kind: ItemKind) -> Attention:
        source = Source(f"debug/{self.slug}.md", self.front.line("status"))
        return item(
            kind, None, _about_session(self.slug, self.front), source, _debug_command(self.slug), self.updated()
        )


def open_sessions(files: PlanFiles) -> list[DebugSession]:
    sessions = []
    for name in markdown_in(files, "debug"):
        front = files.parsed(f"debug/{name}", read_front_matter) or read_front_matter("")
        if audit_status(front) not in _CLOSED_SESSION and not is_marked_at_its_status(front):
            sessions.append(DebugSession(name.removesuffix(".md"), front))
    return sessions


def _about_session(slug: str, front: FrontMatter) -> str:
    if not front.text("status"):
        return f"{quote(slug)}.md has no status, so GSD counts it as an open debug session"
    if audit_status(front) == _AWAITS_PERSON:
        wanted = f"Confirm the fix of debug session {quote(slug)}"
    else:
        wanted = f"Debug session {quote(slug)} is open ({quote(audit_status(front))})"
    trigger = quote(front.text("trigger"))
    return f"{wanted}: {trigger}" if trigger else wanted


def _debug_command(slug: str) -> str | None:
    if slug == _KNOWLEDGE_BASE:  # GSD's own notes, which its audit takes for a session
        return None
    if _DEBUG_SLUG.fullmatch(slug):
        return f"debug continue {slug}"
    return "debug"  # It offers the open sessions to choose from.
