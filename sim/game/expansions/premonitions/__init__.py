"""Dark Premonitions punish the player for gaining Doors, and Happy Dreams help."""

from typing import Annotated

from sim.compiler import Byte, Record, Row, Short, compiled
from sim.game.base import CLAIM_DOOR, PUT_ON_TOP
from sim.game.cards import COLOURS, KEYS, NO_CARD, bit
from sim.game.fields import Amount
from sim.game.modules import PROVISIONAL, Kind, Module
from sim.game.zones import BaseTable

__all__ = [
    "A_PAIR",
    "BANISH",
    "BANISH_PREMONITION",
    "EVERY_COLOUR",
    "FETCH",
    "FETCH_CARD",
    "FIVE_DOORS",
    "FORESEE",
    "FORFEIT_DOOR",
    "FORFEIT_KEY",
    "HAPPY_DREAM",
    "HAPPY_EFFECT",
    "NEXT_PREMONITION",
    "PURGE",
    "THREE_DOORS",
    "TWO_BLUE",
    "TWO_BROWN",
    "TWO_GREEN",
    "TWO_RED",
]

MODULE = Module("premonitions")
MODULE.setting("premonitions", False, "Happy Dreams and Dark Premonitions")
MODULE.setting("premonitions_face_up", 4, "Premonitions at the start", 0, 8)
MODULE.setting("happy_dreams", 4, "Happy Dreams in the deck", 0, 12)
MODULE.preset("premonitions", PROVISIONAL, "Penalties for Doors; Happy Dreams", premonitions=True)
for _level, _count, _word in (("hard", 5, "Five"), ("harder", 6, "Six")):
    MODULE.preset(
        f"premonitions-{_level}",
        PROVISIONAL,
        f"{_word} Premonitions face up",
        premonitions=True,
        premonitions_face_up=_count,
    )

HAPPY_DREAM = MODULE.card("happy dream", Kind.DREAM, "happy_dreams", family="happy dream")
BANISH, FORESEE, FETCH = range(3)
_EFFECTS = {
    "banish": "uses the Happy Dream against a Premonition",
    "foresee": "uses the Happy Dream to look ahead",
    "fetch": "uses the Happy Dream to search the deck",
}

TWO_RED, TWO_BLUE, TWO_GREEN, TWO_BROWN, A_PAIR, THREE_DOORS, EVERY_COLOUR, FIVE_DOORS = range(8)
_PENALTIES = {
    "two red": "the deck's red Locations are discarded",
    "two blue": "two Keys are discarded from the deck",
    "two green": "a discarded Nightmare, if any, goes to Limbo",
    "two brown": "a Door is lost",
    "a pair": "one of a pair of Doors is lost",
    "three doors": "a fresh hand, and one more Premonition",
    "every colour": "the deck's Happy Dreams are discarded",
    "five doors": "two more Premonitions",
}
PREMONITIONS = tuple(_PENALTIES)
FORESIGHT_DUE, TURN_UP_DUE = MODULE.pending("foresight"), MODULE.pending("premonition")

HAPPY_EFFECT = MODULE.decision(
    "happy dream",
    "happy_dream",
    "whether to banish a Premonition, foresee seven cards, or fetch one",
    sentences=_EFFECTS,
    words=tuple(_EFFECTS),
    asked="A Happy Dream is drawn",
    choice="`BANISH`, `FORESEE` or `FETCH`",
)
BANISH_PREMONITION = MODULE.decision(
    "banish",
    "happy_dream",
    "which Premonition to remove",
    "removes the Premonition '{}'",
    words=PREMONITIONS,
    asked="After `BANISH`",
    choice="A face-up Premonition",
)
PURGE = MODULE.decision(
    "purge",
    "happy_dream",
    "which of the cards seen to discard",
    "discards {} from those seen",
    from_seen=True,
    is_listed=True,
    pass_meaning="discard no more",
    other_phrase="discard {}",
    ends_a_line=True,
    discards_seen=True,
    asked="After `FORESEE`, until it passes",
    choice="A card in `seen` to discard, or `PASS`",
    has_after=True,
)
FETCH_CARD = MODULE.decision(
    "fetch",
    "happy_dream",
    "which card to bring to the top of the deck",
    "finds {}, to go on top after the shuffle",
    searches=bit(NO_CARD) - 1,
    is_secret=True,
    asked="After `FETCH`",
    choice="A card in the deck",
)
NEXT_PREMONITION = MODULE.decision(
    "premonition",
    "premonition",
    "which Premonition to suffer first",
    sentences={one: f"suffers the Premonition '{one}': {cost}" for one, cost in _PENALTIES.items()},
    words=PREMONITIONS,
    asked="Several Premonitions are due",
    choice="The one to suffer first",
)
FORFEIT_KEY = MODULE.decision(
    "forfeit key",
    "premonition",
    "which Key the deck loses",
    "discards {} from the deck",
    searches=KEYS,
    other_phrase="discard {}",
    is_listed=True,
    asked="In a Premonition's penalty",
    choice="A Key in the deck",
)
FORFEIT_DOOR = MODULE.decision(
    "forfeit door",
    "premonition",
    "which Door to send to Limbo",
    "sends the {} to Limbo",
    asked="In a Premonition's penalty",
    choice="A Door held",
)
PREMONITION_SHOWN = MODULE.decision(
    "premonition shown", "", "the Premonition that you turn up", words=PREMONITIONS
)
for _name in PREMONITIONS:
    _suffered = {"decision": "premonition", "choice": _name}
    MODULE.piece(_name, "Premonition", {"premonition": _name}, _suffered)
MODULE.also_asks = CLAIM_DOOR, PUT_ON_TOP

TURNED_UP = MODULE.event(
    "premonition",
    "turns up Premonitions: {premonition}",
    lambda number, _: {"premonition": PREMONITIONS[number]},
    listed="premonition",
)


MODULE.field("premonitions", "The set of those that are face up", Amount(items=PREMONITIONS))
MODULE.field("premonitions_hidden", "The size of the reserve", Amount(4))


class Reserve(Record):
    """The Premonitions that are still face down. The last is turned up first."""

    reserve: Annotated[Row, len(PREMONITIONS)]


class PremonitionTable(BaseTable):
    """The Premonitions add those that are face up to the table."""

    premonitions: Short  # a set
    premonitions_hidden: Byte

    @property
    @compiled
    def premonitions_due(self) -> int:
        """Return the set of face-up Premonitions whose Doors are held."""
        pairs, has_every_colour = 0, True
        for colour in range(len(COLOURS)):
            pairs |= (self._doors_gained(colour) >= 2) << colour  # as TWO_RED to TWO_BROWN are
            has_every_colour &= self._doors_gained(colour) > 0
        by_count = (self.door_count >= 3) << THREE_DOORS | (self.door_count >= 5) << FIVE_DOORS
        met = pairs | (pairs != 0) << A_PAIR | has_every_colour << EVERY_COLOUR | by_count
        return self.premonitions & met
