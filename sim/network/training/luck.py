"""The luck of the cards drawn after an afterstate, estimated as a control variate.

Half of the change from one estimate to the next is luck that a linear model of the features can
name. It gives each card a worth. The cards drawn, less those that were to be expected, average 0
however wrong the model is, so taking their worth out of the targets leaves those unbiased.
"""

import math
from typing import Any, cast

import numpy as np

from sim.compiler import Pointer, Record, compiled, each, inlined, row_sum
from sim.compiler.lanes import (
    LANES,
    Lanes,
    Vectors,
    add_to,
    aligned_zeros,
    broadcast,
    load,
    store,
    total,
)
from sim.game import zones
from sim.game.cards import COLOURS, PER_COLOUR
from sim.game.features.blocks import WHOLE
from sim.game.zones import ACTION_DUE, NEW_HAND_DUE
from sim.network.model import FEATURES
from sim.network.training.selfplay import Step

TABLES = NEW_HAND_DUE + 2  # for a refill, a Prophecy, a reveal, a fresh hand and any other look
RATE = 0.008
LEAST_SCALE = 0.1  # a step at a smaller scale teaches the model less


class LuckModel(Record):
    """A vector of this model has a lane for each card of one colour, and then for all others."""

    worths: Pointer[Vectors]  # in each table, a vector for each feature
    surprises: Pointer[Vectors]  # for each group of features, the copies drawn less those expected
    one_hot: Pointer[Vectors]
    rate: float


def attach(model: LuckModel) -> Lanes:
    """Give a model its arrays, and return the one that it learns."""
    worths, blank = aligned_zeros(TABLES * FEATURES), cast(Any, model)
    blank.worths, blank.surprises = worths, aligned_zeros(WHOLE + 1)
    blank.one_hot, blank.rate = np.eye(LANES, dtype=np.float32), RATE
    return worths


@compiled
def luck_in(model: LuckModel, step: Step, change: float) -> float:
    """Return the part of the change after a step that was luck, and learn from the change.

    Each card has a worth, which is the sum of a row for each active feature. `surprises` holds the
    cards drawn less those expected. The luck is their product, scaled by how much is at stake. One
    step of normalised least squares then moves the active rows towards the change that was seen.
    """
    unseen = row_sum(step.unseen)
    if not 0 < len(step.drawn) <= unseen:
        return 0.0
    _count_surprises(model, step, unseen)
    pending = 0 if step.pending == ACTION_DUE else step.pending
    first = min(pending, TABLES - 1) * FEATURES
    worth = broadcast(0.0)
    for number in range(WHOLE + 1):
        group, rows = step.features.groups[number], broadcast(0.0)
        for index in range(group.size):
            rows = rows + load(model.worths, first + group.active[index])
        worth = worth + rows * load(model.surprises, number)
    # A card matters most at an even chance, and near the end.
    scale = step.estimate * (1 - step.estimate) * 6 / math.sqrt(unseen + 4)
    luck = scale * total(worth)
    push = model.rate * (change - luck) * scale / (scale * scale + LEAST_SCALE**2) / len(step.drawn)
    for number in range(WHOLE + 1):
        group, shift = step.features.groups[number], broadcast(push) * load(model.surprises, number)
        for index in range(group.size):
            add_to(model.worths, first + group.active[index], shift)
    return luck


@inlined
def _count_surprises(model: LuckModel, step: Step, unseen: int) -> None:
    """Fill in `surprises`. This takes the cards drawn out of the step's unseen ones."""
    for number in range(WHOLE + 1):
        store(model.surprises, number, broadcast(0.0))
    expected = 0.0  # of each copy that is still unseen
    for card in step.drawn:
        expected, unseen = expected + 1 / unseen, unseen - 1
        _add_surprise(model, card, 1 - expected)
        step.unseen[card] -= 1
    for card in each(zones.kinds_in(step.unseen)):
        _add_surprise(model, card, -expected * step.unseen[card])
    share = load(model.surprises, WHOLE) * broadcast(1 / len(COLOURS))
    for colour in range(len(COLOURS)):
        add_to(model.surprises, WHOLE, load(model.surprises, colour))
        add_to(model.surprises, colour, share)


@inlined
def _add_surprise(model: LuckModel, card: int, copies: float) -> None:
    group = min(card // PER_COLOUR, WHOLE)
    lane = card - PER_COLOUR * (group - (group == WHOLE))
    add_to(model.surprises, group, load(model.one_hot, min(lane, LANES - 1)) * broadcast(copies))
