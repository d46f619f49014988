"""Conversion of weights of formats 1 and 2, which are one array, into named blocks."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.compiler.lanes import LANES
from sim.game.cards import COLOURS
from sim.game.features.blocks import SHAPES, split
from sim.game.rules import SHORTHANDS, Rules
from sim.network.model import vector_count

Arrays = dict[str, NDArray[Any]]

# These are the blocks of the two sets of features, in the order of their rows.
SOLO_SET = """hand 4 4 3 3, suns_left 4 16, moons_and_keys_left 4 10 8, doors_left 4 4 2,
run 3 4 4 8, known 5 4 2, cards_left 96, nightmares_left 24 4, pace 13 24, keys_left 29,
moment 4 6 3, known_kind 5 4 4"""
BOX_SET = """hand 4 4 3 3, suns_left 4 14, moons_and_keys_left 4 8 7, doors_left 5 5 2, run 3 6 4 8,
known 2 6 6, cards_left 112, nightmares_left 26 4, pace 15 26, keys_left 24, moment 18 7 3,
known_kind 6 9 4, hand_size 9, prophecy_size 9, reveal_size 9, series_length 6 14, penalties 16,
preferred_penalty 9, any_key 1, partners_hand 3 4 3 3, partners_run 2 6 4 8, shared 4 3 3 3,
glyphs 4 3 3 2, goals 9 9, towers_of_colour 2 3 4 4, premonitions_of_colour 5 3 2 2,
doors_caught 3 3, doors_below 3, partner 2 7 7 3, wild_hand 2 3 3 2, wild_left 4 3 2,
wild_run 3 4 2, dead_ends 6 17, discards 2 26, tower_row 5 3 4 2, tower_edges 4 4 4,
tower_at_stake 5, premonition 4 6, happy_dreams 9 6, oniverse 3 17, rallied 2 8 2, stored 2 7,
catchers 5 5 2 5, dreams_missing 7 2 5, catcher 3 3 3 2, bottom 8 4 3, incubus 3 2"""
FEATURE_SETS = {None: SOLO_SET, "solo-1": SOLO_SET, "box-1": BOX_SET}


def converted(vectors: NDArray[Any], feature_set: str | None, units: int, rules: Rules) -> Arrays:
    """Return the arrays that a file of today's format would hold."""
    listed = map(str.split, FEATURE_SETS[feature_set].split(","))
    shapes = {name: tuple(map(int, sizes)) for name, *sizes in listed}
    features = sum(map(math.prod, shapes.values()))
    if vectors.shape != (vector_count(units, features), LANES):
        raise ValueError("its numbers are damaged")
    first, second, output = np.split(vectors, np.cumsum([features * units // LANES, units]))
    blocks = split(first.reshape(features, units), shapes)
    if feature_set != "box-1":
        blocks = _from_solo_set(blocks, rules)
    return blocks | {"second_layer": second, "output_layer": output}


def _from_solo_set(old: Arrays, rules: Rules) -> Arrays:
    """Give each of today's features the row of the old one that was active in its place.

    Counts above those of the network's own rules were never trained, and read as the highest.
    """
    suns, moons, keys = (max(rules[name] for name in names) for names in SHORTHANDS.values())
    doors, cards = rules["doors_per_colour"], rules.locations
    # For each axis of today's block: the highest old value, or else the old value of each new one.
    axes: dict[str, tuple[int | list[int], ...]] = {
        "hand": (doors, 3, 2, 2),
        "suns_left": (doors, suns),
        "moons_and_keys_left": (doors, moons, keys),
        "doors_left": (doors, doors, 1),
        "run": (min(doors, 2), [1, 2, 3, 0, 0, 0], 3, 7),
        "known": (1, [0, 1, 2, 3, 3, 4], 3),
        "cards_left": (cards,),
        "nightmares_left": (rules["nightmares"], 3),
        "pace": (len(COLOURS) * doors, cards >> 2),
        "keys_left": (len(COLOURS) * keys,),
        "moment": ([0, 1, 2, 3] + [0] * 14, 5, 2),
        "known_kind": ([0, 1, 2, 3, 3, 4], 3, 3),
    }
    old["known"], new = np.moveaxis(old["known"], 2, 0), {}
    for name, sources in axes.items():
        places = (
            one if isinstance(one, list) else np.arange(size).clip(max=one)
            for one, size in zip(sources, SHAPES[name], strict=True)
        )
        new[name] = old[name][np.ix_(*places)]
    new["known"][:, 4] = new["known_kind"][4] = 0  # the old set ignored a fifth known card
    return new
