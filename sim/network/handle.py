"""A policy receives the network as a small record, whose code is compiled only once.

An afterstate is the player's view after some choices, just before the next unseen card.
"""

import math
from typing import Annotated

from sim.compiler import (
    NULL,
    BackPointer,
    Code,
    Pointer,
    Record,
    Row,
    Rows,
    call,
    inlined,
    temporary,
)
from sim.compiler.lanes import Vectors
from sim.game.box import Table
from sim.game.cards import KINDS
from sim.game.driver import Driver
from sim.game.features.blocks import Features
from sim.game.rng import Rng
from sim.game.state import LiveGame, Position

MAX_DEPTH = 60
# Afterstates are rated for a choice in a game, for each option worth trying, or for every option.
TO_CHOOSE, TO_RATE, TO_RATE_ALL = range(3)

Sets = Annotated[Rows[int], MAX_DEPTH]


class Line(Record):
    """The answers from one decision on, each with the options that it was chosen from."""

    value: float  # of its afterstate, in log-odds
    size: int
    deferred: int  # the set of depths at which a pass was only assumed
    answers: Annotated[Row, MAX_DEPTH]
    legal: Sets


class Branch(Record):
    """The line being tried. The driver plays it from its start for each afterstate."""

    line: Line
    depth: int  # how far the driver has followed it
    first_options: int
    passed_over: int  # the set of decisions at which it has assumed a pass
    untried: Sets
    # These serve new cards.
    game: BackPointer[LiveGame]  # the one that looks ahead
    has_chosen_again: bool  # within the effect, so that no deal could be sampled past there
    widest: int  # how many lines an effect may have
    widths: Annotated[Rows[int], MAX_DEPTH + 1]  # about how many it has, before each answer


class Afterstates(Record):
    """Room to enumerate the afterstates of a decision, with what was found last."""

    game: BackPointer[LiveGame]  # the one that is asking
    position: BackPointer[Position]
    view: BackPointer[Table]
    purpose: int

    is_perturbed: bool
    best: int  # an option
    has_rated: bool  # if not, `best` was forced or planned, and the next three are stale
    top_value: float  # in log-odds; it exceeds the plan's only after exploring
    rated: int  # the set of options that have `log_odds`
    log_odds: Annotated[Rows[float], KINDS]

    # These serve the choices of new cards.
    cut_short: int  # the set of options that have a line which stops inside the card's effect
    rounds: int  # the most rounds of deals that those are tried in
    tie_breaks: Annotated[Rows[float], KINDS]
    fork: Position
    # A fallible player's errors, in log-odds.
    blur: float
    blur_seed: int
    # These serve training.
    noise: float  # up to this much is added to each afterstate's log-odds
    favoured: int  # a set of options; if there are any, the best line begins with one
    rival_noise: float  # if set, the other line that leads with so much noise is kept too
    rival_score: float
    rival: Line  # which is empty if there is none
    rng: Rng
    # The best line is kept, so that the decisions along it need no ratings of their own.
    lines: Annotated[Rows[Line], 2]  # one to throw away, and the plan
    planned_by: BackPointer[Record]  # a network
    planned_in: int  # the game's `starts_recorded`
    answers_before: int

    # So is the latest choice that was played through the known cards, with what that gave.
    foreseen_in: int
    foreseen_answers: int  # up to and including it
    foreseen_option: int
    foreseen_chance: float
    lines_rated: int  # ever, which measures work alike on every machine
    branch: Branch
    driver: Driver

    @property
    @inlined
    def plan(self) -> Line:
        """Return the best line."""
        return self.lines[1]

    @inlined
    def rate(self, network: "Network", position: Position, view: Table, purpose: int) -> None:
        """Find `best` for a position's open decision; and unless it is TO_CHOOSE, `log_odds`."""
        self.position, self.view, self.purpose = position, view, purpose
        self.is_perturbed = self.blur + self.noise + self.rival_noise + self.favoured > 0
        query = new_query()
        query.afterstates, query.features = self, NULL
        call(network._program, network, query)

    @inlined
    def describe(self, network: "Network", line: Line, features: Features) -> Table:
        """Return the afterstate of a line that has just been rated, and fill in its features."""
        query = new_query()
        query.afterstates, query.line, query.features = self, line, features
        call(network._program, network, query)
        return self.driver.game.table


class Query(Record):
    """A request to the network: to rate some afterstates or one table, or to describe a line."""

    afterstates: BackPointer[Afterstates]
    line: BackPointer[Line]
    features: BackPointer[Features]
    table: BackPointer[Table]
    log_odds: float


new_query = temporary(Query)


class Network(Record):
    """A trained network, as a policy receives it."""

    _program: Pointer[Code]
    _weights: Pointer[Vectors]
    _integers: Pointer[Vectors]  # the weights quantized; NULL if it plays in floats
    _vectors: int  # how many it takes to hold the first layer's units

    @inlined
    def log_odds(self, view: Table) -> float:
        """Return the log-odds of winning from a view that `view.after` gave."""
        query = new_query()
        query.afterstates, query.table = NULL, view
        call(self._program, self, query)
        return query.log_odds

    @inlined
    def win_chance(self, view: Table) -> float:
        """Return the chance of winning, from 0 to 1, from a view that `view.after` gave."""
        return chance(self.log_odds(view))


@inlined
def chance(log_odds: float) -> float:
    """Return the probability that some log-odds stand for."""
    return 1 / (1 + math.exp(-log_odds))
