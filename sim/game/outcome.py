"""What is measured about one game."""

from typing import Annotated

from sim.compiler import Record, Rows, Short
from sim.game.cards import COLOURS
from sim.game.rules import PENALTIES

PAID_KEY, PAID_DOOR, PAID_REVEAL, PAID_HAND = range(len(PENALTIES))

SOURCES = ("series", "key", "incantation")
BY_SERIES, BY_KEY, BY_INCANTATION = range(len(SOURCES))

ENDINGS = (
    "won",
    "deck ran out in a refill",
    "deck ran out in a fresh hand",
    "a Door was discarded",
    "last dreamcatcher lost",
    "every Door held, but another goal unmet",
)
WON, OUT_IN_REFILL, OUT_IN_FRESH_HAND, DOOR_DISCARDED, CATCHERS_LOST, GOAL_UNMET = range(6)
POLICY_FAILED, PAUSED = -1, -2  # in place of an ending

EARLY_DRAWS = 10  # a fixed window after set-up, which unlike a whole game has one length

ByPenalty = Annotated[Rows[Short], len(PENALTIES)]


class Outcome(Record):
    """How a game ended, and the counts that were kept along the way."""

    ending: Short
    doors: Short
    turns: Short
    prophecies: Short
    draws: Short  # since set-up
    early_nightmares: Short
    opening_keys: Short
    opening_series: Short  # 1 if the first hand could play a whole series
    doors_by_colour: Annotated[Rows[Short], len(COLOURS)]
    doors_by_source: Annotated[Rows[Short], len(SOURCES)]
    paid: ByPenalty
    keys_taken: ByPenalty
    others_taken: ByPenalty  # discarded cards that are not Keys
