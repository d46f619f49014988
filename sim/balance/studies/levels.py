"""The levels of skill at which a report measures its claims about the game."""

from sim.game.rules import Rules
from sim.plugins.strategy import Strategy

BEGINNER, PRACTISED, NEAR_BEST = "basic", "tabletop", "learned"
LEVELS = {BEGINNER: "beginner", PRACTISED: "practised", NEAR_BEST: "near-best"}
BY_SKILL = "_by_skill"  # ends the name of a table that holds every level

# How many times fewer games a player gets, with no module, with one and with several.
BY_RULES_OF_THUMB, BY_NETWORK = (1, 6, 15), (8, 20, 150)
BY_ROLL_OUTS = 50


def levels_under(rules: Rules) -> list[str]:
    """The strategies' names, weakest first. The practised player's card is for the base game."""
    return [name for name in LEVELS if name != PRACTISED or not rules.is_expanded]


def slowness(player: Strategy, rules: Rules) -> int:
    """How many times fewer games than the default a cell can afford."""
    factors = BY_NETWORK if player.networks else BY_RULES_OF_THUMB
    return factors[min(len(rules.modules), 2)] * (BY_ROLL_OUTS if player.roll_outs() else 1)
