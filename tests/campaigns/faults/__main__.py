import random
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice

from tests.campaigns import command_line, faults
from tests.campaigns.deck import dealt
from tests.campaigns.faults import moves
from tests.campaigns.faults.play import play
from tests.campaigns.faults.world import SABOTAGES, World
from tests.campaigns.sides import Fault

_WORLDS = 4  # They are played side by side, since each spends much of its time waiting for quiet.


def _parse():
    parser = command_line.parser(faults, "--steps 10000 --seed 7")
    parser.add_argument("--steps", type=int, default=1000, help="moves to make (default: 1000)")
    parser.add_argument("--tracked", action="store_true", help="with state.json tracked by git")
    parser.add_argument("--sabotage", choices=SABOTAGES, help="break the protocol, to see the campaign fail")
    return parser.parse_args()


def _play_world(options, host, number):
    """Play one world's share of the steps. True if they show no fault."""
    folder = command_line.scratch("faults")
    chance = random.Random(f"{options.seed}/{number}")
    world = World(folder, chance, host, tracked=options.tracked, sabotage=options.sabotage)
    cards = dealt(moves.deck(tracked=options.tracked), chance)
    share = len(range(number, options.steps, _WORLDS))
    try:
        play(world, islice(cards, share))
    except Fault as fault:
        print(f"FAULT: {fault}\n  Kept in {folder}", flush=True)
        return False
    shutil.rmtree(folder)
    return True


def main():
    options = _parse()
    play_world = partial(_play_world, options, command_line.installed_host())
    with ProcessPoolExecutor(_WORLDS) as pool:
        sound = list(pool.map(play_world, range(_WORLDS)))
    if not all(sound):
        sys.exit(1)
    print(f"no fault in {options.steps:,} steps")


if __name__ == "__main__":
    main()
