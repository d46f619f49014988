"""The Mirrors, written as any designer would write them."""

from sim.cards import ACTION, DECK, DISCARDS, GAINED, HAND, PILE, TOP, Effect, when
from sim.policy import (
    BLUE,
    BROWN,
    GLYPH,
    GREEN,
    KEYS,
    LOCATIONS,
    MOONS,
    NIGHTMARE,
    NO_CARD,
    RED,
    SUNS,
    WILD,
    bit,
    of_colour,
)

ANY_COLOUR = of_colour(WILD) & LOCATIONS
REDS, BLUES, GREENS, BROWNS = (of_colour(one) & LOCATIONS for one in (RED, BLUE, GREEN, BROWN))
GLYPHS = SUNS << GLYPH
AT_A_TIME, TO_EXPLORE = 2, 4


def holds_two(effect: Effect, cards: int) -> bool:
    """Return whether the hand could put two of some cards under a Mirror."""
    return effect.count(HAND, cards) >= AT_A_TIME


def explores(effect: Effect, cards: int) -> bool:
    """Put two of some cards under the Mirror, and return whether that explores it."""
    for _ in range(AT_A_TIME):
        effect.move(HAND, PILE, cards)
    return effect.count(PILE) == TO_EXPLORE


def put_away(effect: Effect) -> None:
    """Discard the cards of an explored Mirror, which takes no more."""
    effect.move_all(PILE, DISCARDS)
    effect.complete()


@when(ACTION)
def red_mirror(effect: Effect) -> None:
    """It takes red Locations. At four, pick two cards of the deck to go on top, the first first."""
    takes = REDS | ANY_COLOUR
    if holds_two(effect, takes) and effect.offer("fill the red mirror") and explores(effect, takes):
        first = effect.move(DECK, PILE)
        second = effect.move(DECK, PILE)
        effect.move(PILE, TOP, bit(second))
        effect.move(PILE, TOP, bit(first))
        put_away(effect)


@when(ACTION)
def blue_mirror(effect: Effect) -> None:
    """It takes blue Locations. At four, put two discards on top of the deck, the second first."""
    takes = BLUES | ANY_COLOUR
    if (
        holds_two(effect, takes)
        and effect.offer("fill the blue mirror")
        and explores(effect, takes)
    ):
        effect.move(DISCARDS, TOP)
        effect.move(DISCARDS, TOP)
        put_away(effect)


@when(ACTION)
def green_mirror(effect: Effect) -> None:
    """It takes green Locations. At four, discard a Nightmare from the deck."""
    takes = GREENS | ANY_COLOUR
    if (
        holds_two(effect, takes)
        and effect.offer("fill the green mirror")
        and explores(effect, takes)
    ):
        effect.move(DECK, DISCARDS, bit(NIGHTMARE))
        put_away(effect)


@when(ACTION)
def brown_mirror(effect: Effect) -> None:
    """It takes brown Locations. At four, gain any Door from the deck."""
    takes = BROWNS | ANY_COLOUR
    if (
        holds_two(effect, takes)
        and effect.offer("fill the brown mirror")
        and explores(effect, takes)
    ):
        effect.move(DECK, GAINED)
        put_away(effect)


@when(ACTION)
def key_mirror(effect: Effect) -> None:
    """It takes Keys. At four, discard two Nightmares of the deck, and gain two like Doors."""
    if holds_two(effect, KEYS) and effect.offer("fill the key mirror") and explores(effect, KEYS):
        effect.move(DECK, DISCARDS, bit(NIGHTMARE))
        effect.move(DECK, DISCARDS, bit(NIGHTMARE))
        door = effect.move(DECK, GAINED)
        if door != NO_CARD:
            effect.move(DECK, GAINED, bit(door))
        put_away(effect)


@when(ACTION)
def glyph_mirror(effect: Effect) -> None:
    """It takes Glyphs. At four, gain any three Doors from the deck."""
    takes = GLYPHS if effect.view.rules.glyphs else 0
    if (
        holds_two(effect, takes)
        and effect.offer("fill the glyph mirror")
        and explores(effect, takes)
    ):
        for _ in range(3):
            effect.move(DECK, GAINED)
        put_away(effect)


@when(ACTION, goal=True)
def sun_mirror(effect: Effect) -> None:
    """It takes Suns, and needs four."""
    if holds_two(effect, SUNS) and effect.offer("fill the sun mirror") and explores(effect, SUNS):
        put_away(effect)


@when(ACTION, goal=True)
def moon_mirror(effect: Effect) -> None:
    """It takes Moons, and needs four."""
    if (
        holds_two(effect, MOONS)
        and effect.offer("fill the moon mirror")
        and explores(effect, MOONS)
    ):
        put_away(effect)


def colours_lacking(effect: Effect) -> int:
    """Return the Locations of the colours that are not under the Mirror, and any wild ones."""
    cards = ANY_COLOUR
    for colour in (REDS, BLUES, GREENS, BROWNS):
        if not effect.count(PILE, colour):
            cards |= colour
    return cards


@when(ACTION, goal=True, on=False)
def rainbow_mirror(effect: Effect) -> None:
    """It takes one Location of each colour, and needs all four."""
    lacking, fitting = colours_lacking(effect), effect.count(HAND, ANY_COLOUR)
    for colour in (REDS, BLUES, GREENS, BROWNS):
        fitting += min(effect.count(HAND, colour & lacking), 1)
    if fitting >= AT_A_TIME and effect.offer("fill the rainbow mirror"):
        for _ in range(AT_A_TIME):
            effect.move(HAND, PILE, colours_lacking(effect))
        if effect.count(PILE) == TO_EXPLORE:
            put_away(effect)
