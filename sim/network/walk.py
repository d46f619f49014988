"""Chooses with the network: walks each path of choices up to the next unseen card, and rates it.

The walk replays the position in a game that goes blind at the open decision, so it can depend on
nothing but the player's view. No decision has code of its own, but for `pruning.py`.
"""

import math
from functools import cache

from sim.compiler import (
    address_of,
    call,
    caster,
    compiled,
    copy_bytes,
    inlined,
    lowest_bit,
    temporary,
)
from sim.compiler.cache import entry_point
from sim.game.batch import NO_LIMIT, engine
from sim.game.cards import PASS, bit, is_in
from sim.game.position import Position, as_position
from sim.game.state import NO_ANSWER, LiveGame, PolicySlot
from sim.game.table import Table
from sim.network import model
from sim.network.features.groups import Features
from sim.network.handle import Network, Query, chance
from sim.network.paths import MAX_DEPTH, TO_CHOOSE, TO_RATE_ALL, Line, Path, Walk
from sim.network.pruning import ENDS_A_PATH, is_deferred, worth_trying
from sim.network.trace import MAX_STEPS, NO_CUT, Trace

EXPERIMENT_REACH = 2.0  # in log-odds: an experiment takes any end that is about this near the best
FEATURES_BYTES = Features.size_in_bytes()

as_game, as_path, as_slot, as_table = (
    caster(LiveGame),
    caster(Path),
    caster(PolicySlot),
    caster(Table),
)
as_trace, as_walk, new_features = caster(Trace), caster(Walk), temporary(Features)


@cache
def program() -> int:
    """The address of the code that answers a network's queries."""
    names = {"answer": _answer, "as_network": caster(Network), "as_query": caster(Query)}
    return entry_point("the network", "answer(as_network(first), as_query(second))", names)


@cache
def _path_chooser() -> int:
    names = {"follow": _follow, "as_table": as_table, "as_slot": as_slot}
    return entry_point(
        "the network's walk", "return follow(as_table(first), as_slot(second))", names
    )


def new_walk(game: LiveGame, expanded: bool) -> Walk:
    """Room for the walks of a game's policies."""
    walk = Walk.new()
    walk.game, walk.batch.engine = address_of(game), engine(expanded)
    walk.batch.stop, walk.batch.decisions, walk.batch.game.goes_blind = 1, NO_LIMIT, True
    for slot in walk.batch.game.slots:
        slot.chooser, slot.params = _path_chooser(), address_of(walk.path)
    return walk


@inlined
def _answer(network: Network, query: Query) -> None:
    if not query.walk:
        query.log_odds = model.log_odds(network, as_table(query.table), new_features())
        return
    walk = as_walk(query.walk)
    view, position = as_table(walk.view), as_position(walk.position)
    options = view._options if walk.purpose == TO_RATE_ALL else worth_trying(view)
    if walk.purpose == TO_CHOOSE:
        is_forced = options & (options - 1) == 0
        walk.best = lowest_bit(options) if is_forced else _planned(network, walk, position, view)
        if walk.best != NO_ANSWER:
            return
    walk.path.first_options = options
    _walk(network, walk, position)


@inlined
def _planned(network: Network, walk: Walk, position: Position, view: Table) -> int:
    """The plan's next answer, if the game has kept to it and shown nothing new."""
    plan, line = walk.plan, walk.plan.line
    depth = len(position.answers) - plan.answers_before
    if plan.start != as_game(walk.game).starts_recorded or plan.network != address_of(network):
        return NO_ANSWER
    if not 0 < depth < line.size or line.deferred & (bit(depth + 1) - 1):
        return NO_ANSWER
    # A search of the deck tells a player whose partner's hand is closed more than the walk knew.
    if line.legal[depth] != view._options or (
        view.rules.premonitions and not view.rules.open_hands
    ):
        return NO_ANSWER
    for earlier in range(depth):
        if position.answers.items[plan.answers_before + earlier] != line.answers[earlier]:
            return NO_ANSWER
    return line.answers[depth]


@inlined
def _walk(network: Network, walk: Walk, position: Position) -> None:
    batch, path, features = walk.batch, walk.path, new_features()
    batch.start, batch.script = address_of(position.start), address_of(position.answers.items)
    batch.script_bytes = len(position.answers)
    trace, table = as_trace(walk.trace), batch.game.table
    is_experiment = walk.trace != 0 and trace.rng.random() < trace.exploration
    path.line.size = path.line.deferred = walk.rated = 0
    top_score = top_value = chosen_value = -math.inf
    while True:
        batch.index = path.depth = 0
        call(batch.engine, address_of(batch), 0)
        value, first = model.log_odds(network, table, features), path.line.answers[0]
        walk.log_odds[first] = (
            max(value, walk.log_odds[first]) if is_in(first, walk.rated) else value
        )
        walk.rated |= bit(first)
        score = value + EXPERIMENT_REACH * trace.rng.random() if is_experiment else value
        top_value = max(value, top_value)
        if score > top_score:
            top_score, chosen_value, walk.best = score, value, first
            _copy_line(walk.plan.line, path.line)
            if walk.trace:
                copy_bytes(trace.steps[trace.size].features, features, FEATURES_BYTES)
        if not _turn_to_next(path):
            break
    walk.plan.network = address_of(network) if walk.purpose == TO_CHOOSE else 0
    walk.plan.start, walk.plan.answers_before = (
        as_game(walk.game).starts_recorded,
        batch.script_bytes,
    )
    if walk.trace:
        _keep_step(trace, walk.plan.line, chosen_value, top_value)


@inlined
def _copy_line(target: Line, source: Line) -> None:
    target.size, target.deferred, depth = source.size, source.deferred, 0
    while depth < source.size:
        target.answers[depth], target.legal[depth] = source.answers[depth], source.legal[depth]
        depth += 1


@inlined
def _keep_step(trace: Trace, line: Line, value: float, top_value: float) -> None:
    """An end behind a deferred decision may never come about, so its own walk will supply one."""
    step = trace.steps[trace.size]
    if value < top_value and step.cut == NO_CUT:
        step.cut = chance(top_value)
    if abs(value) < model.CERTAIN / 2 and not line.deferred and trace.size < MAX_STEPS:
        trace.size += 1
        trace.steps[trace.size].cut = NO_CUT


@inlined
def _turn_to_next(path: Path) -> bool:
    """Change the last answer that has an untried option. False if none has."""
    line = path.line
    while line.size and not path.untried[line.size - 1]:
        line.size -= 1
    if line.size:
        line.deferred &= bit(line.size) - 1
        _take_first(path, line.size - 1, path.untried[line.size - 1])
    return line.size > 0


@inlined
def _take_first(path: Path, depth: int, options: int) -> None:
    path.line.answers[depth], path.untried[depth] = lowest_bit(options), options & (options - 1)


@compiled
def _follow(table: Table, slot: PolicySlot) -> int:
    """The blind game's policy: it follows the path, and lengthens it by the first option."""
    path = as_path(slot.params)
    line, depth = path.line, path.depth
    path.depth += 1
    if depth == line.size:
        if depth == MAX_DEPTH or (depth and is_in(table.decision, ENDS_A_PATH)):
            return NO_ANSWER
        options = worth_trying(table) if depth else path.first_options
        if depth and options != bit(PASS) and is_deferred(table):
            options, line.deferred = bit(PASS), line.deferred | bit(depth)
        line.size, line.legal[depth] = depth + 1, table._options
        _take_first(path, depth, options)
    return line.answers[depth]
