"""A number that can be swept: `onirim sweep spyglass_depth=2..6 --cards spyglass.py`."""

from sim.cards import SEEN, TOP, Effect, dream


@dream(copies=3)
def spyglass(effect: Effect, depth: int = 3) -> None:
    """See the top cards, and put them back in any order."""
    effect.look_at_top(depth)
    effect.move_all(SEEN, TOP)
