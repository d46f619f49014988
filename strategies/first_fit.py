"""Plays the first card that fits, with no plan: a fixed reference for other engines.

Choices are in card order, then REVEAL, NEW_HAND and PASS. Equal scores go to the first.
"""

from sim.policy import (
    DOOR,
    EXPANSION_SLOTS,
    KEYS,
    NEW_HAND,
    NIGHTMARE,
    PASS,
    REVEAL,
    View,
    bit,
    first,
    is_in,
    picks,
    policy,
    symbol,
)
from sim.policy.expansions import (
    CAST_SPELL,
    CHARGE_INCUBUS,
    COLLAPSE,
    ESCAPE,
    FREE_CATCHER,
    PURGE,
    RALLY,
    SWAP_GIVE,
    USE_FAILSAFE,
)

KNOWS_EXPANSIONS = True
DECLINED = bit(SWAP_GIVE) | bit(ESCAPE) | bit(COLLAPSE) | bit(CAST_SPELL) | bit(PURGE)
DECLINED |= bit(RALLY) | bit(FREE_CATCHER) | bit(USE_FAILSAFE) | bit(CHARGE_INCUBUS)


@policy("play", "discard", "door")
@picks
def first_choice(view: View) -> int:
    """Takes the first card that is legal, and passes only when there is none."""
    return first(view.choices)


def prophecy(view: View, card: int) -> float:
    """Discards the topmost Nightmare, else the topmost card that is no Door; keeps the order."""
    if view.ordering or symbol(card) == DOOR:
        return 0
    return 2 if card == NIGHTMARE else 1


@picks
def nightmare(view: View) -> int:
    """Pays with the first Key, else the hand, else a reveal, else the first Door."""
    choices = view.choices
    return first(choices & KEYS or choices & bit(NEW_HAND) or choices & bit(REVEAL) or choices)


@policy(*EXPANSION_SLOTS)
@picks
def first_unless_optional(view: View) -> int:
    """Takes the first choice, but declines whatever gains no Door or Tower and spares nothing."""
    choices = view.choices
    if is_in(view.decision, DECLINED) and is_in(PASS, choices):
        return PASS
    for card in view.seen:  # these choices are in order from the top
        if is_in(card, choices):
            return card
    return first(choices)
