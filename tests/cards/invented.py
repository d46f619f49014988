"""Six cards whose choices the network has no code for."""

from sim.cards import BOTTOM, DISCARDS, HAND, SEEN, TOP, Effect, dream, held
from sim.policy import DOORS, KEYS, LOCATIONS, MOONS, NIGHTMARE, SUNS, bit, of_colour


@dream(copies=3)
def toll(effect: Effect) -> None:
    """Name a colour. Discard its Locations from the top six cards, and shuffle."""
    named = effect.choose("red", "blue", "green", "brown")
    effect.look_at_top(6)
    effect.move_all(SEEN, DISCARDS, among=LOCATIONS & of_colour(named))
    effect.shuffle()


@dream(copies=3)
def wager(effect: Effect) -> None:
    """You may bet on the top card's symbol. Right, make a Prophecy; wrong, pay a penalty."""
    bet = effect.choose("moon", "no bet", "sun")
    if bet != 1:
        if effect.look_at_top(1) & (MOONS if bet == 0 else SUNS):
            effect.prophecy()
        else:
            effect.nightmare()


@held(copies=3)
def miner(effect: Effect) -> None:
    """Reveal top cards until you stop, and take one. A Nightmare ends it, and costs a penalty."""
    for _ in range(6):
        if effect.look_at_top(1) == bit(NIGHTMARE):
            effect.nightmare()
            return
        if effect.choose("dig", "stop") == 1:
            break
    effect.move(SEEN, HAND)
    effect.shuffle()


@dream(copies=3)
def fog(effect: Effect) -> None:
    """Discard a card of your hand, or the Locations among the bottom four."""
    if effect.choose("bottom", "hand") == 0:
        effect.look_at_bottom(4)
        effect.move_all(SEEN, DISCARDS, among=LOCATIONS)
    else:
        effect.move(HAND, DISCARDS)


@held(copies=2)
def hunter(effect: Effect) -> None:
    """Name Doors, Keys or Nightmares, and see the top four. Shed the Nightmares, or lift a card."""
    named = effect.choose("door", "key", "nightmare")
    effect.look_at_top(4)
    if named == 2:
        effect.move_all(SEEN, DISCARDS, among=bit(NIGHTMARE))
    else:
        effect.move(SEEN, TOP, among=DOORS if named == 0 else KEYS)


@held(copies=2)
def ferry(effect: Effect) -> None:
    """Put a card of your hand under the deck, and take a discarded Location."""
    effect.move(HAND, BOTTOM)
    effect.move(DISCARDS, HAND, among=LOCATIONS)
