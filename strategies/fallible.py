"""Plays as `learned` does but misjudges its choices, so as to win a given share of base games.

It is a model of a weaker player, who can play any rules and cards. No person was measured.
"""

import numpy as np

from sim.policy import (
    BASE_SLOTS,
    EXPANSION_SLOTS,
    Network,
    Parameters,
    Search,
    View,
    numbers,
    parameter,
    picks,
    policy,
)

WEIGHTS = "learned"
KNOWS_EXPANSIONS = True

# The noise, in log-odds, that wins each share of base games: `benchmarks/strength.py noise`.
NOISE = {0.061: 0.46, 0.115: 0.39, 0.194: 0.33, 0.3: 0.28, 0.42: 0.24, 0.562: 0.2}
NOISE |= {0.699: 0.16, 0.814: 0.12, 0.877: 0.09, 0.918: 0.06}


class Skill(Parameters):
    """How well it plays."""

    skill: float = parameter(0.7, 0.1, 0.9, "The share of base games that it wins", tunable=False)
    noise: numbers(1, float)  # type: ignore[valid-type]

    def tabulate(self, rules: object) -> dict[str, list[float]]:
        """Look up the noise for the skill."""
        return {"noise": [float(np.interp(self.skill, list(NOISE), list(NOISE.values())))]}


@picks
@policy(*BASE_SLOTS, *EXPANSION_SLOTS)
def misjudged(view: View, params: Skill, network: Network, search: Search) -> int:
    """Takes the choice that seems best, with Gumbel noise on the log-odds of each."""
    return search.best_choice(network, params.noise[0])
