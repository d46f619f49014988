"""A way to lose."""

from sim.cards import Effect, dream


@dream(copies=3)
def hourglass(effect: Effect, limit: int = 3) -> None:
    """It stays on the table. Once enough of them lie there, the game is lost."""
    effect.stay()
    if effect.in_play >= limit:
        effect.lose()
