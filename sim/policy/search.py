"""What a policy that searches is given: deals that fit its view, to step through and roll out.

`Search` and `Deal` declare no field but the view. The records behind them hold the true state, and
are reached only by address.
"""

import math
from typing import Annotated

from sim.compiler import Record, Rows, address_of, caster, compiled, each, inlined
from sim.game.batch import NO_LIMIT, Batch, advance, roll_out
from sim.game.cards import KINDS, NO_CARD, PASS, bit, is_in
from sim.game.outcome import PAUSED, POLICY_FAILED, WON
from sim.game.position import Position, as_position, copy_position
from sim.game.rng import Rng, branch
from sim.game.state import LiveGame, PolicySlot, choice_at, option_for
from sim.game.table import copy_table
from sim.network.handle import Network, chance
from sim.network.paths import TO_CHOOSE, TO_RATE, Walk
from sim.policy.view import View, as_table

MAX_DEALS = 4096
TURN_BITS = 16


class RollOutFailed(Exception):
    """A policy failed in a roll-out. That failure is the one to report."""


class Sample(Record):
    """What lies behind a `Deal`."""

    position: Position  # first, since its view is the Deal's
    search: int  # an address
    seed: Rng


class Samples(Record):
    """Room for the deals that one call of a policy may make."""

    items: Annotated[Rows[Sample], MAX_DEALS]


class Ratings(Record):
    """What a network makes of the open decision."""

    best: int
    choices: int  # the set of those that it rated; the rest are hardly ever best
    log_odds: Annotated[Rows[float], KINDS]  # of winning after each of those

    @inlined
    def win_chance(self, choice: int) -> float:
        """From 0 to 1, after a choice; 0 for one that was not rated."""
        is_rated = 0 <= choice < KINDS and is_in(choice, self.choices)
        return chance(self.log_odds[choice]) if is_rated else 0.0


class SearchState(Record):
    """What lies behind a `Search`. The first five fields are addresses."""

    game: int  # the one that is asking
    view: int
    batch: int  # with the policies that roll out, if any
    samples: int
    walk: int
    can_roll_out: bool
    used: int
    rng: Rng
    ratings: Ratings


class Deal(Record):
    """A game that fits all that the player has seen, with the rest dealt at random."""

    read_only = True

    view: View

    @property
    @inlined
    def over(self) -> bool:
        """Whether the game has ended."""
        return _sample(self).position.ending != PAUSED

    @property
    @inlined
    def won(self) -> bool:
        """Whether it has ended in a win."""
        return _sample(self).position.ending == WON

    @compiled
    def step(self, choice: int) -> None:
        """Make one of `view.choices`, and run on to the next decision or to the end."""
        if not (0 <= choice <= PASS and is_in(choice, self.view.choices)):
            raise ValueError("deal.step() needs one of deal.view.choices")
        position, scratch = _sample(self).position, self.view._scratch
        position.add_answer(option_for(position.view, choice))
        advance(_batch(self), position, 0)
        position.view._scratch = scratch

    @compiled
    def roll_out(self) -> bool:
        """Whether the ROLL_OUT strategy wins from here. The deal stays as it is."""
        _check_roll_out(self)
        if self.over:
            return self.won
        ending = roll_out(_batch(self), _sample(self).position)
        if ending == POLICY_FAILED:
            raise RollOutFailed
        return ending == WON

    @compiled
    def play_until(self, turn: int) -> None:
        """Have the ROLL_OUT strategy play on, to the first decision from a turn on, or the end."""
        _check_roll_out(self)
        if self.over or self.view.turn >= turn:
            return
        position, scratch, batch = _sample(self).position, self.view._scratch, _batch(self)
        batch.game.pause_turn = turn
        advance(batch, position, NO_LIMIT)
        batch.game.pause_turn, position.view._scratch = 0, scratch
        if position.ending == POLICY_FAILED:
            raise RollOutFailed

    @compiled
    def win_chance(self, network: Network) -> float:
        """The network's estimate for the deal's best choice, from its view alone; or 1 or 0."""
        if self.over:
            return 1.0 * self.won
        walk, position = as_walk(_search(self).walk), _sample(self).position
        walk.run(network, position, position.view, TO_RATE)
        return chance(walk.log_odds[walk.best])

    @compiled
    def resample(self) -> None:
        """Deal afresh all that the player has not seen by now."""
        _redeal(self, NO_CARD)

    @compiled
    def copy(self) -> "Deal":
        """An independent twin, with the same hidden cards."""
        twin = _new_deal(_search(self))
        twin.copy_from(self)
        return twin

    @compiled
    def copy_from(self, other: "Deal") -> None:
        """Become a twin of another deal. Unlike `copy`, this uses up no room."""
        if address_of(self) != address_of(other):
            copy_position(_sample(self).position, _sample(other).position)
            _sample(self).seed._state = _sample(other).seed._state


class Search(Record):
    """Gives a policy games to try its choices in."""

    read_only = True

    @compiled
    def sample(self) -> Deal:
        """A new deal, at the open decision. Each call of a policy gets the same series of them."""
        return self.sample_with(NO_CARD)

    @compiled
    def sample_with(self, card: int) -> Deal:
        """Like `sample`, but the first unseen card of the deck is this one, if it can be."""
        search = _state(self)
        deal = _new_deal(search)
        position = _sample(deal).position
        copy_position(position, _true_position(search))
        copy_table(position.view, as_table(search.view, self))
        position.ending = PAUSED
        _redeal(deal, card if 0 <= card < KINDS else NO_CARD)
        return deal

    @inlined
    def best_choice(self, network: Network) -> int:
        """The first choice of the path that the network rates highest, up to an unseen card."""
        search = _state(self)
        walk, view = as_walk(search.walk), as_table(search.view)
        walk.run(network, _true_position(search), view, TO_CHOOSE)
        return choice_at(view, walk.best)

    @compiled
    def rate(self, network: Network) -> Ratings:
        """What the network makes of each choice that `best_choice` would weigh."""
        search = _state(self)
        walk, view, ratings = as_walk(search.walk), as_table(search.view), search.ratings
        walk.run(network, _true_position(search), view, TO_RATE)
        ratings.best, ratings.choices = choice_at(view, walk.best), 0
        for choice in range(KINDS):
            ratings.log_odds[choice] = -math.inf
        for option in each(walk.rated):
            ratings.choices |= bit(choice_at(view, option))
            ratings.log_odds[choice_at(view, option)] = walk.log_odds[option]
        return ratings


as_batch, as_deal, as_game, as_sample = (
    caster(Batch),
    caster(Deal),
    caster(LiveGame),
    caster(Sample),
)
as_samples, as_search_state, as_walk = caster(Samples), caster(SearchState), caster(Walk)


@inlined
def restart(slot: PolicySlot, view: View) -> None:
    """Before each call of a policy: free its deals, and seed them from what the player knows."""
    search = as_search_state(slot.search)
    decisions = _true_position(search).decisions
    search.view, search.used = address_of(view), 0
    search.rng._state = branch(slot.first_rng, decisions << TURN_BITS | view.turn)


@inlined
def _state(search: Search) -> SearchState:
    return as_search_state(address_of(search), search)


@inlined
def _true_position(search: SearchState) -> Position:
    """That of the game that is asking. A walk sees only its view, and a sample redeals it."""
    return as_position(as_game(search.game).position, search)


@inlined
def _redeal(deal: Deal, top: int) -> None:
    sample = _sample(deal)
    sample.seed._state = _search(deal).rng._word()
    if not deal.over:
        sample.position.add_redeal(sample.seed, top)


@inlined
def _check_roll_out(deal: Deal) -> None:
    if not _search(deal).can_roll_out:
        raise ValueError('name the strategy that rolls out, as in ROLL_OUT = "basic"')


@inlined
def _new_deal(search: SearchState) -> Deal:
    """The next free deal, not yet filled in."""
    if search.used == MAX_DEALS:
        raise MemoryError("too many deals in one call; reuse one, with copy_from() and resample()")
    sample = as_samples(search.samples).items[search.used]
    sample.search = address_of(search)
    search.used += 1
    return as_deal(address_of(sample), search)


@inlined
def _sample(deal: Deal) -> Sample:
    """The true state behind a deal."""
    return as_sample(address_of(deal), deal)


@inlined
def _search(deal: Deal) -> SearchState:
    """The search that a deal belongs to."""
    return as_search_state(_sample(deal).search, deal)


@inlined
def _batch(deal: Deal) -> Batch:
    """The batch that plays a deal on, seeded for it."""
    batch = as_batch(_search(deal).batch)
    batch.seed = _sample(deal).seed._state  # for the random streams of the policies that roll out
    return batch
