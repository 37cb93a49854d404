"""The reader's fuzzer. It mutates the plans under tests/data/cases, and under each FOLDER.

Every snapshot must fit the contract. No plan may take more than 50 µs for each byte, which only a slow pattern can.
"""

import random
import re
import shutil
import sys
import time
from pathlib import Path

import msd_publisher
from tests.campaigns import command_line
from tests.campaigns.sides import Fault
from tests.support import DATA, schema

_DOCUMENTS = ("ROADMAP.md", "STATE.md")
_SECONDS_FOR_A_PLAN, _SECONDS_FOR_A_BYTE = 0.2, 50e-6
_CONFIGS = ("{}", '{"phase_naming": "custom"}', '{"phase_id_convention": "milestone-prefixed"}')
_HEAD, _EXCERPT = 2000, 4000  # bytes

_SIGNS = "|#*-[]()`~_:.\n\r\t 0²٣\0\u2028🚧✅—&!\"'{\\"
_MARKUP = ("---\n", "<!--", "-->", "<details>", "</details>", "<summary>", "```\n", "|-|-|\n", "- [x] ", "**")
_WORDS = ("Phase ", "Status", "v1.0", "milestone", "9" * 30)
_CONFLICT = ("\n<<<<<<< \n", "\n=======\n", "\n>>>>>>> \n")
_PIECES = [b"\xff", *(text.encode() for text in (*_SIGNS, *_MARKUP, *_WORDS, *_CONFLICT))]


def _shortened(document, chance):
    """The start, which has the front matter, and some other part."""
    if len(document) <= _HEAD + _EXCERPT:
        return document
    start = chance.randrange(len(document))
    return document[:_HEAD] + document[start : start + _EXCERPT]


def _insertion(tokens, chance):
    """A few pieces, ours or the document's own. Now and then they are repeated very often."""
    (source,) = chance.choices((_PIECES, tokens), weights=(7, 3))
    (repeats,) = chance.choices((1, 2, 50, 2000), weights=(30, 1, 1, 1))
    return b"".join(chance.choices(source, k=chance.randint(0, 3))) * repeats


def _mutated(document, chance):
    tokens = re.split(rb"(\W)", _shortened(document, chance))
    originals = tokens.copy()
    for _ in range(chance.randint(1, 30)):
        start = chance.randrange(len(tokens))
        replaced = chance.choice((0, 1, 1, 5))
        tokens[start : start + replaced] = [_insertion(originals, chance)]
    return b"".join(tokens)


def samples_in(folders):
    """The bytes of each document, by its name."""
    return {
        name: [path.read_bytes() for folder in folders for path in sorted(folder.rglob(name))] for name in _DOCUMENTS
    }


def write_mutant(project, samples, chance):
    (project / ".planning").mkdir(exist_ok=True)
    for name in _DOCUMENTS:
        (project / ".planning" / name).write_bytes(_mutated(chance.choice(samples[name]), chance))
    (project / ".planning/config.json").write_text(chance.choice(_CONFIGS))


def read(project):
    snapshot = msd_publisher.build(project, contract="1.1")
    snapshot.to_json()
    return snapshot.to_dict()


def _check(project, contract):
    size = sum((project / ".planning" / name).stat().st_size for name in _DOCUMENTS)
    start = time.process_time()
    snapshot = read(project)
    used = time.process_time() - start
    if used > _SECONDS_FOR_A_PLAN + size * _SECONDS_FOR_A_BYTE:
        raise Fault(f"{size:,} bytes took {used:.1f} s")
    contract.validate(snapshot)


def main():
    parser = command_line.parser(sys.modules[__name__], "--seconds 60 ~/projects")
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="a folder with more plans in it")
    parser.add_argument("--seconds", type=float, default=600, help="how long to run (default: 600)")
    options = parser.parse_args()

    samples = samples_in([DATA / "cases", *options.folders])
    chance = random.Random(options.seed)
    contract = schema("state-1.1")
    project = command_line.scratch("fuzz")
    print(f"A failing input stays in {project}.")
    deadline = time.monotonic() + options.seconds
    count = 0
    while time.monotonic() < deadline:
        write_mutant(project, samples, chance)
        _check(project, contract)
        count += 1
    shutil.rmtree(project)
    print(f"no failure in {count:,} plans")


if __name__ == "__main__":
    main()
