"""One front-matter entry that needs a real YAML parser. Events are read, so no alias is ever expanded."""

import yaml

from msd_publisher.plan.hidden import Numbered
from msd_publisher.plan.patterns import WIDTH

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_yaml(entry: list[Numbered]) -> dict[str, Numbered] | None:
    """The entry's values, two levels deep. None if it is not a valid `key: value`."""
    first_line, _ = entry[0]
    walk = _Walk()
    try:
        for event in yaml.parse("\n".join(text for _, text in entry), _LOADER):
            if isinstance(event, yaml.ScalarEvent) and not walk.keys:
                return None
            walk.take(event)
    except (yaml.YAMLError, UnicodeError):
        return None
    return {key: (first_line, value) for key, value in walk.values.items()}


class _Walk:
    _IN_LIST = ""

    def __init__(self) -> None:
        # For each open collection, the key whose value comes next; None while a key is due.
        self.keys: list[str | None] = []
        self.values: dict[str, str] = {}

    def take(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.MappingStartEvent):
            self.keys.append(None)
        elif isinstance(event, yaml.SequenceStartEvent):
            self.keys.append(self._IN_LIST)
        elif isinstance(event, yaml.CollectionEndEvent):
            self.keys.pop()
            self._end_value()
        elif isinstance(event, yaml.ScalarEvent):
            self._take_scalar(event.value)
        else:
            self._end_value()

    def _take_scalar(self, text: str) -> None:
        if self.keys[-1] is None:
            self.keys[-1] = text or "?"
            return
        if len(self.keys) <= 2 and all(self.keys):
            key = ".".join(map(str, self.keys)).lower()
            self.values[key] = " ".join(text.split())[:WIDTH]
        self._end_value()

    def _end_value(self) -> None:
        if self.keys and self.keys[-1]:
            self.keys[-1] = None
