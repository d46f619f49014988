"""How a network's weights should move, given the games that it plays.

Each chosen afterstate moves towards the later estimates, by TD(λ). Its lead over a rival moves
towards the lead that is left a turn later.
"""

import math
from functools import cache
from typing import Annotated

from sim.compiler import NULL, Code, Pointer, Record, Row, Rows, compiled, each, inlined, program
from sim.compiler.lanes import (
    LANES,
    Lanes,
    Vectors,
    active_lanes,
    add_to,
    broadcast,
    in_memory,
    load,
    store,
    where_positive,
)
from sim.game import moments
from sim.game.box import Table
from sim.game.cards import COLOURS
from sim.game.features.blocks import WHOLE, Features
from sim.game.outcome import WON
from sim.game.state import State
from sim.network import model
from sim.network.handle import Network
from sim.network.model import OUTPUT, OUTPUT_BIAS, SECOND_BIAS, last_vectors, second_layer
from sim.network.training import selfplay
from sim.network.training.luck import LuckModel, luck_in
from sim.network.training.selfplay import Actor, Episode
from sim.network.training.weak_player import WeakPlayer

TRACE_DECAY = 0.75  # λ, for each time that cards are drawn
RIVAL_WEIGHT = 10.0
MISTAKES_EVERY = 4  # one game in so many begins with mistakes, to teach where people get to
BINS = 10
FORECAST_STEPS = 48  # each game gives one forecast, from one of its first so many decisions


class Forecasts(Record):
    """How the games turned out whose forecasts fell in one band."""

    games: int
    wins: int
    expected_wins: float


class Learner(Record):
    """Plays one shard of a batch of games, and adds up its gradient."""

    network: Pointer[Network]
    second_transposed: Pointer[Vectors]
    gradient: Pointer[Vectors]
    sums: Pointer[Vectors]  # room for each group's part of the first layer
    is_used: Pointer[Row]  # for each feature, whether it has a gradient
    # How often each unit of both layers was active, and then of how many times.
    activity: Pointer[Vectors]
    base_actor: Pointer[Actor]
    expanded_actor: Pointer[Actor]
    openings: Pointer[Rows[State]]  # which the games take in turn
    weak_players: Pointer[Rows[WeakPlayer]]  # if set, one for each opening
    weak_player_every: int  # they play one game in so many, and never one with mistakes
    opening_count: int
    first_game: int
    games: int
    mistakes: float  # the greatest share of them in a game that begins so
    least_error: float  # a smaller one is learned from only at times, but then as if this large
    progress_reward: float  # the share of the reward that is for progress, not for the win
    wins: int  # in the games that the network plays as well as it can
    calibration: Annotated[Rows[Forecasts], BINS]
    luck: LuckModel
    episode: Episode


@cache
def learner_program() -> Code:
    """Return the code that plays a learner's games and adds up their gradient."""
    return program("the learner", _play_and_learn)


@compiled
def _play_and_learn(learner: Learner) -> None:
    for number in range(learner.first_game, learner.first_game + learner.games):
        opening, episode = learner.openings[number % learner.opening_count], learner.episode
        actor = learner.expanded_actor if opening.table.rules._has_modules else learner.base_actor
        has_mistakes, episode.weak_player = (number + 1) % MISTAKES_EVERY == 0, NULL
        if learner.weak_players and number % learner.weak_player_every == 1:
            episode.weak_player = learner.weak_players[number % learner.opening_count]
        game = selfplay.play(actor, opening, number, learner.mistakes if has_mistakes else 0.0)
        won, share = game.outcome.ending == WON, learner.progress_reward
        learner.wins += won and not (has_mistakes or bool(episode.weak_player))
        end = episode.steps[episode.size]
        end.estimate = end.best = share * _progress(game.table) + (1 - share) * won
        _learn_from_rivals(learner)
        _learn_from_steps(learner)
        if number % FORECAST_STEPS < episode.size:
            estimate = episode.steps[number % FORECAST_STEPS].estimate
            forecasts = learner.calibration[min(int(estimate * BINS), BINS - 1)]
            forecasts.games += 1
            forecasts.wins += won
            forecasts.expected_wins += estimate


@inlined
def _progress(end: Table) -> float:
    """Return the share that is done of the Doors and other goals that a win takes."""
    done = end.door_count + moments.goal_steps_done(end)
    return done / (end.rules.doors_to_win + moments.goal_steps(end))


@inlined
def _learn_from_steps(learner: Learner) -> None:
    """Move each step's estimate towards its λ-return, less the luck of the cards drawn.

    The game is walked backwards, so that `shortfall` is the decayed sum of all the later changes in
    the estimate. The trace is cut where the actor explored, as in Watkins's Q(λ).
    """
    steps, shortfall = learner.episode.steps, 0.0
    for number in range(learner.episode.size - 1, -1, -1):
        step, later = steps[number], steps[number + 1]
        if later.estimate < later.best:  # what exploring led to says nothing of this step
            shortfall = 0.0
        change = later.best - step.estimate
        shortfall *= TRACE_DECAY if len(step.drawn) else 1.0
        shortfall += change - luck_in(learner.luck, step, change)
        if _is_open(step.estimate):
            _learn(learner, step.features, _sampled(learner, step.error - shortfall))


@inlined
def _learn_from_rivals(learner: Learner) -> None:
    """Move each chosen step's lead over its rival towards the lead that was left a turn later.

    Both met the same deck, so this teaches the small gaps that decide a choice, which the noise of
    a whole game would hide. A turn in which the actor explored is left out.
    """
    episode = learner.episode
    for number in range(episode.rival_count):
        rival = episode.rivals[number]
        step, later, is_sound = episode.steps[rival.step], rival.step + 1, True
        while later < episode.size and episode.steps[later].turn == step.turn:
            is_sound &= episode.steps[later].estimate == episode.steps[later].best
            later += 1
        excess = step.estimate - rival.estimate - (episode.steps[later].best - rival.outcome)
        if is_sound and _is_open(rival.estimate):
            step.error = _sampled(learner, RIVAL_WEIGHT * rival.weight * excess)
            _learn(learner, rival.features, -step.error)


@inlined
def _is_open(estimate: float) -> bool:
    """Return whether an estimate is the network's, and not that of a game that is decided."""
    return model.DOOMED_CHANCE < estimate < 1


@inlined
def _sampled(learner: Learner, error: float) -> float:
    """Return an unbiased sample of an error. A small one is usually 0, which skips its update."""
    size = max(abs(error), learner.least_error)
    is_learned = learner.episode.rng.random() * size < abs(error)
    return math.copysign(size, error) if is_learned else 0.0


@compiled
def _learn(learner: Learner, features: Features, excess: float) -> None:
    """Add the gradient of the cross-entropy for an estimate that exceeds its target by so much."""
    if not excess:
        return
    network, gradient, vectors = learner.network, learner.gradient, learner.network._vectors
    last, error = last_vectors(network), broadcast(excess)
    units = _second_units(learner, features)
    unit_errors = where_positive(units, error * load(network._weights, last + OUTPUT))
    add_to(gradient, last + OUTPUT_BIAS, error)
    add_to(gradient, last + OUTPUT, error * units)
    add_to(gradient, last + SECOND_BIAS, unit_errors)
    add_to(learner.activity, vectors, where_positive(units, broadcast(1.0)))
    add_to(learner.activity, vectors + 1, broadcast(1.0))
    for vector in range(vectors):
        _pass_back(learner, vector, unit_errors)
    for number in range(WHOLE + 1):
        group = features.groups[number]
        for index in range(group.size):
            first = model.row(network, 0, group.active[index])
            learner.is_used[group.active[index]] = 1
            for vector in range(vectors):
                add_to(gradient, first + vector, load(learner.sums, _place(vector, number)))


@inlined
def _place(vector: int, group: int) -> int:
    return vector * (WHOLE + 1) + group


@inlined
def _second_units(learner: Learner, features: Features) -> Lanes:
    """Return the second layer's output, and leave the first layer's in `sums`."""
    network = learner.network
    units = load(network._weights, last_vectors(network) + SECOND_BIAS)
    for vector in range(network._vectors):
        whole = model.add_rows(broadcast(0.0), network, vector, features.groups[WHOLE])
        pooled = broadcast(0.0)
        for colour in range(len(COLOURS)):
            sums = model.add_rows(whole, network, vector, features.groups[colour])
            store(learner.sums, _place(vector, colour), sums)
            pooled = pooled + model.relu(sums)
        store(learner.sums, _place(vector, WHOLE), pooled)
        first = second_layer(network) + vector * LANES
        units = units + model.times_matrix(pooled, network._weights, first)
    return model.relu(units)


@inlined
def _pass_back(learner: Learner, vector: int, unit_errors: Lanes) -> None:
    """Add one vector's part of the second layer's gradient, and turn its `sums` into errors."""
    pooled = load(learner.sums, _place(vector, WHOLE))
    add_to(learner.activity, vector, where_positive(pooled, broadcast(1.0)))
    first, lanes = second_layer(learner.network) + vector * LANES, in_memory(pooled)
    for lane in each(active_lanes(pooled)):
        add_to(learner.gradient, first + lane, unit_errors * broadcast(lanes[lane]))
    errors = model.times_matrix(unit_errors, learner.second_transposed, vector * LANES)
    whole_errors = broadcast(0.0)
    for colour in range(len(COLOURS)):
        its_errors = where_positive(load(learner.sums, _place(vector, colour)), errors)
        store(learner.sums, _place(vector, colour), its_errors)
        whole_errors = whole_errors + its_errors
    store(learner.sums, _place(vector, WHOLE), whole_errors)
