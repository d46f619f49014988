"""The commands that show a game again."""

from sim import parsing
from sim.game.new_cards.card import card_options
from sim.game.rules import Rules, setting_text
from sim.plugins.strategy import Strategy


def rule_options(rules: Rules) -> list[str]:
    """Return the `--cards` and `--set` words that turn the base game into these rules."""
    settings = (f"{name}={setting_text(value)}" for name, value in rules.changes().items())
    return card_options(rules.card_files) + [word for one in settings for word in ("--set", one)]


def typed(strategy: Strategy) -> str:
    """Return the word that names a strategy on the command line."""
    return parsing.argument(strategy.spec or strategy.name)


def replay_command(
    strategy: Strategy,
    rules: Rules,
    seed: int,
    game: int,
    interpret: bool = False,
    against: Strategy | None = None,
) -> str:
    """Return what to type to see a game again. A strategy in no file needs a Python call."""
    is_in_files = all(card.file or card.is_shipped for card in rules.cards)
    if strategy.spec is None or (against and against.spec is None) or not is_in_files:
        call = "sim.diverge(winner, loser" if against else "sim.replay(strategy"
        ruled = f", rules=sim.{rules!r}" if rules.changes() else ""
        return f"{call}, seed={seed}, game={game}{ruled}{', interpret=True' * interpret})"
    words = ["replay", typed(strategy), "--seed", str(seed), "--game", str(game)]
    rival = ["--against", typed(against)] if against else []
    flags = ["--interpret"] if interpret else []
    return parsing.command(*words, *rival, *rule_options(rules), *flags)
