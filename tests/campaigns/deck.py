"""The order of a campaign's moves."""


def dealt(deck, chance):
    """Moves without end, from one shuffled deck after another. A deck says how many cards each move has."""
    while True:
        yield from chance.sample(list(deck), sum(deck.values()), counts=list(deck.values()))
