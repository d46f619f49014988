"""A policy that searches is given deals that fit its view, to step through and roll out.

A deal is a determinization of the player's information set. `Search` and `Deal` declare no field
but the view. They are the public faces of records that hold the true state.
"""

import math
from typing import Annotated

from sim.compiler import (
    NULL,
    BackPointer,
    Code,
    Pointer,
    Record,
    Rows,
    call,
    compiled,
    each,
    facade,
    inlined,
    is_same,
)
from sim.game.box import Table, copy_table
from sim.game.cards import KINDS, NO_CARD, PASS, bit, is_in
from sim.game.driver import Driver
from sim.game.outcome import PAUSED, POLICY_FAILED, WON
from sim.game.rng import Rng, branch
from sim.game.state import LiveGame, Position, choice_at, copy_position, option_for
from sim.network import trials
from sim.network.foresight import is_among_seen_cards
from sim.network.handle import TO_CHOOSE, TO_RATE, Afterstates, Network, chance
from sim.network.playout import Playout
from sim.network.trials import RollOutFailed, Trials
from sim.policy.view import View

MAX_DEALS = 4096
TURN_BITS = 16


class Ratings(Record):
    """What a network makes of the open decision."""

    best: int
    choices: int  # the set of those that it rated; the rest are hardly ever best
    log_odds: Annotated[Rows[float], KINDS]  # of winning after each of those

    @inlined
    def win_chance(self, choice: int) -> float:
        """Return the chance of winning after a choice, or 0 for one that was not rated."""
        is_rated = 0 <= choice < KINDS and is_in(choice, self.choices)
        return chance(self.log_odds[choice]) if is_rated else 0.0


class DealState(Record):
    """What lies behind a `Deal`."""

    position: Position  # first, since its view is the Deal's
    search: BackPointer["SearchState"]
    seed: int


class SearchState(Record):
    """What lies behind a `Search`."""

    game: BackPointer[LiveGame]  # the one that is asking
    view: BackPointer[Table]
    driver: Pointer[Driver]  # with the policies that roll out, if any
    deals: Pointer[Rows[DealState]]
    afterstates: Pointer[Afterstates]
    playout: Pointer[Playout]
    foresight: Pointer[Code]
    trials: Pointer[Trials]
    can_roll_out: bool
    used: int
    first_rng: int  # the generator's state as the policy was called
    rng: Rng
    ratings: Ratings


class Deal(Record):
    """A game that fits all that the player has seen, with the rest dealt at random."""

    read_only = True

    view: View

    @property
    @inlined
    def over(self) -> bool:
        """Return whether the game has ended."""
        return _behind(self).position.ending != PAUSED

    @property
    @inlined
    def won(self) -> bool:
        """Return whether it has ended in a win."""
        return _behind(self).position.ending == WON

    @compiled
    def step(self, choice: int) -> None:
        """Make one of `view.choices`, and run on to the next decision or to the end."""
        if not (0 <= choice <= PASS and is_in(choice, self.view.choices)):
            raise ValueError("deal.step() needs one of deal.view.choices")
        position = _behind(self).position
        position.add_answer(option_for(position.view, choice))
        _driver(_behind(self)).advance(position, 0)
        _lend_scratch(_behind(self))

    @compiled
    def roll_out(self) -> bool:
        """Return whether the ROLL_OUT strategy wins from here. The deal stays as it is."""
        deal = _behind(self)
        _check_roll_out(deal.search)
        if self.over:
            return self.won
        ending = _driver(deal).roll_out(deal.position)
        if ending == POLICY_FAILED:
            raise RollOutFailed
        return ending == WON

    @compiled
    def play_until(self, turn: int) -> None:
        """Have the ROLL_OUT strategy play on, to the first decision from a turn on, or the end."""
        deal = _behind(self)
        _check_roll_out(deal.search)
        if self.over or self.view.turn >= turn:
            return
        trials.play_until(_driver(deal), deal.position, turn)
        _lend_scratch(deal)

    @compiled
    def win_chance(self, network: Network) -> float:
        """Return the network's estimate for the best choice, from the view alone; or 1 or 0."""
        deal = _behind(self)
        return trials.chance_at(deal.position, network, deal.search.afterstates)

    @compiled
    def resample(self) -> None:
        """Deal afresh all that the player has not seen by now."""
        deal = _behind(self)
        _redeal(deal, deal.search.rng._word(), NO_CARD)

    @compiled
    def resample_with(self, card: int, number: int) -> None:
        """Deal afresh with this card first, if it can be. Equal numbers give the same order."""
        deal = _behind(self)
        _redeal(deal, branch(deal.search.first_rng, number), card)

    @compiled
    def copy(self) -> "Deal":
        """Return an independent twin, with the same hidden cards."""
        twin = _as_deal(_new_deal(_behind(self).search))
        twin.copy_from(self)
        return twin

    @compiled
    def copy_from(self, other: "Deal") -> None:
        """Become a twin of another deal. Unlike `copy`, this uses up no room."""
        if not is_same(self, other):
            copy_position(_behind(self).position, _behind(other).position)
            _behind(self).seed = _behind(other).seed


class Search(Record):
    """Gives a policy games to try its choices in."""

    read_only = True

    @compiled
    def sample(self) -> Deal:
        """Return a new deal, at the open decision. Each call of a policy gets the same series."""
        return self.sample_with(NO_CARD)

    @compiled
    def sample_with(self, card: int) -> Deal:
        """Return a new deal in which this card is the deck's first unseen one, if it can be."""
        search = _state_of(self)
        deal = _new_deal(search)
        _copy_open_position(deal.position, search)
        _redeal(deal, search.rng._word(), card)
        return _as_deal(deal)

    @inlined
    def best_choice(self, network: Network, noise: float = 0.0) -> int:
        """Return the choice that leads to the afterstate which the network rates highest.

        With `noise`, each move's log-odds are first misjudged by Gumbel noise of that scale.
        """
        search = _state_of(self)
        found = search.afterstates
        found.blur, found.blur_seed = noise, search.first_rng
        found.rate(network, search.game.position, search.view, TO_CHOOSE)
        found.blur = 0.0
        return choice_at(search.view, found.best)

    @inlined
    def foreseen_choice(self, network: Network) -> int:
        """Return `best_choice`; but among seen cards, play the close choices through them first."""
        search = _state_of(self)
        found, view = search.afterstates, search.view
        if not is_among_seen_cards(view):
            return self.best_choice(network)
        found.rate(network, search.game.position, view, TO_RATE)
        search.playout.network = network
        call(search.foresight, found, search.playout)
        return choice_at(search.view, found.best)

    @compiled
    def tried_choice(self, network: Network, effort: float) -> int:
        """Return the choice that does best when the close ones are tried on the next cards."""
        search = _state_of(self)
        _check_roll_out(search)
        found, view, room = search.afterstates, search.view, search.trials
        found.rate(network, search.game.position, view, TO_RATE)
        rivals = trials.rivals_worth_trying(found, effort)
        if not rivals:
            return self.foreseen_choice(network) if len(view.seen) else choice_at(view, found.best)
        room.network, room.driver, room.afterstates = network, search.driver, found
        room.seed = search.first_rng
        _copy_open_position(room.position, search)
        return choice_at(view, trials.best_in_trials(room, rivals, effort))

    @compiled
    def rate(self, network: Network) -> Ratings:
        """Return what the network makes of each choice that `best_choice` would weigh."""
        search = _state_of(self)
        found, view, ratings = search.afterstates, search.view, search.ratings
        found.rate(network, search.game.position, view, TO_RATE)
        ratings.best, ratings.choices = choice_at(view, found.best), 0
        for choice in range(KINDS):
            ratings.log_odds[choice] = -math.inf
        for option in each(found.rated):
            ratings.choices |= bit(choice_at(view, option))
            ratings.log_odds[choice_at(view, option)] = found.log_odds[option]
        return ratings


for _method in (Search.best_choice, Search.tried_choice):
    vars(_method)["stands_for"] = "engine with a fraction"  # to the plug-ins' compiler
_behind, _as_deal = facade(Deal, DealState)
_state_of, _ = facade(Search, SearchState)


@inlined
def restart(its_search: Search, first_rng: int, view: View) -> None:
    """Free a policy's deals before it is called, and seed the next from what the player knows."""
    search = _state_of(its_search)
    search.view, search.used = view, 0
    found = search.afterstates  # which a thread's drivers share
    if found and not (found.game and is_same(found.game, search.game)):
        found.game, found.planned_by, found.foreseen_in = search.game, NULL, 0
    moment = search.game.position.decisions << TURN_BITS | view.turn
    search.rng._state = search.first_rng = branch(first_rng, moment)


@inlined
def _copy_open_position(target: Position, search: SearchState) -> None:
    copy_position(target, search.game.position)
    copy_table(target.view, search.view)
    target.ending = PAUSED


@inlined
def _redeal(deal: DealState, seed: int, top: int) -> None:
    deal.seed = seed
    if deal.position.ending == PAUSED:
        deal.position.add_redeal(seed, top if 0 <= top < KINDS else NO_CARD)


@inlined
def _check_roll_out(search: SearchState) -> None:
    if not search.can_roll_out:
        raise ValueError('name the strategy that rolls out, as in ROLL_OUT = "basic"')


@inlined
def _new_deal(search: SearchState) -> DealState:
    """Return the next free deal, which is not yet filled in."""
    if search.used == MAX_DEALS:
        raise MemoryError("too many deals in one call; reuse one, with copy_from() and resample()")
    deal = search.deals[search.used]
    deal.search = search
    search.used += 1
    return deal


@inlined
def _driver(deal: DealState) -> Driver:
    """Return the driver that plays a deal on, with its policies' random streams seeded for it."""
    deal.search.driver.seed = deal.seed
    return deal.search.driver


@inlined
def _lend_scratch(deal: DealState) -> None:
    """Give a deal's view, which has moved on, the searching policy's room for look-aheads."""
    deal.position.view._scratch = deal.search.view._scratch
