"""What a policy that searches is given: deals that fit its view, to step through and roll out.

`Search` and `Deal` declare no field but the view. The records behind them hold the true state, and
are reached only by address.
"""

from typing import Annotated

from sim.game.batch import Batch, advance, roll_out
from sim.game.cards import PASS, is_in
from sim.game.outcome import PAUSED, POLICY_FAILED, WON
from sim.game.position import Position, as_position, copy_position
from sim.game.rng import Rng, branch
from sim.game.state import Game, PolicySlot, option_for
from sim.game.table import copy_table
from sim.native import Record, Rows, address_of, caster, compiled, inlined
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


class SearchState(Record):
    """What lies behind a `Search`. All but the last three are addresses."""

    game: int  # the one that is asking
    view: int
    batch: int  # with the policies that roll out, if any
    samples: int
    can_roll_out: bool
    used: int
    rng: Rng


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
        if not _search(self).can_roll_out:
            raise ValueError('name the strategy that rolls out, as in ROLL_OUT = "basic"')
        if self.over:
            return self.won
        ending = roll_out(_batch(self), _sample(self).position)
        if ending == POLICY_FAILED:
            raise RollOutFailed
        return ending == WON

    @compiled
    def resample(self) -> None:
        """Deal afresh all that the player has not seen by now."""
        sample = _sample(self)
        sample.seed._state = _search(self).rng._word()
        if not self.over:
            sample.position.add_redeal(sample.seed)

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
        search = as_search_state(address_of(self), self)
        deal = _new_deal(search)
        position = _sample(deal).position
        copy_position(position, as_position(as_game(search.game).position, self))
        copy_table(position.view, as_table(search.view, self))
        position.ending = PAUSED
        deal.resample()
        return deal


as_batch, as_deal, as_game, as_sample = caster(Batch), caster(Deal), caster(Game), caster(Sample)
as_samples, as_search_state = caster(Samples), caster(SearchState)


@inlined
def restart(slot: PolicySlot, view: View) -> None:
    """Before each call of a policy: free its deals, and seed them from what the player knows."""
    search = as_search_state(slot.search)
    decisions = as_position(as_game(search.game).position).decisions
    search.view, search.used = address_of(view), 0
    search.rng._state = branch(slot.first_rng, decisions << TURN_BITS | view.turn)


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
