"""This module chooses with the network, by enumerating a decision's afterstates and rating each.

The driver plays each line of choices on a table that holds only the player's view, so nothing here
can depend on a hidden card. No decision has code of its own, but for `pruning.py`.
"""

import math
from functools import cache

from sim.compiler import (
    NULL,
    Code,
    Pointer,
    compiled,
    copy_bytes,
    inlined,
    is_same,
    lowest_bit,
    program,
    temporary,
)
from sim.game.box import Table
from sim.game.cards import PASS, bit, is_in
from sim.game.driver import engine
from sim.game.state import NO_ANSWER, LiveGame, PolicySlot
from sim.network import model
from sim.network.features.blocks import Features
from sim.network.handle import (
    MAX_DEPTH,
    MAX_STEPS,
    NO_CUT,
    TO_CHOOSE,
    TO_RATE_ALL,
    Afterstates,
    Branch,
    Line,
    Network,
    Query,
    Trace,
    chance,
)
from sim.network.pruning import ENDS_A_LINE, is_deferred, worth_trying

EXPLORATION_REACH = 2.0  # in log-odds: exploring takes any afterstate about this near the best
FEATURES_BYTES = Features.size_in_bytes()

new_features = temporary(Features)


class BranchSlot(PolicySlot):
    """This is a slot of the game that looks ahead."""

    params: Pointer[Branch]


@cache
def network_program(expanded: bool) -> Code:
    """Return the code that answers a network's queries."""
    return program("the network", _answer, expanded)


@cache
def _branch_follower() -> Code:
    return program("the network's look-ahead", _follow)


def new_afterstates(game: LiveGame, expanded: bool) -> Afterstates:
    """Return room for the afterstates of a game's decisions."""
    afterstates = Afterstates.new()
    afterstates.game, afterstates.driver.engine = game, engine(expanded)
    for slot in afterstates.driver.game.slots:
        slot.chooser, slot.params = _branch_follower(), afterstates.branch
    return afterstates


@inlined
def _answer(network: Network, query: Query) -> None:
    if not query.afterstates:
        query.log_odds = model.log_odds(network, query.table, new_features())
        return
    found = query.afterstates
    options = found.view._options if found.purpose == TO_RATE_ALL else worth_trying(found.view)
    if found.purpose == TO_CHOOSE:
        is_forced = options & (options - 1) == 0
        found.best = lowest_bit(options) if is_forced else _planned(network, found)
        if found.best != NO_ANSWER:
            return
    found.branch.first_options = options
    _enumerate(network, found)


@inlined
def _planned(network: Network, found: Afterstates) -> int:
    """Return the plan's next answer, if the game has kept to it and shown nothing new."""
    line, view, answers = found.plan, found.view, found.position.answers
    depth = len(answers) - found.answers_before
    if found.planned_in != found.game.starts_recorded or not found.planned_by:
        return NO_ANSWER
    if not (is_same(found.planned_by, network) and 0 < depth < line.size):
        return NO_ANSWER
    if line.deferred & (bit(depth + 1) - 1) or line.legal[depth] != view._options:
        return NO_ANSWER
    # A search of the deck tells a player whose partner's hand is closed more than the plan knew.
    if view.rules.premonitions and not view.rules.open_hands:
        return NO_ANSWER
    for earlier in range(depth):
        if answers.items[found.answers_before + earlier] != line.answers[earlier]:
            return NO_ANSWER
    return line.answers[depth]


@inlined
def _enumerate(network: Network, found: Afterstates) -> None:
    """Rate the afterstate of every line, depth first, and keep the best."""
    branch, trace, features = found.branch, found.trace, new_features()
    is_exploring = bool(trace) and trace.rng.random() < trace.exploration
    branch.line.size = branch.line.deferred = found.rated = 0
    top_score = top_value = chosen_value = -math.inf
    while True:
        branch.depth = 0
        value = model.log_odds(network, found.driver.look_ahead(found.position), features)
        first = branch.line.answers[0]
        found.log_odds[first] = (
            max(value, found.log_odds[first]) if is_in(first, found.rated) else value
        )
        found.rated |= bit(first)
        score = value + EXPLORATION_REACH * trace.rng.random() if is_exploring else value
        top_value = max(value, top_value)
        if score > top_score:
            top_score, chosen_value, found.best = score, value, first
            _copy_line(found.plan, branch.line)
            if trace:
                copy_bytes(trace.steps[trace.size].features, features, FEATURES_BYTES)
        if not _turn_to_next(branch):
            break
    found.planned_by, found.planned_in = network, found.game.starts_recorded
    found.answers_before = len(found.position.answers)
    if found.purpose != TO_CHOOSE:
        found.planned_by = NULL
    if trace:
        _keep_step(trace, found.plan, chosen_value, top_value)


@inlined
def _copy_line(target: Line, source: Line) -> None:
    target.size, target.deferred, depth = source.size, source.deferred, 0
    while depth < source.size:
        target.answers[depth], target.legal[depth] = source.answers[depth], source.legal[depth]
        depth += 1


@inlined
def _keep_step(trace: Trace, line: Line, value: float, top_value: float) -> None:
    """Keep the chosen afterstate, unless it lies behind a deferred decision and may never come."""
    step = trace.steps[trace.size]
    if value < top_value and step.cut == NO_CUT:
        step.cut = chance(top_value)
    if abs(value) < model.CERTAIN / 2 and not line.deferred and trace.size < MAX_STEPS:
        trace.size += 1
        trace.steps[trace.size].cut = NO_CUT


@inlined
def _turn_to_next(branch: Branch) -> bool:
    """Change the last answer that has an untried option, and return False if none has."""
    line = branch.line
    while line.size and not branch.untried[line.size - 1]:
        line.size -= 1
    if line.size:
        line.deferred &= bit(line.size) - 1
        _take_first(branch, line.size - 1, branch.untried[line.size - 1])
    return line.size > 0


@inlined
def _take_first(branch: Branch, depth: int, options: int) -> None:
    branch.line.answers[depth], branch.untried[depth] = lowest_bit(options), options & (options - 1)


@compiled
def _follow(table: Table, slot: BranchSlot) -> int:
    """Answer in the look-ahead: follow the line, and lengthen it by the first option."""
    branch = slot.params
    line, depth = branch.line, branch.depth
    branch.depth += 1
    if depth == line.size:
        if depth == MAX_DEPTH or (depth and is_in(table.decision, ENDS_A_LINE)):
            return NO_ANSWER
        options = worth_trying(table) if depth else branch.first_options
        if depth and options != bit(PASS) and is_deferred(table):
            options, line.deferred = bit(PASS), line.deferred | bit(depth)
        line.size, line.legal[depth] = depth + 1, table._options
        _take_first(branch, depth, options)
    return line.answers[depth]
