"""A table of what the cards of one colour, in the hand and in the run, are worth.

It depends on a few small counts, so every case is worked out once, with numpy, before the games.
"""

from typing import Any

import numpy as np

from sim.policy import KEY, MOON, SUN

# How many values each count takes. Higher ones read as the highest.
NEEDS, RUNS, LAST_SYMBOLS, SUNS_HELD, MOONS_HELD, KEYS_HELD = SHAPE = 3, 8, 4, 5, 5, 3
WORTH, AS_CARDS, AS_MOONS, FIGURES = range(4)
SIZE = int(np.prod(SHAPE)) * FIGURES


def case(needed: int, run: int, last: int, suns: int, moons: int, keys: int) -> int:
    """Return where a holding's figures begin in the table."""
    index = (min(needed, NEEDS - 1) * RUNS + run) * LAST_SYMBOLS + min(last, LAST_SYMBOLS - 1)
    index = (index * SUNS_HELD + min(suns, SUNS_HELD - 1)) * MOONS_HELD + min(moons, MOONS_HELD - 1)
    return (index * KEYS_HELD + min(keys, KEYS_HELD - 1)) * FIGURES


def tabulate(w: Any, length: int) -> Any:
    """Return each case's worth, and how much it adds to the colour's supply."""
    needed, run, last, suns, moons, keys = np.indices(SHAPE)
    loose = w.sun_held * (suns > 0) + w.second_sun * (suns > 1)
    loose += w.moon_held * (moons > 0) + w.second_moon * (moons > 1)
    loose += w.urgent_card * (needed > 1) * (suns + moons)
    in_run = _run(w, length - run, last, suns, moons, keys) + w.run_begun * run
    in_run += w.run_urgent * (needed > 1)
    useful = loose + np.where(run > 0, in_run, _series(w, length, last, suns, moons, keys))
    worth = np.where(needed > 0, useful, w.colour_done + w.spacer * (moons > 0))

    moon_laid = (run > 1) | ((run > 0) & (last != SUN))
    as_cards = w.held_as_card * (suns + moons + run + w.key_as_card * keys) + w.cards_floor
    as_moons = w.held_as_card * (moons + moon_laid + w.key_as_moon * keys) + w.moons_floor
    return np.stack([worth, as_cards, as_moons], axis=-1)


def _chain(first: Any, second: Any) -> Any:
    """Return how many cards of two symbols can be played in turn, starting with the first."""
    return np.minimum(2 * first, 2 * second + 1)


def _playable(last: Any, suns: Any, moons: Any) -> Any:
    """Return how many of the Suns and Moons can be played in turn after the last symbol."""
    return np.maximum(_chain(suns, moons) * (last != SUN), _chain(moons, suns) * (last != MOON))


def _series(w: Any, length: int, last: Any, suns: Any, moons: Any, keys: Any) -> Any:
    """Return the worth of a colour that has no run."""
    longest = np.maximum(_chain(suns, moons), _chain(moons, suns))
    score = w.pair_held * (longest > 1) + w.series_held * (longest >= length)
    score += w.series_by_key * ((keys > 0) & (longest < length) & (suns + moons + 1 >= length))
    return score - w.series_blocked * ((longest > 1) & (_playable(last, suns, moons) < longest))


def _run(w: Any, missing: Any, last: Any, suns: Any, moons: Any, keys: Any) -> Any:
    """Return the worth of a run that is `missing` cards short, by how far the hand takes it."""
    follows = _playable(last, suns, moons)
    by_key = (keys > 0) & ((last != KEY) | (follows > 0)) & (suns + moons + 1 >= missing)
    score = w.run_nearly * (missing == 1) + w.run_next * (follows > 0)
    return score + np.where(follows >= missing, w.run_ready, w.run_ready_by_key * by_key)
