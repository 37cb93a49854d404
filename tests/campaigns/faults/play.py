"""One run of the campaign."""

from contextlib import closing

from tests.campaigns.faults.reader import Reader
from tests.campaigns.sides import Fault

_MOVES_BETWEEN_CHECKS = 50


def play(world, moves):
    """Raises Fault at the first, and tells what led to it."""
    with closing(world.pair) as pair, Reader(world.file, tracked=world.tracked) as reader:
        try:
            world.wire()
            for number, move in enumerate(moves, 1):
                pair.trail.append(f"# step {number}: {move.__name__}")
                move(world)
                if number % _MOVES_BETWEEN_CHECKS == 0:
                    world.check()
                reader.check()
            world.check()
            world.check_nothing_is_left()
            reader.check()
        except Fault as fault:
            raise Fault(pair.report(fault)) from None
