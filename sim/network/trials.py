"""Trials improve on the network's ratings, by making moves on the cards that may come next.

Each move is made in the same deals as the network's favourite, at least one for every kind of next
card. A driver's policies play on until that card is in play, and the network rates what that comes
to. This corrects the error that made the favourite win, which a first rating cannot know of.

`master` chooses by trials, a review of many games rests on them, and roll-outs start from them.
"""

import math
from typing import Annotated

from sim.compiler import (
    BackPointer,
    Pointer,
    Record,
    Rows,
    compiled,
    each,
    inlined,
    is_expanded,
)
from sim.game import zones
from sim.game.base import DISCARD_CARD
from sim.game.box import Table
from sim.game.cards import KINDS, LOCATIONS, NO_CARD, PASS, bit, is_in
from sim.game.driver import NO_LIMIT, Driver
from sim.game.outcome import PAUSED, POLICY_FAILED, WON
from sim.game.rng import branch
from sim.game.state import Position, copy_position
from sim.network.handle import TO_RATE, Afterstates, Network, chance

# The network's error, in log-odds times cards left: it errs most near the end, and in a Prophecy.
ERROR, ERROR_WHILE_LOOKING, ERROR_IN_DISCARDS = 4.5, 7.0, 2.2
MOST_DEALS = 10_000
FIRST_SHARE = 0.25  # of the deals, after which a hopeless move is dropped
HOPE = 1.0  # the standard errors by which a move may then trail
BELIEF = 0.8  # the weight of trials that are free of luck, against the network's first rating
UNPLAYED = -1.0
# How a player spends its effort.
LEAST_STAKE = 0.012  # at an effort of 1; with less chance of winning at stake, it tries nothing
WIDENING = 14  # for a unit at stake, how many errors further behind the favourite a move is tried
DEALS = 800  # for a unit of effort and of stake


class RollOutFailed(Exception):
    """A policy failed in a roll-out. That failure is the one to report."""


class TriedMove(Record):
    """One move, and what it has come to in each deal."""

    passes: int  # that lead to the question at which it is made
    option: int
    rated: float  # the network's own chance for it
    share: float  # of the deals that have been played
    is_made: bool  # whether `start` is past the move already
    start: Position
    chances: Annotated[Rows[float], MOST_DEALS + KINDS]


class Trials(Record):
    """Room to set the moves of one position against the favourite, one at a time."""

    network: BackPointer[Network]
    driver: Pointer[Driver]  # with the policies that play on
    afterstates: Pointer[Afterstates]
    position: Position
    fork: Position
    seed: int
    turns: int  # of unseen cards
    last_turn: int
    # Deals are numbered in card order: those from `firsts[card]` have that card next.
    firsts: Annotated[Rows[int], KINDS + 1]
    weights: Annotated[Rows[float], KINDS]  # each card's chance of coming next
    rated: Annotated[Rows[float], KINDS]  # a player's options, since trials reuse `afterstates`
    favourite: TriedMove
    rival: TriedMove
    found: float  # the rival's mean gain over the favourite
    variance: float  # of that, from the luck of the deals
    gain: float  # the same, blended with the network's first ratings

    @compiled
    def begin(self, passes: int, option: int, rated: float, deals: float, turns: int) -> None:
        """Name the favourite of `position`, and plan about so many deals of so many turns.

        Known cards add a turn each, and then there are fewer deals.
        """
        view = self.position.view
        self.turns = turns
        self.last_turn = view.turn + turns + len(view.top) + len(view.seen)
        _share_out(self, min(deals * math.sqrt(turns / (self.last_turn - view.turn)), MOST_DEALS))
        _name(self.favourite, passes, option, rated)

    @compiled
    def try_rival(self, passes: int, option: int, rated: float, to_beat: float) -> float:
        """Return a move's gain over the favourite. One that cannot beat a gain gets few deals."""
        _name(self.rival, passes, option, rated)
        for share in (FIRST_SHARE, 1.0):
            _play_deals(self, self.favourite, share)
            _play_deals(self, self.rival, share)
            _measure_gain(self)
            if self.gain + HOPE * math.sqrt(self.variance) <= to_beat:
                break
        return self.gain

    @compiled
    def favourites_chance(self) -> float:
        """Return the favourite's chance of winning, by the deals that it has been played in."""
        favourite, mean = self.favourite, 0.0
        _play_deals(self, favourite, FIRST_SHARE)
        for card in range(KINDS):
            first, stop = self.firsts[card], _stop(self, card, favourite.share)
            for deal in range(first, stop):
                mean += self.weights[card] * favourite.chances[deal] / (stop - first)
        return mean


@inlined
def likely_error(view: Table) -> float:
    """Return by how much the network may misjudge one choice against another, in log-odds."""
    error = ERROR_IN_DISCARDS if view.decision == DISCARD_CARD else ERROR
    return (ERROR_WHILE_LOOKING if len(view.seen) else error) / (view.deck_size + 5)


@inlined
def stake(view: Table, win_chance: float) -> float:
    """Return that error as a chance of winning. With a module or a new card it is twice as much."""
    return (
        win_chance * (1 - win_chance) * likely_error(view) * (2 if view.rules._has_modules else 1)
    )


@inlined
def rivals_worth_trying(found: Afterstates, effort: float) -> int:
    """Return the set of rated options that are near the best, if enough is at stake."""
    top_value = found.log_odds[found.best]
    at_stake, rivals = stake(found.view, chance(top_value)), 0
    if at_stake * effort >= LEAST_STAKE:
        reach = likely_error(found.view) * math.sqrt(effort) * (1 + WIDENING * at_stake)
        for option in each(found.rated & ~bit(found.best)):
            if found.log_odds[option] >= top_value - reach:
                rivals |= bit(option)
    return rivals


@inlined
def best_in_trials(trials: Trials, rivals: int, effort: float) -> int:
    """Return the option that does best, of some rivals and the favourite that was rated last."""
    best, top_gain = trials.afterstates.best, 0.0
    for option in each(rivals | bit(best)):
        trials.rated[option] = chance(trials.afterstates.log_odds[option])
    deals = DEALS * effort * stake(trials.position.view, trials.rated[best])
    trials.begin(0, best, trials.rated[best], deals, 1)
    for option in each(rivals):
        gain = trials.try_rival(0, option, trials.rated[option], top_gain)
        if gain > top_gain:
            best, top_gain = option, gain
    return best


@inlined
def _name(trial: TriedMove, passes: int, option: int, rated: float) -> None:
    trial.passes, trial.option, trial.rated, trial.share = passes, option, rated, 0.0


@inlined
def _share_out(trials: Trials, deals: float) -> None:
    """Give each kind of unseen card its share of the deals, and at least one."""
    view, unseen = trials.position.view, 0
    for card in range(KINDS):
        unseen += zones.unseen_copies(view, card)
    for card in range(KINDS):
        weight, tries = 0.0, 0
        if unseen and zones.unseen_copies(view, card):
            weight = zones.unseen_copies(view, card) / unseen
            tries = max(round(deals * weight), 1)
        elif not unseen and card == NO_CARD:  # every card is known, so one deal tells all
            weight, tries = 1.0, 1
        trials.weights[card], trials.firsts[card + 1] = weight, trials.firsts[card] + tries


@inlined
def _stop(trials: Trials, card: int, share: float) -> int:
    """Return where a share of the deals with one next card ends."""
    first, stop = trials.firsts[card], trials.firsts[card + 1]
    return min(first + 1 + math.ceil(share * (stop - first)), stop)


@compiled
def _play_deals(trials: Trials, trial: TriedMove, share: float) -> None:
    """Fill in the chances after a move, up to a share of each next card's deals.

    The deals are stratified by their next card, which is most of the luck. Deal number n has the
    same seed for every move, so what is left of the luck cancels between moves. Deals that an
    earlier, smaller share has played are kept.
    """
    if trial.share >= share:
        return
    if not trial.share:
        _play_known_cards(trials, trial)
        for deal in range(trials.firsts[KINDS]):
            trial.chances[deal] = UNPLAYED
    trial.share, fork = share, trials.fork
    for card in range(KINDS):
        for deal in range(trials.firsts[card], _stop(trials, card, share)):
            if trial.chances[deal] != UNPLAYED:
                continue
            copy_position(fork, trial.start)
            fork.add_redeal(branch(trials.seed, deal), card)
            if not trial.is_made:
                _add_move(fork, trial)
            _play_until(trials, trials.last_turn)
            trial.chances[deal] = chance_at(fork, trials.network, trials.afterstates)
            if is_in(card, LOCATIONS) and _has_drawn_only(trials, 1):
                # No other luck was met, so this card's other deals would be alike.
                for later in range(deal + 1, trials.firsts[card + 1]):
                    trial.chances[later] = trial.chances[deal]


@inlined
def _play_known_cards(trials: Trials, trial: TriedMove) -> None:
    """Move a trial's start on through the turns that draw only known cards, as every deal would."""
    fork, view = trials.fork, trials.position.view
    copy_position(trial.start, trials.position)
    trial.is_made = False
    if not len(view.top) + len(view.seen):
        return
    copy_position(fork, trials.position)
    fork.add_redeal(trials.seed, NO_CARD)
    _add_move(fork, trial)
    for turn in range(view.turn + 1, trials.last_turn):
        _play_until(trials, turn)
        if fork.ending != PAUSED or not _has_drawn_only(trials, 0):
            break
        copy_position(trial.start, fork)
        trial.is_made = True


@inlined
def _add_move(position: Position, trial: TriedMove) -> None:
    for _ in range(trial.passes):
        position.add_answer(PASS)
    position.add_answer(trial.option)


@inlined
def _play_until(trials: Trials, turn: int) -> None:
    trials.driver.seed = trials.seed
    play_until(trials.driver, trials.fork, turn)


@inlined
def _has_drawn_only(trials: Trials, cards: int) -> bool:
    """Return whether so many unseen cards are all the luck that the fork has met."""
    view, stock = trials.position.view, trials.driver.game.stock
    if is_expanded(view) and not view.rules.open_hands:  # the partner's hand was dealt too
        return False
    return stock.low == 0 and stock.high == zones.unseen_count(view) - cards


@inlined
def _measure_gain(trials: Trials) -> None:
    """Set `gain` and `variance`. Luck in the deals shifts the weight to the network's ratings.

    `found` is the rival's mean gain over the strata, each weighted by its card's chance. The first
    ratings' own error has about the variance `prior`. The gain is the precision-weighted mean of
    the two, but trials never get more than BELIEF, since they end in a rating too.
    """
    rival, favourite = trials.rival, trials.favourite
    found, variance = 0.0, 0.0
    for card in range(KINDS):
        weight = trials.weights[card]
        if weight:
            mean, its_variance = _gain_with(trials, card)
            found, variance = found + weight * mean, variance + weight * weight * its_variance
    prior = (stake(trials.position.view, favourite.rated) / 2) ** 2
    belief = BELIEF * prior / (prior + variance) if variance else BELIEF
    trials.gain = belief * found + (1 - belief) * (rival.rated - favourite.rated)
    trials.variance, trials.found = variance, found


@inlined
def _gain_with(trials: Trials, card: int) -> tuple[float, float]:
    """Return the rival's mean gain in the deals with one next card, and that mean's variance."""
    first, stop = trials.firsts[card], _stop(trials, card, trials.rival.share)
    total, squares, tries = 0.0, 0.0, stop - first
    for deal in range(first, stop):
        gain = trials.rival.chances[deal] - trials.favourite.chances[deal]
        total, squares = total + gain, squares + gain * gain
    if tries == 1 and trials.turns > 1:  # one deal shows no spread, but later cards have some
        return total, (total - trials.rival.rated + trials.favourite.rated) ** 2
    return total / tries, max(squares - total * total / tries, 0.0) / max(tries - 1, 1) / tries


@inlined
def play_until(driver: Driver, position: Position, turn: int) -> None:
    """Have a driver's policies move a position on, to the first decision from a turn on."""
    driver.game.pause_turn = turn
    driver.advance(position, NO_LIMIT)
    driver.game.pause_turn = 0
    if position.ending == POLICY_FAILED:
        raise RollOutFailed


@inlined
def chance_at(position: Position, network: Network, found: Afterstates) -> float:
    """Return the network's chance for a position's best choice, or 1 or 0 if the game is over."""
    if position.ending != PAUSED:
        return 1.0 if position.ending == WON else 0.0
    found.rate(network, position, position.view, TO_RATE)
    return chance(found.log_odds[found.best])
