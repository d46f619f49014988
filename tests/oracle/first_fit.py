"""The first-fit reference strategy, over the oracle's options."""

from tests.oracle import cards

PREFERENCES = {
    "turn": ("play", "discard"),
    "door": ("open", "decline"),
    "nightmare": ("key", "hand", "reveal", "door"),
}


def first_fit(decision, options, seen=()):
    """The option to take; `seen` is what a Prophecy shows."""
    if decision == "prophecy":
        nightmares = [at for at, card in enumerate(seen) if card == cards.NIGHTMARE]
        others = [at for at, card in enumerate(seen) if not cards.is_door(card)]
        return ("drop", (nightmares or others or [0])[0])

    def rank(option):
        verb, *card = option
        return PREFERENCES[decision].index(verb), [cards.ORDER.index(one) for one in card]

    return min(options, key=rank)
