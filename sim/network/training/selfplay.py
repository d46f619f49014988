"""A training game, with what there is to learn from it.

At some decisions a rival to the chosen line is played too, up to the next turn and with the same
deck. Luck then nearly cancels between the two, so their difference shows which was better.
"""

import math
from functools import cache
from typing import Annotated

from sim.compiler import (
    BackPointer,
    Code,
    Pile,
    Pointer,
    Record,
    Row,
    Rows,
    compiled,
    copy_bytes,
    inlined,
    lowest_bit,
    program,
    write_word,
)
from sim.game import moments, zones
from sim.game.box import DEALT_CARDS, Table
from sim.game.cards import KINDS, bit, is_in
from sim.game.driver import NO_LIMIT, Driver, new_driver
from sim.game.features.blocks import Features
from sim.game.rng import Rng, branch
from sim.game.state import RING, LiveGame, PolicySlot, State, copy_position
from sim.game.zones import Counts
from sim.network.afterstates import new_afterstates
from sim.network.handle import MAX_DEPTH, TO_CHOOSE, Afterstates, Network, chance
from sim.network.playout import Playout, new_playout
from sim.network.training.weak_player import WeakPlayer

MAX_STEPS = 1024
# A house rule of a mixture may force a loop that the designer's own rules do not, as a small hand
# full of cards that must take each other back does. Such a game counts as lost.
GIVE_UP_TURN = 250
EXPLORATION_STREAM = -3
REACH = 2.0  # in log-odds: exploring takes any afterstate about this near the best
# A rival that will meet other cards than the chosen line, as a reveal does, has more luck left in.
UNLIKE_WEIGHT = 0.25


class Drawn(Pile):
    """The first few cards that chance has turned up, in order."""

    items: Annotated[Row, 14]


class Step(Record):
    """An afterstate that was chosen, with what chance then brought."""

    estimate: float  # of the chance of winning
    best: float  # the same for the best afterstate, which is higher only after exploring
    error: float  # by how much the estimate is found to be too high
    turn: int
    pending: int
    stock_high: int
    unseen: Counts  # the cards from which the next are drawn, with all Denizens as one kind
    drawn: Drawn
    features: Features


class Rival(Record):
    """An afterstate that might have been chosen in place of a step."""

    step: int
    weight: float
    estimate: float
    outcome: float  # the chance of winning, once it has been played on to the next turn
    features: Features


class Episode(Record):
    """One training game, and how it is to be played."""

    exploration: float  # the share of the choices that explore
    early_exploration: float  # that share, while the deck is larger than `early_until`
    early_until: int
    weak_player: BackPointer[WeakPlayer]  # if set, it makes every choice
    rival_share: float  # of the choices at an even chance; fewer others get a rival
    rng: Rng
    size: int
    steps: Annotated[Rows[Step], MAX_STEPS + 1]
    rival_count: int
    rivals: Annotated[Rows[Rival], MAX_STEPS]


class Actor(Record):
    """Plays training games: either base games, or those of any other rules."""

    network: Pointer[Network]
    episode: BackPointer[Episode]
    driver: Pointer[Driver]
    afterstates: Pointer[Afterstates]
    playout: Pointer[Playout]  # for the rivals


class ActorSlot(PolicySlot):
    """A slot of a training game."""

    params: Pointer[Actor]


@cache
def _chooser() -> Code:
    return program("self-play", _choose, True)


def new_actor(network: Network, episode: Episode, seed: int, expanded: bool) -> Actor:
    """Return an actor that plays the games of a seed into an episode."""
    actor, driver = Actor.new(), new_driver(expanded)
    actor.network, actor.episode, actor.driver, driver.seed = network, episode, driver, seed
    actor.afterstates = new_afterstates(driver.game, expanded)
    actor.playout = new_playout(network, expanded)
    driver.keep_position(True)
    driver.game.give_up_turn = GIVE_UP_TURN
    for slot in driver.game.slots:
        slot.chooser, slot.params = _chooser(), actor
    return actor


@inlined
def play(actor: Actor, opening: State, number: int, mistakes: float) -> LiveGame:
    """Play a game and return its end. Up to a share of its first choices are `mistakes`."""
    episode, driver = actor.episode, actor.driver
    episode.size = episode.rival_count = 0
    episode.rng._state = branch(branch(driver.seed, number), EXPLORATION_STREAM)
    episode.early_exploration = episode.exploration + mistakes * episode.rng.random()
    episode.early_until = episode.rng.below(opening.table.deck_size)
    actor.afterstates.rng._state = episode.rng._word()
    driver.start = opening
    driver.play(number, number + 1, NO_LIMIT)
    _note_draws(episode, driver.game)
    return driver.game


@inlined
def _choose(view: Table, slot: ActorSlot) -> int:
    actor = slot.params
    found, episode = actor.afterstates, actor.episode
    step = episode.steps[episode.size]
    is_early = view.deck_size > episode.early_until
    share = episode.early_exploration if is_early else episode.exploration
    found.noise = REACH if episode.rng.random() < share else 0.0
    found.favoured = episode.weak_player.choose(view) if episode.weak_player else 0
    latest = episode.steps[episode.size - 1].estimate if episode.size else 0.0
    has_rival = episode.rng.random() < episode.rival_share * 2 * math.sqrt(latest * (1 - latest))
    rival_noise = REACH * (1.001 - episode.rng.random()) ** 2
    found.rival_noise = rival_noise if has_rival else 0.0
    found.rate(actor.network, found.game.position, view, TO_CHOOSE)
    if found.has_rated and episode.size < MAX_STEPS:
        _note_draws(episode, found.game)
        table = found.describe(actor.network, found.plan, step.features)
        _fill_in(step, found, table)
        if found.rival.size:
            _play_rival(actor, _chance_ahead(table))
        episode.size += 1
    return found.best


@inlined
def _fill_in(step: Step, found: Afterstates, table: Table) -> None:
    """Complete the step for the afterstate that has just been chosen."""
    step.estimate, step.best, step.error = chance(found.plan.value), chance(found.top_value), 0.0
    step.turn, step.pending, step.stock_high = found.view.turn, table.pending, found.game.stock.high
    copy_bytes(step.unseen, table.deck, KINDS)
    _leave_out(step.unseen, table.top)
    _leave_out(step.unseen, table.seen)
    _leave_out(step.unseen, table.bottom)
    if table.rules.oniverse:
        known = zones.count_of(table.deck, DEALT_CARDS) - zones.count_of(step.unseen, DEALT_CARDS)
        write_word(
            step.unseen, lowest_bit(DEALT_CARDS), max(moments.dealt_cards_left(table) - known, 0)
        )


@inlined
def _leave_out(counts: Row, known: Pile) -> None:
    for card in known:
        counts[card] -= counts[card] > 0


@compiled
def _note_draws(episode: Episode, game: LiveGame) -> None:
    """Give the latest step the cards that have been lifted off the stock since."""
    if episode.size:
        step = episode.steps[episode.size - 1]
        step.drawn.size = min(step.stock_high - game.stock.high, len(step.drawn.items))
        for place in range(len(step.drawn)):
            card = game.stock.cards[step.stock_high - 1 - place & RING - 1]
            is_dealt = game.table.rules.oniverse and is_in(card, DEALT_CARDS)
            step.drawn.items[place] = lowest_bit(DEALT_CARDS) if is_dealt else card


@compiled
def _play_rival(actor: Actor, chosen_chance: tuple[int, int, int, int]) -> None:
    """Play on the line that might have been chosen, given the chance that the chosen one meets.

    The rival is played to the next turn on the true deck, which is fair in training, since no
    choice depends on it. If it meets other cards than the chosen line does, less luck cancels, so
    it counts for less.
    """
    found, episode, line = actor.afterstates, actor.episode, actor.afterstates.rival
    rival = episode.rivals[episode.rival_count]
    table = found.describe(actor.network, line, rival.features)
    rival.step, rival.estimate = episode.size, chance(line.value)
    rival.weight = 1.0 if _chance_ahead(table) == chosen_chance else UNLIKE_WEIGHT
    copy_position(actor.playout.fork, found.position)
    for depth in range(min(line.size, lowest_bit(line.deferred | bit(MAX_DEPTH)))):
        actor.playout.fork.add_answer(line.answers[depth])
    rival.outcome = actor.playout.win_chance()
    episode.rival_count += 1


@inlined
def _chance_ahead(table: Table) -> tuple[int, int, int, int]:
    """Return what decides which cards an afterstate will meet."""
    return table.pending, table.cards_in_hand, len(table.top) + len(table.seen), table.door_count
