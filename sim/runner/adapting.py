"""Which network plays a rule set: a shipped one, or one that is adapted to it and then kept.

A verdict from a player who has never met a card would be about the player. The network depends on
the rules alone and is trained from a fixed seed. So every verb gets the same one, and results are
the same whether or not the cache has it.
"""

import threading
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache

from sim.compiler import store
from sim.compiler.digests import digest
from sim.errors import InputError, notices
from sim.game.new_cards.card_set import card_set
from sim.game.rng import private_seed
from sim.game.rules import Rules
from sim.network import mixtures, weights
from sim.network.shelf import Networks, only
from sim.network.training.trainer import Trainer
from sim.network.weights import Weights
from sim.output import text
from sim.plugins.strategy import BoundPolicy, Strategy
from sim.runner.checkpoints import Checkpoints
from sim.runner.identity import ENGINE_HASH
from sim.runner.progress import Progress
from sim.runner.threads import Threads, worker_count
from sim.runner.training import train_to_end

GAMES = (128_000, 32_000, 6_400)  # with no module of the box, with one, and with several
WITH_A_GOAL = 4  # times more, since a goal changes the plan for the whole game
IN_PYTHON = 50  # times fewer, for cards that do not compile
SEED = 0
# A new goal or way to lose calls for other plans, which polishing steps do not reach in so few
# games. Mild cards lose nothing by larger ones.
BOLDNESS_WITH_CARDS = 8

_lock = threading.RLock()
_adapted: dict[str, Weights] = {}


@dataclass
class Workshop:
    """How a job has networks trained, and the file of each adapted one that it has played with."""

    workers: int | None = None
    shows_progress: bool = True
    checkpoints: Checkpoints = field(default_factory=Checkpoints)
    used: dict[str, bytes] = field(default_factory=dict)

    @property
    def files(self) -> dict[str, bytes]:
        """Return the adapted networks by their names in a result folder."""
        return {f"adapted-{number}.npz": one for number, one in enumerate(self.used.values(), 1)}


def network_for(networks: Networks, rules: Rules, workshop: Workshop | None = None) -> Weights:
    """Return the network that plays some rules. This trains one, if it must."""
    if not networks.must_adapt(rules):
        return networks.nearest(rules)
    centre = mixtures.centre(rules)
    start, games = networks.nearest(centre), _games_for(centre)
    cards = [(card.name, card.kind, card.digest) for card in centre.cards]
    key = digest(str(centre), cards, start.digest, games, SEED, ENGINE_HASH)
    with _lock:
        if key not in _adapted:
            name = f"adapted-{key}.npz"
            try:
                _adapted[key] = weights.load(store.use(name))
            except InputError:  # it is missing or damaged
                _adapted[key] = _train(start, centre, games, key, workshop or Workshop())
                store.keep(name, _adapted[key].to_bytes())
    if workshop and key not in workshop.used:  # the cards' paths are this job's, not the cache's
        workshop.used[key] = replace(_adapted[key], rules=centre).to_bytes()
    return _adapted[key]


def ready(strategy: Strategy, rules: Rules, workshop: Workshop | None = None) -> Strategy:
    """Return a strategy whose policies hold just the network that they play some rules with."""
    in_play = strategy.in_play(rules)
    roll_outs = {id(one): ready(one, rules, workshop) for one in strategy.roll_outs()}

    @cache
    def playing(networks: Networks) -> Networks:
        return only(network_for(networks, rules, workshop)) if networks else networks

    def settled(slot: str, bound: BoundPolicy) -> BoundPolicy:
        if not (bound.networks or bound.roll_out):
            return bound
        networks = playing(bound.networks) if slot in in_play else Networks()
        return replace(bound, networks=networks, roll_out=roll_outs.get(id(bound.roll_out)))

    policies = {slot: settled(slot, bound) for slot, bound in strategy.policies.items()}
    return replace(strategy, policies=policies)


def _games_for(rules: Rules) -> int:
    games = GAMES[min(len(rules.without_cards().modules), len(GAMES) - 1)]
    if any(card.behaviour.is_goal for card in rules.cards_in_play.values()):
        games *= WITH_A_GOAL
    if rules.cards_in_play and not card_set(rules.cards).compiles:
        return max(games // IN_PYTHON, 1)
    return games


def _train(start: Weights, rules: Rules, games: int, key: str, workshop: Workshop) -> Weights:
    """Train on, as `train --start` does with `--mix house`, under a bar of its own."""
    novelty = text.listed(mixtures.novelties(rules))
    if rules.parameters:  # each value has a network of its own, so a job may adapt several
        novelty += f", with {', '.join(f'{name}={one}' for name, one in rules.parameters.items())}"
    notices.warning(f"Adapting the network to {novelty} (later runs start at once)...")
    history = {"command": "adapted", "seed": SEED, "games": games, "started_from": start.history}
    boldness = BOLDNESS_WITH_CARDS if rules.cards_in_play else 1
    adapted = start.copy(rules=rules, mixture=mixtures.HOUSE)
    trainer = Trainer(adapted, private_seed(SEED, 0), games, boldness=boldness)
    with (
        closing(Threads(worker_count(workshop.workers))) as threads,
        closing(Progress(workshop.shows_progress)) as progress,
    ):
        return train_to_end(trainer, history, threads, progress, workshop.checkpoints, key).weights
