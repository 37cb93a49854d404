"""Why a `state.json` is stale, in words."""

from msd_publisher.snapshot.build import Built


def stale_because(built: Built) -> str | None:
    """None when it is fresh."""
    stored = built.stored
    if not built.is_stale():
        return None
    if stored.foreign:
        return f"it belongs to another tool ({stored.foreign})"
    if not stored.content:
        return f"it is {stored.fault()}"
    keys = dict.fromkeys([*built.content, *stored.content])
    differing = [key for key in keys if key != "updated_at" and stored.content.get(key) != built.content.get(key)]
    return f"it differs from the plan in {', '.join(differing) or 'its keys'}"
