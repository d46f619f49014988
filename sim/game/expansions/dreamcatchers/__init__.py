"""With the Dreamcatchers, Limbo goes onto catchers, which must end up holding the Lost Dreams."""

from typing import Annotated

from sim.compiler import Byte, Record, Rows, Short, inlined
from sim.game.base import CLAIM_DOOR
from sim.game.cards import LOCATIONS, bit
from sim.game.fields import Amount, Copies
from sim.game.modules import LEVELS, PROVISIONAL, Kind, Module
from sim.game.zones import BaseTable, Counts

__all__ = ["DOOR_SOURCE", "FREE_CATCHER", "FROM_DECK", "LOST_DREAM", "USE_FAILSAFE"]

MODULE = Module("dreamcatchers")
MODULE.setting("dreamcatchers", "off", "The Dreamcatchers", words=LEVELS)
MODULE.setting("lost_dreams", 4, "Lost Dreams, all to be caught", 0, 8)
MODULE.setting("failsafe_books", 2, "Failsafe Books, unless hard", 0, 8)
MODULE.preset("dreamcatchers", PROVISIONAL, "Also catch four Lost Dreams", dreamcatchers="on")
MODULE.preset("dreamcatchers-hard", PROVISIONAL, "No Failsafe Books", dreamcatchers="hard")

LOST_DREAM = MODULE.card("lost dream", Kind.DREAM, "lost_dreams", family="lost dream")
MODULE.vital = bit(LOST_DREAM)
CATCHER_COUNT = FROM_DECK = 4
_PLACES = ("catcher 1", "catcher 2", "catcher 3", "catcher 4", "deck")

DOOR_SOURCE = MODULE.decision(
    "door from",
    "catcher",
    "where to take the Door from",
    "takes the Door from {}",
    sentences={"deck": "takes the Door from the deck"},
    words=_PLACES,
    has_subject=True,
    asked="A series claims `subject`",
    choice="A catcher, from 0, or `FROM_DECK`",
)
FREE_CATCHER = MODULE.decision(
    "free",
    "catcher",
    "which catcher to free",
    "frees {}",
    sentences={"accept": "frees no catcher"},
    words=_PLACES,
    asked="After a search",
    choice="A catcher or `PASS`; after a fruitless one, `ACCEPT` only shuffles",
)
USE_FAILSAFE = MODULE.decision(
    "failsafe book",
    "catcher",
    "which catcher to free with a Failsafe Book",
    "spends a Failsafe Book to free {}",
    is_deferred=True,
    words=_PLACES,
    action="free {} with a Failsafe Book",
    asked="Before the action",
    choice="A catcher to free, or `PASS`",
)
MODULE.also_asks = (CLAIM_DOOR,)

CAUGHT = MODULE.event(
    "catch", "puts Limbo on catcher {catcher}", lambda number, _: {"catcher": number + 1}
)
OVERLOAD = MODULE.event(
    "overload",
    "overload: loses a catcher; Limbo and all caught cards return to the deck",
    lambda *_: {},
)


MODULE.field(
    "catchers",
    "`catchers[n]` has the `size` of a catcher's load, and `cards[card]`",
    **{f"{number}_cards": Copies(~LOCATIONS) for number in range(CATCHER_COUNT)},
)
MODULE.field("catchers_left", "How many are still in play", Amount(CATCHER_COUNT))
MODULE.field("failsafe_books", "The Books that are left", Amount(2))


class Catcher(Record):
    """A Dreamcatcher, with the cards that lie on it. A lost one stays empty."""

    size: Short
    cards: Counts


class CatcherTable(BaseTable):
    """The Dreamcatchers add themselves and the Failsafe Books to the table."""

    catchers_left: Byte
    failsafe_books: Byte
    catchers: Annotated[Rows[Catcher], CATCHER_COUNT]

    @property
    @inlined
    def dreams_missing(self) -> int:
        """Count the Lost Dreams that have still to be put on catchers."""
        missing = self.rules.lost_dreams
        for number in range(CATCHER_COUNT):
            missing -= self.catchers[number].cards[LOST_DREAM]
        return missing
