"""The Tide: Waves gather on the table until they break, unless you bail them out."""

from sim.cards import ACTION, DISCARDS, DOOR_GAINED, HAND, Effect, dream, when
from sim.policy import MOONS


@dream(copies=6)
def wave(effect: Effect, flood: int = 3) -> None:
    """It stays on the table. Once enough Waves lie there, the game is lost."""
    effect.stay()
    if effect.in_play >= flood:
        effect.lose()


@when(ACTION, of=wave)
def bail(effect: Effect) -> None:
    """As your action, you may discard a Moon to discard a Wave."""
    if effect.count(HAND, MOONS) and effect.offer("bail out"):
        effect.move(HAND, DISCARDS, MOONS)
        effect.spend()


@when(DOOR_GAINED, of=wave)
def ebb(effect: Effect) -> None:
    """Each Door that you gain discards a Wave."""
    effect.spend()
