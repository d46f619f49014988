"""The Door to the Oniverse is one more Door to gain, and its Denizens can be rallied to help."""

from typing import Annotated

from sim.compiler import Record, Row, Rows, count_bits, inlined
from sim.game.base import CLAIM_DOOR, PUT_ON_TOP, PUT_UNDER, WHICH_COPY
from sim.game.cards import LOCATIONS, WILD_DOOR, bit
from sim.game.fields import Amount, Tallied
from sim.game.modules import PROVISIONAL, Dealt, Kind, Module
from sim.game.zones import BaseTable, SeenCards

__all__ = [
    "ARCHITECT",
    "CHROMATIC_CHAOS",
    "CYCLOBOT",
    "DENIZENS",
    "HAMMER_BIRD",
    "HARPOON_HUNTER",
    "MIRROR",
    "ONIVERSE_DOOR",
    "RALLY",
    "SQUIRREL_SPIES",
    "STORE",
    "TRADE_GIVE",
    "TRADE_TAKE",
    "TREASURE_KEEPER",
    "USE_DENIZEN",
    "USE_MIRROR",
]

MODULE = Module("oniverse")
MODULE.setting("oniverse", False, "The Door to the Oniverse")
MODULE.setting("denizens", 8, "Denizens dealt into the deck, of the 16", 0, 16)
MODULE.preset("oniverse", PROVISIONAL, "A ninth Door, and Denizens to rally", oniverse=True)

ONIVERSE_DOOR = MODULE.card("oniverse door", Kind.DOOR, 1, WILD_DOOR)
DENIZEN_NAMES = (
    *("architect", "cyclobot", "squirrel spies", "harpoon hunter"),
    *("hammer bird", "chromatic chaos", "mirror", "treasure keeper"),
)
# Their numbers are consecutive, so that their counts can be read as one word.
_DENIZENS = [MODULE.card(_name, Kind.DREAM, 0, family="denizen") for _name in DENIZEN_NAMES]
ARCHITECT, CYCLOBOT, SQUIRREL_SPIES, HARPOON_HUNTER = _DENIZENS[:4]
HAMMER_BIRD, CHROMATIC_CHAOS, MIRROR, TREASURE_KEEPER = _DENIZENS[4:]
DENIZENS = sum(map(bit, _DENIZENS))
KINDS_OF_DENIZEN, COPIES_OF_EACH = len(DENIZEN_NAMES), 2
SPYING_DUE, HARPOON_DUE = MODULE.pending("spying"), MODULE.pending("harpoon")

RALLY = MODULE.decision(
    "rally",
    "rally",
    "which card to discard to rally the Denizen",
    "rallies the Denizen by discarding {}",
    sentences={"pass": "discards the Denizen"},
    pass_meaning="discard the Denizen",
    other_phrase="discard {}",
    asked="A Denizen is `drawn`",
    choice="A card to discard for it, or `PASS`",
    has_after=True,
)
USE_DENIZEN = MODULE.decision(
    "use denizen",
    "denizen",
    "which Denizen to use",
    "uses the {}",
    sentences={
        "harpoon hunter": "uses the {}, to discard the Nightmares it sees",
        "hammer bird": "uses the {}, discarding the Labyrinth's last colour",
    },
    action="use {}",
    is_deferred=True,
    asked="Before the action, until it passes",
    choice="A rallied Denizen, or `PASS`",
)
TRADE_GIVE = MODULE.decision(
    "trade: give",
    "denizen",
    "which card to trade for a discarded one",
    "  to trade {}",
    completes=True,
    asked="After a Cyclobot",
    choice="A Location in hand",
)
TRADE_TAKE = MODULE.decision(
    "trade: take",
    "denizen",
    "which discarded card to take",
    "  for {} from the discard pile",
    is_shortlisted=True,
    completes=True,
    has_subject=True,
    asked="After `TRADE_GIVE`",
    choice="A Location in the discard pile",
)
STORE = MODULE.decision(
    "store",
    "denizen",
    "which card to store with the Treasure Keeper as your action",
    "stores {} with the treasure keeper",
    action="store {}",
    asked="Before `play`, with a free Keeper",
    choice="A card in hand, or `PASS`",
)
USE_MIRROR = MODULE.decision(
    "use mirror",
    "denizen",
    "whether to have the Mirror send the Nightmare to Limbo",
    "uses the mirror, so the Nightmare goes to Limbo unpaid",
    asked="A Nightmare is drawn",
    choice="`ACCEPT` or `PASS`",
)
DENIZEN_FOUND = MODULE.decision(
    "denizen found",
    "",
    "the next Denizen in the deck, apart from any whose place you know",
    family=DENIZEN_NAMES,
)
MODULE.dealt = Dealt("Denizen", "denizens", DENIZENS, COPIES_OF_EACH, DENIZEN_FOUND)
for _name in DENIZEN_NAMES:
    MODULE.piece(
        _name,
        "Denizen",
        {"event": "draw", "card": _name},
        {"event": "spend", "card": _name},
        {"decision": {"mirror": "use mirror", "treasure keeper": "store"}.get(_name, "")},
        {"decision": "use denizen", "choice": _name},
    )
MODULE.also_asks = WHICH_COPY, CLAIM_DOOR, PUT_ON_TOP, PUT_UNDER


MODULE.field(
    "side",
    "`denizens` counts those rallied, and `stored` is the cards with Treasure Keepers",
    denizens=Amount(items=DENIZEN_NAMES),
    stored=Tallied(LOCATIONS),
)


class UnusedDenizens(Record):
    """The Denizens that were not dealt into the deck, and that nobody sees."""

    unused_denizens: Annotated[Row, KINDS_OF_DENIZEN]


class Side(Record):
    """Each player has these beside their hand, Doors and Labyrinth."""

    denizens: Annotated[Row, KINDS_OF_DENIZEN]  # how many of each are rallied
    stored: SeenCards  # with Treasure Keepers
    _in_series: Annotated[Rows[int], 8]  # a bit for each card of the Labyrinth that has counted

    def _rallied_names(self) -> list[str]:
        counts = zip(DENIZEN_NAMES, self.denizens, strict=True)
        return [denizen for denizen, copies in counts for _ in range(copies)]


class OniverseTable(BaseTable):
    """The Oniverse adds the player's Denizens to the table."""

    side: Side

    @inlined
    def rallied(self, denizen: int) -> int:
        """Count the Denizens of a kind that the player has rallied, and not yet spent."""
        is_denizen = ARCHITECT <= denizen < ARCHITECT + KINDS_OF_DENIZEN
        return self.side.denizens[denizen - ARCHITECT] if is_denizen else 0

    @inlined
    def _denizens_in_box(self) -> int:
        """Count the Denizens that are not left out of the game."""
        left_out = self.rules._oniverse_left_out & bit(KINDS_OF_DENIZEN) - 1
        return COPIES_OF_EACH * (KINDS_OF_DENIZEN - count_bits(left_out))

    @inlined
    def _unused_denizens(self) -> int:
        """Count those of them that are not dealt into the deck."""
        return max(self._denizens_in_box() - self.rules.denizens, 0)

    @inlined
    def _spend(self, denizen: int) -> int:
        """Discard a rallied Denizen as it is used, and return it."""
        self.side.denizens[denizen - ARCHITECT] -= 1
        self.discards[denizen] += 1
        return denizen
