"""The numbers of cards, decisions and `pending` values are given out here, by name.

Policies, Gymnasium's actions, the slots' random streams and stored networks all rest on these
numbers, so a released name keeps its own. Any other name gets the next that is free. Add it to its
list when it is released, and no later module can change it.
"""

from collections.abc import Iterable, Mapping


class Numbering:
    """Gives each name one number for good."""

    def __init__(self, what: str, released: Mapping[str, int], free: Iterable[int]) -> None:
        self._what, self._numbers, self._declared = what, dict(released), set[str]()
        self._free = (number for number in free if number not in released.values())

    def take(self, name: str) -> int:
        """Return the number of a name that a module declares."""
        if name in self._declared:
            raise ValueError(f"two modules declare the {self._what} {name!r}")
        self._declared.add(name)
        if name not in self._numbers:
            if (number := next(self._free, None)) is None:
                raise ValueError(f"there is no number left for the {self._what} {name!r}")
            self._numbers[name] = number
        return self._numbers[name]


def _in_order(first: int, names: str) -> dict[str, int]:
    return {name.strip(): number for number, name in enumerate(names.split(","), first)}


# A card that has a colour and a symbol takes its number from those.
_CARDS = """nightmare, lost dream, happy dream, dead end, architect, cyclobot, squirrel spies,
    harpoon hunter, hammer bird, chromatic chaos, mirror, treasure keeper"""
_DECISIONS = """play, discard, prophecy discard, prophecy order, nightmare, door, draft, swap: give,
    swap: take, which copy, claim, incantation, put on top, put under, escape, build, tower side,
    collapse, cast, swap goal, swap goal with, reopen goal, pay for spell, happy dream, banish,
    purge, fetch, premonition, forfeit key, forfeit door, rally, use denizen, trade: give,
    trade: take, store, use mirror, door from, free, failsafe book, charge incubus, use incubus,
    choose, move, goal shown, card drawn, card on top, card below, denizen found,
    premonition shown"""
_PENDING = """incantation, look at 3, look at 4, look at 5, spying, harpoon, paradox, foresight,
    charge, premonition"""

# A designer's cards take those of these numbers that no module in play has.
SPARE_CARDS = (52, 53, 54, 55, 59, 60)
LATER_PENDING = range(15, 47)  # which the network knows by a block of features of their own

CARDS = Numbering("card", _in_order(40, _CARDS), SPARE_CARDS)
DECISIONS = Numbering("decision", _in_order(0, _DECISIONS), range(64))
PENDING = Numbering("pending value", _in_order(4, _PENDING), LATER_PENDING)
EVENTS = Numbering("event", {}, range(32, 128))  # which nothing stores
