"""An outcome is what is measured about one game, and a tally sums the outcomes of many.

The sums are all whole numbers, so tallies merge exactly in any order.
"""

from collections.abc import Sequence
from typing import Annotated

from sim.compiler import Record, Rows, Short, inlined
from sim.game.base import PENALTIES
from sim.game.cards import COLOURS

PAID_KEY, PAID_DOOR, PAID_REVEAL, PAID_HAND = range(len(PENALTIES))

SOURCES = ("series", "key", "incantation", "effect")
BY_SERIES, BY_KEY, BY_INCANTATION, BY_EFFECT = range(len(SOURCES))

ENDINGS = (
    "won",
    "deck ran out in a refill",
    "deck ran out in a fresh hand",
    "a Door was discarded",
    "last dreamcatcher lost",
    "every Door held, but another goal unmet",
)
WON, OUT_IN_REFILL, OUT_IN_FRESH_HAND, DOOR_DISCARDED, CATCHERS_LOST, GOAL_UNMET = range(6)
# Each of a designer's cards and rules has two more: its own way to lose, and its goal unmet.
MAX_OWNERS = 24
LOST_TO, GOAL_MISSED, ENDING_COUNT = (len(ENDINGS) + step * MAX_OWNERS for step in range(3))
POLICY_FAILED, PAUSED = -1, -2  # in place of an ending

EARLY_DRAWS = 10  # a fixed window after set-up, which unlike a whole game has one length

MAX_DOORS, MAX_HAND = 32, 10
TURNS_TRACKED, LAST_DOOR_TURN = 128, 62  # later turns count as the last of these

ByPenalty = Annotated[Rows[Short], len(PENALTIES)]


def ending_name(ending: int, owners: Sequence[str]) -> str:
    """Return how a game ended, given the names of a designer's cards and rules."""
    if ending >= GOAL_MISSED:
        return f"every Door held, but not the {owners[ending - GOAL_MISSED]}"
    return owners[ending - LOST_TO] if ending >= LOST_TO else ENDINGS[ending]


class Outcome(Record):
    """How a game ended, and the counts that were kept along the way."""

    door_turns: int  # the set of turns in which a Door was gained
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


class Sum(Record):
    """A count, a sum and a sum of squares, for a mean and its standard error."""

    total: int
    squares: int

    @inlined
    def add(self, value: int) -> None:
        """Count one game's value."""
        self.total += value
        self.squares += value * value


class Wins(Record):
    """A number of games, and how many of them were won."""

    games: int
    wins: int

    @inlined
    def add(self, won: bool) -> None:
        """Count one game."""
        self.games += 1
        self.wins += won


class Taken(Record):
    """Sums of what Nightmares took in a game."""

    keys: Sum
    doors: Sum
    others: Sum


class Penalty(Record):
    """How often one penalty was paid, and the Keys and other cards that it took."""

    paid: Sum
    keys: int
    others: int


class Tally(Record):
    """All that is summed over the games of one strategy under one rule set."""

    endings: Annotated[Rows[int], ENDING_COUNT]
    games_by_doors: Annotated[Rows[int], MAX_DOORS]
    turns: Sum
    nightmares: Sum
    prophecies: Sum
    penalties: Annotated[Rows[Penalty], len(PENALTIES)]
    taken: Annotated[Rows[Taken], 2]  # in lost games, in won games
    doors_by_source: Annotated[Rows[Sum], len(SOURCES)]
    doors_by_colour: Annotated[Rows[Sum], len(COLOURS)]
    colour_unfinished: Annotated[Rows[int], len(COLOURS)]
    by_early_nightmares: Annotated[Rows[Wins], EARLY_DRAWS + 1]
    by_opening_keys: Annotated[Rows[Wins], MAX_HAND + 1]
    by_opening_series: Annotated[Rows[Wins], 2]
    door_changes: Annotated[Rows[Sum], TURNS_TRACKED]  # their running sum is the Doors held


@inlined
def count_door_change(tally: Tally, turn: int, before: int, after: int) -> None:
    """Record that the number of Doors held went from `before` to `after` in a turn."""
    change = tally.door_changes[min(turn, TURNS_TRACKED - 1)]
    change.total += after - before
    change.squares += after * after - before * before


@inlined
def count_game(tally: Tally, outcome: Outcome, doors_per_colour: int) -> None:
    """Add a finished game's outcome to the sums."""
    won = outcome.ending == WON
    tally.endings[outcome.ending] += 1
    tally.games_by_doors[outcome.doors] += 1
    tally.turns.add(outcome.turns)
    tally.prophecies.add(outcome.prophecies)
    tally.by_early_nightmares[outcome.early_nightmares].add(won)
    tally.by_opening_keys[outcome.opening_keys].add(won)
    tally.by_opening_series[outcome.opening_series].add(won)
    for source in range(len(SOURCES)):
        tally.doors_by_source[source].add(outcome.doors_by_source[source])
    for colour in range(len(COLOURS)):
        tally.doors_by_colour[colour].add(outcome.doors_by_colour[colour])
        tally.colour_unfinished[colour] += outcome.doors_by_colour[colour] < doors_per_colour
    _count_nightmares(tally, outcome)


@inlined
def _count_nightmares(tally: Tally, outcome: Outcome) -> None:
    """Add what a game's Nightmares took: by penalty, and by whether it was won."""
    paid = keys = others = 0
    for kind in range(len(PENALTIES)):
        penalty = tally.penalties[kind]
        penalty.paid.add(outcome.paid[kind])
        penalty.keys += outcome.keys_taken[kind]
        penalty.others += outcome.others_taken[kind]
        paid += outcome.paid[kind]
        keys += outcome.keys_taken[kind]
        others += outcome.others_taken[kind]
    tally.nightmares.add(paid)
    taken = tally.taken[1 if outcome.ending == WON else 0]
    taken.keys.add(keys)
    taken.doors.add(outcome.paid[PAID_DOOR])
    taken.others.add(others)
