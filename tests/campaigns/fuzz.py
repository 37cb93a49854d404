"""Fuzz the reader: python -m tests.campaigns.fuzz [--seconds N] [--seed N] [FOLDER...]

It mutates the plans under tests/data/cases and under each FOLDER. Every snapshot must fit the
contract, and no document may take more than 50 µs for each byte, which only a slow pattern can.
"""

import argparse
import random
import re
import tempfile
import time
from pathlib import Path

import msd_publisher
from tests.support import DATA, schema

PIECES = [
    *(piece.encode() for piece in "|#*-[]()`~_:.\n\r\t 0²٣\0\u2028🚧✅—&!\"'{\\"),
    *(b"---\n", b"Phase ", b"Status", b"v1.0", b"<!--", b"-->", b"<details>", b"</details>", b"<summary>", b"```\n"),
    *(b"|-|-|\n", b"- [x] ", b"\n<<<<<<< \n", b"\n=======\n", b"\n>>>>>>> \n", b"milestone", b"**", b"\xff", b"9" * 30),
]


def mutated(data, chance):
    if len(data) > 6000:  # Keep the start, which has the front matter, and some other part.
        start = chance.randrange(len(data))
        data = data[:2000] + data[start : start + 4000]
    parts = re.split(rb"(\W)", data)
    for _ in range(chance.randint(1, 30)):
        at = chance.randrange(len(parts))
        piece = b"".join(chance.choices(PIECES if chance.random() < 0.7 else parts, k=chance.randint(0, 3)))
        parts[at : at + chance.choice((0, 1, 1, 5))] = [piece * chance.choice((1,) * 30 + (2, 50, 2000))]
    return b"".join(parts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    folders, names = [DATA / "cases", *options.folders], ("ROADMAP.md", "STATE.md")
    seeds = {name: [path.read_bytes() for folder in folders for path in sorted(folder.rglob(name))] for name in names}
    chance, validator, rounds = random.Random(options.seed), schema("state-1.1"), 0
    planning = Path(tempfile.mkdtemp(prefix="msd-fuzz-"), ".planning")
    planning.mkdir()
    print(f"A failing input stays in {planning}.")
    deadline = time.monotonic() + options.seconds
    while time.monotonic() < deadline:
        size = sum((planning / name).write_bytes(mutated(chance.choice(seeds[name]), chance)) for name in names)
        start = time.process_time()
        snapshot = msd_publisher.build(planning.parent, contract="1.1")
        assert snapshot.to_json()
        assert time.process_time() - start < 0.2 + size * 50e-6, "too slow"
        validator.validate(snapshot.to_dict())
        rounds += 1
    print(f"no failure in {rounds:,} plans")


if __name__ == "__main__":
    main()
