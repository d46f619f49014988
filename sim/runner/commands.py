"""The commands that show a game again."""

from sim import spelling
from sim.game.rules import Rules, spell
from sim.policy.strategy import Strategy


def rule_options(rules: Rules) -> list[str]:
    settings = (f"{name}={spell(value)}" for name, value in rules.changes().items())
    return [word for setting in settings for word in ("--set", setting)]


def typed(strategy: Strategy) -> str:
    return spelling.argument(strategy.spec or strategy.name)


def replay_command(
    strategy: Strategy,
    rules: Rules,
    seed: int,
    game: int,
    interpret: bool = False,
    against: Strategy | None = None,
) -> str:
    if strategy.spec is None or (against and against.spec is None):
        call = "sim.diverge(winner, loser" if against else "sim.replay(strategy"
        ruled = f", rules=sim.{rules!r}" if rules.changes() else ""
        return f"{call}, seed={seed}, game={game}{ruled}{', interpret=True' * interpret})"
    words = ["replay", typed(strategy), "--seed", str(seed), "--game", str(game)]
    rival = ["--against", typed(against)] if against else []
    return spelling.command(*words, *rival, *rule_options(rules), *["--interpret"] * interpret)
