"""Choosing with the network: it rates the afterstate of every line, and takes the best."""

import math
from functools import cache

from sim.compiler import (
    NULL,
    Code,
    cold,
    compiled,
    count_bits,
    each,
    inlined,
    is_expanded,
    is_same,
    lowest_bit,
    program,
    temporary,
)
from sim.game.box import COMPLETING, Table
from sim.game.cards import PASS, bit, is_in
from sim.game.driver import engine
from sim.game.features.base import describe
from sim.game.features.blocks import Features
from sim.game.new_cards import CHOOSE, MOVE_CARD
from sim.game.rng import Rng, branch
from sim.game.state import ANY_CHANCE, LOOKS_ONLY, NO_ANSWER, LiveGame
from sim.network import lines, model, sampling
from sim.network.handle import TO_CHOOSE, TO_RATE_ALL, Afterstates, Line, Network, Query
from sim.network.pruning import worth_trying

OF_A_CARD = bit(CHOOSE) | bit(MOVE_CARD)
WIDEST_IN_A_CARD, WIDEST_BEFORE_IT = 32, 16  # lines of one effect, by where the open decision is
ROUNDS = 3  # of sampled deals, at most

new_features, new_rng = temporary(Features), temporary(Rng)


@cache
def network_program(expanded: bool) -> Code:
    """Return the code that answers a network's queries."""
    return program("the network", _answer, expanded)


def new_afterstates(game: LiveGame, expanded: bool) -> Afterstates:
    """Return room for the afterstates of a game's decisions."""
    afterstates = Afterstates.new()
    afterstates.game, afterstates.driver.engine = game, engine(expanded)
    afterstates.branch.game, afterstates.rounds = afterstates.driver.game, ROUNDS
    for slot in afterstates.driver.game.slots if expanded else ():
        slot.chooser, slot.params = lines.follower(), afterstates.branch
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
    is_of_a_card = is_expanded(found) and is_in(found.view.decision, OF_A_CARD)
    if found.purpose == TO_CHOOSE:
        found.best = NO_ANSWER if is_of_a_card else _planned(network, found)
        if options & (options - 1) == 0:
            found.best = lowest_bit(options)
        if found.best != NO_ANSWER:
            return
    if is_of_a_card:
        _choose_for_card(network, found, options)
    else:
        lines.begin(found.branch, options, 1, WIDEST_BEFORE_IT)
        _enumerate(network, found, found.purpose != TO_CHOOSE)


@inlined
def _planned(network: Network, found: Afterstates) -> int:
    """Return the plan's next answer, if the game has kept to it and shown nothing new.

    The best line holds several answers, and rating it again at each would find the same ones. The
    plan holds within one turn, for one network, while every answer so far was the planned one and
    the options are those that it met. A choice that the line put off is never taken from it.
    """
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
def _enumerate(network: Network, found: Afterstates, rates_each: bool) -> None:
    """Rate the afterstate of every line, depth first, and keep the best as the plan.

    A line's value is the network's log-odds; its score adds any noise for training or for
    `fallible`. `found.lines` has two places: the first is a dump, and the second is the plan. With
    `rates_each`, each first option also gets the value of its best line, for those who compare
    options.
    """
    branch, line, features = found.branch, found.branch.line, new_features()
    found.rated = found.cut_short = found.rival.size = 0
    top_score = top_value = found.plan.value = found.rival_score = -math.inf
    while True:
        table = lines.afterstate(found)
        score = line.value = model.log_odds(network, table, branch.passed_over, features)
        top_value = max(score, top_value)
        if rates_each:
            _note_rating(found, table)
        if found.is_perturbed:
            score += _perturbation(found)
            if found.rival_noise and line.value != found.plan.value:
                _try_as_rival(found, found.plan if score > top_score else line)
        # With no branch on the score, the CPU starts on the next line before this one is rated.
        lines.copy_line(found.lines[1 * (score > top_score)], line)
        top_score = max(score, top_score)
        if not lines.turn_to_next(branch):
            break
    found.has_rated, found.best, found.top_value = True, found.plan.answers[0], top_value
    found.planned_by, found.planned_in = network, found.game.starts_recorded
    found.answers_before = len(found.position.answers)
    if found.purpose != TO_CHOOSE:
        found.planned_by = NULL


@inlined
def _note_rating(found: Afterstates, table: Table) -> None:
    """Give a line's value to its first option, unless that has a better line."""
    first, value = found.branch.line.answers[0], found.branch.line.value
    if is_in(first, found.rated):
        value = max(value, found.log_odds[first])
    found.log_odds[first], found.rated = value, found.rated | bit(first)
    # After a move, the network knows what the game's own draws are worth, but not a card's look.
    if is_expanded(found) and table.acting and not found.branch.has_chosen_again:
        met = found.driver.game.chance_met
        if met == LOOKS_ONLY or (met == ANY_CHANCE and found.view.decision == CHOOSE):
            found.cut_short |= bit(first)


@compiled
def _perturbation(found: Afterstates) -> float:
    """Return what is added to a line's log-odds: to explore, to follow a player, or to err."""
    line, extra = found.branch.line, 0.0
    if found.noise:
        extra += found.noise * found.rng.random()
    if is_in(line.answers[0], found.favoured):
        extra += 3 * model.CERTAIN
    if found.blur:
        depth = 0
        while depth + 1 < line.size and line.answers[depth] == PASS:
            depth += 1
        extra += _misjudgement(found, depth << 8 | line.answers[depth])
    return extra


@inlined
def _misjudgement(found: Afterstates, move: int) -> float:
    """Return Gumbel noise for a move, which is the first answer of a line that is no pass.

    So a turn's plays, discards and other actions are one choice, as they are to a person, and each
    has one error however many questions lead to it. What only completes a choice has none.
    """
    view, rng = found.view, new_rng()
    if is_in(view.decision, COMPLETING) or (is_expanded(found) and view._moves_all):
        return 0.0
    rng._state = branch(found.blur_seed, move)
    return -found.blur * math.log(-math.log(rng.random() + 2.0**-54))


@inlined
def _try_as_rival(found: Afterstates, beaten: Line) -> None:
    """Track the runner-up line, perturbed by noise, which self-play sets against the chosen."""
    score = beaten.value + found.rival_noise * found.rng.random()
    if score > found.rival_score:
        found.rival_score = score
        lines.copy_line(found.rival, beaten)


@cold
def _enumerate_in_card(network: Network, found: Afterstates, options: int, each_too: bool) -> None:
    lines.begin(found.branch, options, count_bits(found.view._options), WIDEST_IN_A_CARD)
    _enumerate(network, found, each_too)


@cold
def _choose_for_card(network: Network, found: Afterstates, options: int) -> None:
    """Choose within a new card's effect, by sampled deals if unseen cards decide what follows.

    The lines are rated first. An option whose line was `cut_short` by an unseen card is then rated
    again in sampled deals. If that changes the choice, the chosen option's lines are walked once
    more, so that the plan follows it. Ties go by a label's text, so that a card plays alike however
    its labels are listed.
    """
    _enumerate_in_card(network, found, options, True)
    if found.noise or found.favoured:  # training has taken the choice out of its hands
        return
    view, planned = found.view, found.best
    for option in each(found.rated):
        found.tie_breaks[option] = (_identity(view, option) & 0xFFFF) * 1e-12
    if found.cut_short:
        sampling.rate_in_deals(network, found, new_features())
    best, top_score = planned, -math.inf
    for option in each(found.rated):
        score = found.log_odds[option] + found.tie_breaks[option]
        if found.blur:
            score += _misjudgement(found, _identity(view, option))
        if score > top_score:
            best, top_score = option, score
    if found.purpose == TO_CHOOSE and (best != planned or found.cut_short):
        _enumerate_in_card(network, found, bit(best), False)  # for the plan
        found.rival.size = 0
    found.best = best


@inlined
def _identity(view: Table, option: int) -> int:
    """Return a number for a card's option. A label's comes from its text, not its place."""
    return view._code.label_hashes[view._labels[option]] if view.decision == CHOOSE else option


@cold
def _describe_line(found: Afterstates, line: Line, features: Features) -> None:
    lines.copy_line(found.branch.line, line)
    table = lines.afterstate(found)
    describe(table, found.branch.passed_over, features)
