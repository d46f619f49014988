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
    cold,
    copy_bytes,
    inlined,
    is_expanded,
    is_same,
    lowest_bit,
    program,
    temporary,
)
from sim.game import lookahead
from sim.game.base import NO_DECISION, PROPHECY_DISCARD, PROPHECY_ORDER, PUT_ON_TOP
from sim.game.box import Table, copy_table
from sim.game.cards import PASS, bit, is_in
from sim.game.driver import engine
from sim.game.state import NO_ANSWER, LiveGame, PolicySlot, choice_at
from sim.game.zones import LongPile
from sim.network import model
from sim.network.features.base import describe
from sim.network.features.blocks import Features
from sim.network.handle import (
    MAX_DEPTH,
    TO_CHOOSE,
    TO_RATE_ALL,
    Afterstates,
    Branch,
    Line,
    Network,
    Query,
)
from sim.network.pruning import ends_a_line, is_deferred, worth_trying

ORDERING = bit(PROPHECY_DISCARD) | bit(PROPHECY_ORDER) | bit(PUT_ON_TOP)
BYTES_BEFORE_LIMBO = Table.offset_of("limbo")
BYTES_BEFORE_LABYRINTH = Table.offset_of("labyrinth") + LongPile.offset_of("items")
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
    return program("the network's look-ahead", _follow_in_slot)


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
        query.log_odds = model.log_odds(network, query.table, 0, new_features())
        return
    found = query.afterstates
    if query.features:
        _describe_line(found, query.line, query.features)
        return
    found.has_rated = False
    options = found.view._options if found.purpose == TO_RATE_ALL else worth_trying(found.view)
    options |= found.favoured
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
    if found.favoured or not (is_same(found.planned_by, network) and 0 < depth < line.size):
        return NO_ANSWER
    if line.deferred & (bit(depth + 1) - 1) or line.legal[depth] != view._options:
        return NO_ANSWER
    # A search of the deck tells a player whose partner's hand is closed more than the plan knew.
    if (view.rules.premonitions or view.rules.new_cards) and not view.rules.open_hands:
        return NO_ANSWER
    for earlier in range(depth):
        if answers.items[found.answers_before + earlier] != line.answers[earlier]:
            return NO_ANSWER
    return line.answers[depth]


@inlined
def _enumerate(network: Network, found: Afterstates) -> None:
    """Rate the afterstate of every line, depth first, and keep the best."""
    branch, line, features = found.branch, found.branch.line, new_features()
    line.size = line.deferred = found.rated = found.rival.size = 0
    top_score = top_value = found.plan.value = found.rival_score = -math.inf
    while True:
        table = _afterstate(found)
        score = line.value = model.log_odds(network, table, branch.passed_over, features)
        top_value = max(score, top_value)
        if found.purpose != TO_CHOOSE:
            first = line.answers[0]
            earlier = found.log_odds[first] if is_in(first, found.rated) else score
            found.log_odds[first], found.rated = max(score, earlier), found.rated | bit(first)
        if found.noise:
            score += found.noise * found.rng.random()
        if found.favoured and is_in(line.answers[0], found.favoured):
            score += 3 * model.CERTAIN
        if found.rival_noise and line.value != found.plan.value:
            _try_as_rival(found, found.plan if score > top_score else line)
        # With no branch on the score, the CPU starts on the next line before this one is rated.
        _copy_line(found.lines[1 * (score > top_score)], line)
        top_score = max(score, top_score)
        if not _turn_to_next(branch):
            break
    found.has_rated, found.best, found.top_value = True, found.plan.answers[0], top_value
    found.planned_by, found.planned_in = network, found.game.starts_recorded
    found.answers_before = len(found.position.answers)
    if found.purpose != TO_CHOOSE:
        found.planned_by = NULL


@inlined
def _try_as_rival(found: Afterstates, beaten: Line) -> None:
    """Keep a line that is not the best, if with some noise it leads all such lines so far."""
    score = beaten.value + found.rival_noise * found.rng.random()
    if score > found.rival_score:
        found.rival_score = score
        _copy_line(found.rival, beaten)


@cold
def _describe_line(found: Afterstates, line: Line, features: Features) -> None:
    _copy_line(found.branch.line, line)
    table = _afterstate(found)
    describe(table, found.branch.passed_over, features)


@inlined
def _afterstate(found: Afterstates) -> Table:
    """Follow the branch's line as far as it goes, and return the table there."""
    view, table = found.view, found.driver.game.table
    found.branch.depth = found.branch.passed_over = 0
    if is_expanded(view):
        if not (is_in(view.decision, ORDERING) and len(view.seen) > 2) or view._rest_go_under:
            return found.driver.look_ahead(found.position)
        copy_table(table, view)
    else:
        # Copies this short need no call. The network reads nothing from the Labyrinth's cards on.
        copy_bytes(table, view, BYTES_BEFORE_LIMBO)
        copy_bytes(table.limbo, view.limbo, BYTES_BEFORE_LABYRINTH - BYTES_BEFORE_LIMBO)
    # No expansion can act before this line ends, so a bare table will do, which is much faster.
    while table.decision != NO_DECISION:
        is_forced = table._options & (table._options - 1) == 0
        option = lowest_bit(table._options) if is_forced else _follow(table, found.branch)
        if option == NO_ANSWER:
            break
        lookahead.apply(table, choice_at(table, option))
    return table


@inlined
def _copy_line(target: Line, source: Line) -> None:
    target.size, target.deferred, target.value = source.size, source.deferred, source.value
    depth = 0
    while depth < source.size:
        target.answers[depth], target.legal[depth] = source.answers[depth], source.legal[depth]
        depth += 1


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


@inlined
def _follow_in_slot(table: Table, slot: BranchSlot) -> int:
    return _follow(table, slot.params)


@inlined
def _follow(table: Table, branch: Branch) -> int:
    """Answer in the look-ahead: follow the line, and lengthen it by the first option."""
    line, depth = branch.line, branch.depth
    branch.depth += 1
    if depth == line.size:
        if depth == MAX_DEPTH or ends_a_line(table, depth):
            return NO_ANSWER
        options = worth_trying(table) if depth else branch.first_options
        if depth and options != bit(PASS) and is_deferred(table):
            options, line.deferred = bit(PASS), line.deferred | bit(depth)
        line.size, line.legal[depth] = depth + 1, table._options
        _take_first(branch, depth, options)
    branch.passed_over |= (line.deferred >> depth & 1) << table.decision
    return line.answers[depth]
