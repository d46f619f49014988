"""A card that stays, with a passive effect and a way to cancel a Nightmare."""

from sim.cards import NIGHTMARE_DRAWN, Effect, dream, when


@dream(copies=2, changes={"hand_size": 1})
def lantern(effect: Effect) -> None:
    """It stays on the table, and your hand holds one more card."""
    effect.stay()


@when(NIGHTMARE_DRAWN, of=lantern)
def give_up(effect: Effect) -> None:
    """You may give it up to cancel a Nightmare."""
    if effect.offer("give up a lantern"):
        effect.spend()
