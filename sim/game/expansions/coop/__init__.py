"""In co-op, two players take turns. The table always shows the active player's side."""

from sim.compiler import Byte, Record, inlined
from sim.game.base import (
    CLAIM_DOOR,
    DOORS_BY_COLOUR,
    HELD,
    LAST_SYMBOL,
    RUN,
    RUN_COLOUR,
    WHICH_COPY,
)
from sim.game.expansions.oniverse import Side
from sim.game.fields import Amount, Copies
from sim.game.modules import PRINTED, Module
from sim.game.zones import BaseTable, ByColour, Counts, LongPile

__all__ = ["DRAFT", "SWAP_GIVE", "SWAP_TAKE"]

MODULE = Module("coop")
MODULE.setting("coop", False, "Two players, co-operative")
MODULE.setting("open_hands", True, "In co-op, each sees the other's cards")
MODULE.preset("coop", PRINTED, "Two players, co-operative", coop=True)

SHARED_CARDS = 2  # of a hand

DRAFT = MODULE.decision(
    "draft",
    "draft",
    "which card to draft",
    "drafts {}",
    is_listed=True,
    ends_a_line=True,
    asked="At set-up, in turn",
    choice="A card on offer",
)
SWAP_GIVE = MODULE.decision(
    "swap: give",
    "swap",
    "which of your own cards to swap for a shared one",
    "moves {} to the shared cards",
    is_deferred=True,
    asked="After a discard action",
    choice="A personal card, or `PASS`",
)
SWAP_TAKE = MODULE.decision(
    "swap: take",
    "swap",
    "which shared card to take for it",
    "takes {} from the shared cards",
    completes=True,
    has_subject=True,
    asked="After `SWAP_GIVE`",
    choice="A shared card to take for `subject`",
)
MODULE.also_asks = WHICH_COPY, CLAIM_DOOR


MODULE.field("player", "0 or 1. `hand`, `doors` and `labyrinth` are this player's", Amount())
MODULE.field("shared", "`shared[card]` is the part of `hand` that both hold", Copies(HELD, most=2))
MODULE.field("shared_count", "How many cards that is")
MODULE.field(
    "partner",
    "Their personal `hand`, `doors`, `labyrinth`, `last_symbol`, `run_colour`, `run` and `side`",
    hand=Copies(HELD, most=2),
    doors=DOORS_BY_COLOUR,
    last_symbol=LAST_SYMBOL,
    run_colour=RUN_COLOUR,
    run=RUN,
)


class Partner(Record):
    """The other player's side of the table."""

    hand: Counts  # personal cards only; all 0 when hands are closed
    doors: ByColour
    last_symbol: Byte
    run_colour: Byte
    run: Byte
    side: Side
    labyrinth: LongPile


class CoopTable(BaseTable):
    """Co-op adds the shared cards and the partner to the table."""

    shared_count: Byte
    shared: Counts  # the part of `hand` that both players hold
    partner: Partner

    @inlined
    def _doors_gained(self, colour: int) -> int:
        return self.doors[colour] + self.partner.doors[colour]


class PartnersCards(Record):
    """The size of a closed hand, kept while that hand is being dealt afresh."""

    partners_cards: Byte
