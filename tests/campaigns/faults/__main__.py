import random
import shutil
import sys
from itertools import islice

from tests.campaigns import command_line, faults
from tests.campaigns.deck import dealt
from tests.campaigns.faults import moves
from tests.campaigns.faults.play import play
from tests.campaigns.faults.world import SABOTAGES, World
from tests.campaigns.sides import Fault


def main():
    parser = command_line.parser(faults, "--steps 10000 --seed 7")
    parser.add_argument("--steps", type=int, default=1000, help="moves to make (default: 1000)")
    parser.add_argument("--tracked", action="store_true", help="with state.json tracked by git")
    parser.add_argument("--sabotage", choices=SABOTAGES, help="break the protocol, to see the campaign fail")
    options = parser.parse_args()

    host = command_line.installed_host()
    folder = command_line.scratch("faults")
    chance = random.Random(options.seed)
    world = World(folder, chance, host, tracked=options.tracked, sabotage=options.sabotage)
    cards = dealt(moves.deck(tracked=options.tracked), chance)
    try:
        play(world, islice(cards, options.steps))
    except Fault as fault:
        sys.exit(f"FAULT: {fault}\n  Kept in {folder}")
    shutil.rmtree(folder)
    print(f"no fault in {options.steps:,} steps")


if __name__ == "__main__":
    main()
