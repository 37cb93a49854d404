"""Which phase a folder belongs to, by its name."""

import re

from msgspec import Struct

from msd_publisher.plan.model import Phase
from msd_publisher.plan.roadmap.milestones import Scope
from msd_publisher.plan.text.ids import leading_id, phase_key
from msd_publisher.plan.text.markup import WORD

# `AB-` of `AB-02-name`, `KILN.02-` of `KILN.02-01-name`, or the word itself.
_PROJECT_CODE = re.compile(r"(?:[A-Z][A-Z0-9_]{0,15}(?:\.\d+)?-|[Pp]hase[-_ ]?)(?=\d)")
_LETTER_ID = re.compile(r"(?:[A-Z]|[IVX]{2,4})(?=-|$)", re.I)


class FolderName(Struct, frozen=True):
    path: str  # from the planning root, with `/`
    number: str  # the id, without a project code
    keys: frozenset[str]  # of each id that the name may stand for
    slug: str


class Assignment(Struct, frozen=True):
    folders: dict[int, FolderName]  # by the phase's index
    unlisted: list[FolderName]  # No phase of the roadmap has their id.


def read_folder_name(path: str, *, prefixed_ids: bool) -> FolderName | None:
    name = path.rpartition("/")[2]
    code = _PROJECT_CODE.match(name)
    bare = name[code.end() :] if code else name
    number = _id_at_start(bare, prefixed_ids)
    if number is None:
        return None
    with_code = _id_at_start(name, prefixed_ids) or number  # `ORC-1` may be the id itself.
    keys = frozenset((phase_key(number), phase_key(with_code)))
    return FolderName(path=path, number=number, keys=keys, slug=bare[len(number) :])


def _id_at_start(name: str, prefixed_ids: bool) -> str | None:
    if number := leading_id(name, prefixed_ids) or leading_id(name.upper(), prefixed_ids):
        return number
    letters = _LETTER_ID.match(name)
    return letters[0] if letters else None


def assign(phases: tuple[Phase, ...], folders: list[FolderName], scope: Scope) -> Assignment:
    """Give each phase its folder. Where ids repeat, the names decide, then the current milestone."""
    indexes: dict[str, list[int]] = {}
    for index, phase in enumerate(phases):
        indexes.setdefault(phase_key(phase.number), []).append(index)

    claims: dict[int, list[FolderName]] = {}
    unlisted = []
    for folder in folders:
        namesakes = [index for key in folder.keys for index in indexes.get(key, ())]
        if namesakes:
            claims.setdefault(_owner(folder, namesakes, phases, scope), []).append(folder)
        else:
            unlisted.append(folder)
    chosen = {index: _best_folder(phases[index], rivals) for index, rivals in claims.items()}
    return Assignment(folders=chosen, unlisted=unlisted)


def _owner(folder: FolderName, namesakes: list[int], phases: tuple[Phase, ...], scope: Scope) -> int:
    if len(namesakes) == 1:
        return namesakes[0]
    return max(namesakes, key=lambda index: (fit(folder.slug, phases[index]), index in scope.current, index))


def _best_folder(phase: Phase, rivals: list[FolderName]) -> FolderName:
    if len(rivals) == 1:
        return rivals[0]
    return max(rivals, key=lambda folder: fit(folder.slug, phase))


def fit(slug: str, phase: Phase) -> float:
    """The share of words that the slug and the phase's name have in common, from 0 to 1."""
    words = set(WORD.findall(slug.lower()))
    name = set(WORD.findall((phase.name or "").lower()))
    return len(words & name) / (len(words | name) or 1)
