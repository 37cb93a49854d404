"""Which phase a folder belongs to, by its name."""

import re
from collections.abc import Sequence, Set

from msgspec import Struct

from msd_publisher.plan.model import Phase
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import IdStyle, leading_id, phase_key
from msd_publisher.plan.text.markup import WORD

# `AB-` of `AB-02-name`, `KILN.02-` of `KILN.02-01-name`, or the word itself.
_PROJECT_CODE = patterns.lazy(r"(?:[A-Z][A-Z0-9_]{0,15}(?:\.\d+)?-|[Pp]hase[-_ ]?)(?=\d)")
_LETTER_ID = patterns.lazy(r"(?:[A-Z]|[IVX]{2,4})(?=-|$)", re.I)


class FolderName(Struct, frozen=True):
    path: str  # from the planning root, with `/`
    number: str  # the id, without a project code
    keys: frozenset[str]  # of each id that the name may stand for
    slug: str


class Assignment(Struct, frozen=True):
    folders: dict[int, FolderName]  # by the phase's index
    unlisted: list[FolderName]  # No phase of the roadmap has their id.


class FolderNames:
    """Reads the names of one plan's folders. Only the roadmap shows where a custom id ends, as in `AUTH-V2-sign-in`."""

    def __init__(self, phases: Sequence[Phase], id_style: IdStyle) -> None:
        self._id_style = id_style
        self._custom_ids = {phase.number.upper() for phase in phases} if id_style == "custom" else set()

    def read(self, path: str) -> FolderName | None:
        name = path.rpartition("/")[2]
        if number := self._custom_id_in(name):
            return FolderName(path=path, number=number, keys=frozenset([phase_key(number)]), slug=name[len(number) :])
        code = _PROJECT_CODE.match(name)
        bare = name[code.end() :] if code else name
        number = self._id_at_start(bare)
        if number is None:
            return None
        with_code = self._id_at_start(name) or number  # `ORC-1` may be the id itself.
        keys = frozenset((phase_key(number), phase_key(with_code)))
        return FolderName(path=path, number=number, keys=keys, slug=bare[len(number) :])

    def _custom_id_in(self, name: str) -> str | None:
        """The longest start of the name that is an id of the roadmap."""
        start = name if self._custom_ids else ""
        while start and start.upper() not in self._custom_ids:
            start, _, _ = start.rpartition("-")
        return start or None

    def _id_at_start(self, name: str) -> str | None:
        id_style: IdStyle = "prefixed" if self._id_style == "prefixed" else "plain"
        if number := leading_id(name, id_style) or leading_id(name.upper(), id_style):
            return number
        letters = _LETTER_ID.match(name)
        return letters[0] if letters else None


def assign(phases: tuple[Phase, ...], folders: list[FolderName], current: Set[int]) -> Assignment:
    """Give each phase its folder. Where ids repeat, the names decide, then the `current` milestone's indexes."""
    indexes: dict[str, list[int]] = {}
    for index, phase in enumerate(phases):
        indexes.setdefault(phase_key(phase.number), []).append(index)

    claims: dict[int, list[FolderName]] = {}
    unlisted = []
    for folder in folders:
        namesakes = [index for key in folder.keys for index in indexes.get(key, ())]
        if namesakes:
            claims.setdefault(_owner(folder, namesakes, phases, current), []).append(folder)
        else:
            unlisted.append(folder)
    chosen = {index: _best_folder(phases[index], rivals) for index, rivals in claims.items()}
    return Assignment(folders=chosen, unlisted=unlisted)


def _owner(folder: FolderName, namesakes: list[int], phases: tuple[Phase, ...], current: Set[int]) -> int:
    if len(namesakes) == 1:
        return namesakes[0]
    return max(namesakes, key=lambda index: (fit(folder.slug, phases[index]), index in current, index))


def _best_folder(phase: Phase, rivals: list[FolderName]) -> FolderName:
    if len(rivals) == 1:
        return rivals[0]
    return max(rivals, key=lambda folder: fit(folder.slug, phase))


def fit(slug: str, phase: Phase) -> float:
    """The share of words that the slug and the phase's name have in common, from 0 to 1."""
    words = set(WORD.findall(slug.lower()))
    name = set(WORD.findall((phase.name or "").lower()))
    return len(words & name) / (len(words | name) or 1)
