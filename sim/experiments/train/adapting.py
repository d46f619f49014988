"""This module adapts a network to new cards or a missing spell, and keeps it for the next run.

A verdict from a player who has never met a card would be about the player. The training has a fixed
seed, so a job's results are the same whether or not the cache has its network.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field

from sim import parsing
from sim.compiler import store
from sim.compiler.digests import digest
from sim.errors import InputError, notices
from sim.experiments.train.checkpointed import train_to_end
from sim.game.rng import private_seed
from sim.game.rules import Rules
from sim.network import mixtures, weights
from sim.network.training.trainer import Trainer
from sim.network.weights import Weights, best_for
from sim.output import text
from sim.plugins.strategy import Strategy
from sim.runner.commands import rule_options, typed
from sim.runner.identity import ENGINE_HASH
from sim.runner.progress import Progress
from sim.runner.session import Session

GAMES = (384_000, 192_000, 32_000)  # with no other module, with one, and with several
SEED = 0


@dataclass
class Adapter:
    """This adapts a job's strategies, and collects the files of the networks that it adds."""

    session: Session
    rules: Rules  # the job's own
    variants: Sequence[Rules]  # all that it plays
    files: dict[str, bytes] = field(default_factory=dict)
    _networks: dict[str, Weights] = field(default_factory=dict)

    def adapt(self, strategy: Strategy) -> Strategy:
        """Return a strategy with a further network for each kind of game that it has not met."""
        for rules in filter(mixtures.is_novel, self.variants if strategy.networks else ()):
            if not (start := best_for(strategy.networks, rules)).knows(rules):
                trained = self._network(strategy, start, self._centre(rules))
                strategy = strategy.with_weights(*strategy.networks, trained)
        return strategy

    def _centre(self, rules: Rules) -> Rules:
        """Return the rules to train around: the job's own if they fit, with each card in play."""
        fits = rules.without_cards().modules == self.rules.without_cards().modules
        has_spells = mixtures.lacks_a_spell(rules) and not rules.cards_in_play
        own = self.rules if fits and self.rules.cards == rules.cards and not has_spells else rules
        unused = (card for card in own.cards if rules.cards_in_play and not own[card.name])
        return own.replace(**{card.name: card.copies or 1 for card in unused})

    def _network(self, strategy: Strategy, start: Weights, rules: Rules) -> Weights:
        games = GAMES[min(len(rules.without_cards().modules), len(GAMES) - 1)]
        cards = [(card.name, card.kind.name, card.digest) for card in rules.cards]
        key = digest(str(rules), cards, start.digest, games, ENGINE_HASH)
        if key not in self._networks:
            path = store.use(f"adapted-{key}.npz")
            try:
                trained = weights.load(path)
            except InputError:  # it is missing or damaged
                trained = self._train(strategy, start, rules, games, key)
                store.keep(path.name, trained.to_bytes())
            self._networks[key] = trained
            self.files[f"adapted-{len(self._networks)}.npz"] = trained.to_bytes()
        return self._networks[key]

    def _train(
        self, strategy: Strategy, start: Weights, rules: Rules, games: int, key: str
    ) -> Weights:
        """Train on, as `train --start` would with `--mix house`, under a bar of its own."""
        novelty = text.listed(
            [card.word for card in rules.cards_in_play.values()] or ["a missing spell"]
        )
        notices.warning(f"Adapting {strategy.name} to {novelty} (later runs start at once)...")
        words = ["train", "-n", str(games), "--start", typed(strategy), "--mix", mixtures.HOUSE]
        command = parsing.command(*words, "--seed", str(SEED), *rule_options(rules))
        history = {"command": command, "seed": SEED, "games": games, "started_from": start.history}
        onward = start.copy(rules=rules, mixture=mixtures.HOUSE)
        trainer, job = Trainer(onward, private_seed(SEED, 0), games), self.session
        with closing(Progress(job.progress.is_shown)) as progress:
            session = Session(job.executor, progress, job.checkpoints)
            return train_to_end(session, trainer, history, f"adapting-{key}")[0]
