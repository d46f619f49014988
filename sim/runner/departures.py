"""Counts of where a stage's cells depart from its baseline. They merge exactly."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.game.box import DECISIONS, SLOT_OF, SLOTS
from sim.game.events import CHOICE
from sim.runner.player import Player
from sim.runner.recording import logs, scripts
from sim.runner.shadow import Shadow

Counts = NDArray[np.int64]

NEVER = np.iinfo(np.int64).max  # in place of a game's number
GROUPS = 40  # games are dealt into these in turn; their sums give any total of parts an interval
EXAMPLES = 8
# A situation in one cell's games. The examples are games where the disagreement won, and lost.
TALLY = np.dtype(
    [
        ("key", np.int64),
        ("count", np.int64),
        ("effects", np.int64, GROUPS),
        ("examples", np.int64, (2, EXAMPLES)),
    ]
)
CELL_BITS = 32  # a key is the cell, and then the situation
IS_FOLLOW_UP, SLOT = np.array([one.is_follow_up for one in DECISIONS]), np.array(SLOT_OF)


def count(
    players: Sequence[Player], baseline: int, seed: int, games: range, with_effects: bool
) -> tuple[Counts, NDArray[Any]]:
    """Return each cell's uses of each slot and those that depart, and a TALLY by situation."""
    shadow = Shadow(players[baseline], with_effects)
    uses, tallies = np.zeros((len(players), 2, len(SLOTS)), np.int64), np.zeros(0, TALLY)
    for cell, player in enumerate(players):
        if cell == baseline:
            continue
        played = zip(games, scripts(player, seed, games), strict=True)
        by_game = [shadow.follow(seed, game, script) for game, script in played]
        steps, numbers = np.concatenate(by_game), np.repeat(games, list(map(len, by_game)))
        uses[cell] = _uses(steps)
        if with_effects:
            differs = steps["differs"].astype(bool)
            tallies = merged(tallies, _tallies(cell, steps[differs], numbers[differs]))
    return uses, tallies


def uses_per_game(player: Player, seed: int, games: range) -> dict[str, float]:
    """Return how often in a game a player uses each slot."""
    counts = np.zeros(len(SLOTS), np.int64)
    for _, entries in logs(player, seed, games):
        decisions = entries["detail"][entries["kind"] == CHOICE]
        counts += np.bincount(SLOT[decisions][_begins_use(decisions)], minlength=len(SLOTS))
    return dict(zip(SLOTS, (counts / len(games)).tolist(), strict=True))


def _begins_use(decisions: NDArray[Any]) -> NDArray[np.bool_]:
    """Return which decisions begin a use of their slot. A whole Prophecy is one use."""
    slots = SLOT[decisions]
    is_new: NDArray[np.bool_] = ~IS_FOLLOW_UP[decisions] | (np.diff(slots, prepend=-1) != 0)
    is_new |= slots == SLOTS.index("discard")  # which follows up another slot's pass
    return is_new


def _uses(steps: NDArray[Any]) -> list[Counts]:
    """Count the uses of each slot, and those of them that depart from the baseline."""
    is_new = _begins_use(steps["decision"])
    departing = np.unique((np.cumsum(is_new) - 1)[steps["differs"].astype(bool)])
    used = SLOT[steps["decision"]][is_new]
    return [np.bincount(some, minlength=len(SLOTS)) for some in (used, used[departing])]


def _tallies(cell: int, steps: NDArray[Any], games: Counts) -> NDArray[Any]:
    keys, rows = np.unique(cell << CELL_BITS | steps["situation"], return_inverse=True)
    tallies, effects = _blank(keys), steps["effect"]
    tallies["count"] = np.bincount(rows)
    np.add.at(tallies["effects"], (rows, games % GROUPS), effects)
    place = rows, 1 * (effects < 0), games % EXAMPLES
    np.minimum.at(tallies["examples"], place, np.where(effects != 0, games, NEVER))
    return tallies


def _blank(keys: Counts) -> NDArray[Any]:
    tallies = np.zeros(len(keys), TALLY)
    tallies["key"], tallies["examples"] = keys, NEVER
    return tallies


def merged(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """Return the tallies of two sets of games together, in the order of their keys."""
    if not len(second):
        return first
    tallies = _blank(np.union1d(first["key"], second["key"]))
    for part in (first, second):
        rows = np.searchsorted(tallies["key"], part["key"])
        tallies["count"][rows] += part["count"]
        tallies["effects"][rows] += part["effects"]
        tallies["examples"][rows] = np.minimum(tallies["examples"][rows], part["examples"])
    return tallies
