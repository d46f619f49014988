"""The promo Dreams, written as any designer would write them."""

from sim.cards import BOTTOM, HAND, SEEN, TOP, Effect, dream
from sim.policy import COLOURS, GLYPH, KEYS, MOONS, NIGHTMARE, SUNS, WILD, bit, of_colour

SYMBOLS = (MOONS, KEYS, SUNS << GLYPH)


@dream(copies=4)
def sphinx(effect: Effect) -> None:
    """Name a colour or a symbol, but not the Sun, and reveal the bottom five cards.

    If one matches, put any one of the five on top. If none does, lose your hand. The rest go back
    under the deck, in any order.
    """
    if effect.view.rules.glyphs:
        named = effect.choose("red", "blue", "green", "brown", "moon", "key", "glyph")
    else:
        named = effect.choose("red", "blue", "green", "brown", "moon", "key")
    is_colour = named < len(COLOURS)
    matching = of_colour(named) | of_colour(WILD) if is_colour else SYMBOLS[named - len(COLOURS)]
    is_solved = effect.look_at_bottom(5) & matching != 0
    if is_solved:
        effect.move(SEEN, TOP)
    effect.move_all(SEEN, BOTTOM)
    if not is_solved:
        effect.replace_hand()


@dream(copies=4)
def diver(effect: Effect) -> None:
    """Reveal cards from the bottom, until you put the latest on top or meet a Nightmare.

    The others go back under the deck, in any order. After a Nightmare, resolve this as one.
    """
    latest, depth = effect.look_at_bottom(1), 1
    while latest and latest != bit(NIGHTMARE):
        if depth == effect.view.deck_size or effect.choose("put it on top", "dive on") == 0:
            effect.move(SEEN, TOP, latest)
            break
        latest, depth = effect.look_at_bottom(1), depth + 1
    effect.move_all(SEEN, BOTTOM)
    if latest == bit(NIGHTMARE):
        effect.resolve_as_nightmare()


@dream(copies=4)
def confusion(effect: Effect) -> None:
    """Put your hand under the deck, in any order, and take a fresh one."""
    effect.move_all(HAND, BOTTOM)
    effect.replace_hand()
