import itertools
import random
import shutil
import sys
import time
from collections import Counter

from tests.campaigns import command_line, installs, twins
from tests.campaigns.deck import dealt
from tests.campaigns.sides import Fault
from tests.campaigns.twins import moves, original, rounds
from tests.campaigns.twins.player import Player

_MOVES = {move.__name__: move for move in moves.DECK}


def _parse():
    parser = command_line.parser(twins, "--steps 10000 --seed 7 --keep-going")
    parser.add_argument("--steps", type=int, default=1000, help="commands and edits to compare (default: 1000)")
    parser.add_argument("--round", type=int, default=0, metavar="N", help="start at this round, to see a fault again")
    parser.add_argument("--keep-going", action="store_true", help="after a fault, go on with the next round")
    parser.add_argument(
        "--only", action="append", choices=_MOVES, metavar="MOVE", help="play only such moves of moves.py, without LFS"
    )
    parser.add_argument(
        "--commands",
        type=command_line.folder_of_commands,
        default=installs.COMMANDS,
        metavar="DIR",
        help="the folder of msd-hooks and the other commands (default: this Python's)",
    )
    parser.add_argument(
        "--overlook",
        action="append",
        default=[],
        metavar="NAME",
        help="leave out files and folders of this name, to see past a known fault",
    )
    options = parser.parse_args()
    if not shutil.which("git-lfs"):
        parser.error("git-lfs is not on PATH; install Git LFS")
    return options


def _setups(options):
    """Each round's number and setup, without end."""
    for number in itertools.count(options.round):
        setup = rounds.SETUPS[number % len(rounds.SETUPS)]
        if setup.lfs is rounds.Lfs.NONE or not options.only:
            yield number, setup


def _deck(options, setup):
    if options.only:
        return {_MOVES[name]: 1 for name in options.only}
    return setup.deck


def _play(player, deck, steps):
    cards = dealt(deck, player.chance)
    while player.pair.steps < steps:
        move = next(cards)
        move(player)
    player.check()


def main():
    options = _parse()
    host = command_line.installed_host()
    folder = command_line.scratch("twins")
    start = original.make(folder, options.commands)
    total = Counter()
    for number, setup in _setups(options):
        steps = min(setup.steps, options.steps - total["steps"])
        place = folder / f"round-{number}"
        chance = random.Random(f"{options.seed}/{number}")
        began = time.monotonic()
        try:
            with rounds.wired_pair(setup, start, place, options.commands, options.overlook) as pair:
                _play(Player(pair, chance, host), _deck(options, setup), steps)
        except Fault as fault:
            total["faults"] += 1
            print(f"round {number} ({setup}), after {pair.steps} steps: FAULT: {fault}\n  Kept in {place}", flush=True)
        else:
            shutil.rmtree(place)
            print(f"round {number} ({setup}): {pair.steps} steps in {time.monotonic() - began:.0f} s", flush=True)
        total.update(steps=max(pair.steps, 1), failed=pair.failed)
        if total["steps"] >= options.steps or (total["faults"] and not options.keep_going):
            break
    print(
        f"{total['faults']} faults in {total['steps']:,} steps, of which {total['failed']} failed on both sides alike"
    )
    if total["faults"]:
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
