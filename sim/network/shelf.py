"""The networks that a policy holds, and which of them is nearest to a rule set."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import sha256
from itertools import chain
from pathlib import Path

from sim.game.rules import Rules
from sim.network import mixtures
from sim.network.weights import Weights, load


@dataclass(frozen=True)
class Networks:
    """Some networks in order of preference. An installed file is read only once it is reached.

    Those that a package ships are `adaptable`: where none was trained for the rules,
    `sim.runner.adapting` trains on from the nearest. A user's own play as they are.
    """

    sources: tuple[Weights | Path, ...] = ()
    is_adaptable: bool = False

    def __iter__(self) -> Iterator[Weights]:
        return (_load_once(one) if isinstance(one, Path) else one for one in self.sources)

    def __len__(self) -> int:
        return len(self.sources)

    @property
    def digests(self) -> list[str]:
        """Return a hash of each network."""
        return [_file_digest(one) if isinstance(one, Path) else one.digest for one in self.sources]

    def nearest(self, rules: Rules) -> Weights:
        """Return the first that was trained for some rules, or else the nearest, or the first."""
        return _nearest(self, rules)

    def must_adapt(self, rules: Rules) -> bool:
        """Return whether some rules call for a network that is trained on from one of these."""
        return self.is_adaptable and bool(self.nearest(rules).trained_elsewhere(rules))


def only(weights: Weights) -> Networks:
    """Return one network, to play under any rules."""
    return Networks((weights,))


_load_once = cache(load)


@cache
def _file_digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


@lru_cache(maxsize=64)
def _nearest(networks: Networks, rules: Rules) -> Weights:
    for weights in networks:
        if not weights.trained_elsewhere(rules):
            return weights
    cards = rules.cards_in_play.items()
    knowing = (one for one in networks if one.mixture and one.knows(rules))
    knowing_some = (
        one
        for one in networks
        if one.rules.cards_in_play
        and one.rules.cards_in_play.items() <= cards
        and one.rules.modules == rules.modules
    )
    plain = rules.without_cards().replace(without=())
    with_modules = (one for one in networks if one.mixture == mixtures.HOUSE and one.knows(plain))
    general = (one for one in networks if one.mixture == mixtures.nearest(rules))
    return next(chain(knowing, knowing_some, with_modules, general, networks))
