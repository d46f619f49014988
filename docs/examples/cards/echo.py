"""A card that stays, with a trigger."""

from sim.cards import DOOR_GAINED, SEEN, TOP, Effect, dream, when


@dream(copies=2)
def echo(effect: Effect) -> None:
    """It stays on the table."""
    effect.stay()


@when(DOOR_GAINED, of=echo)
def resound(effect: Effect) -> None:
    """After each Door, see and order two cards for each Echo."""
    effect.look_at_top(2 * effect.in_play)
    effect.move_all(SEEN, TOP)
