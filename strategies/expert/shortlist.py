"""Pruning of the choices that are not worth scoring, which costs no measurable wins."""

from sim.policy import (
    DISCARD_CARD,
    KEY,
    KEYS,
    MOON,
    MOONS,
    NO_SYMBOL,
    PASS,
    PLAY_CARD,
    SUNS,
    View,
    bit,
    colour,
    count,
    each,
    first,
    symbol,
)
from strategies.expert.module_terms import has_expansions
from strategies.expert.position import one_colour
from strategies.expert.weights import TermWeights

CHECK_BOUNDS = False
SHORT_DECK = 20  # cards; from here on, a Prophecy may be worth the only Key


def shortlist(view: View, w: TermWeights) -> int:
    """Return the choices to score. Only the base game's plays and discards are pruned."""
    if has_expansions(view) or view.rules.series_length == 1:  # cards have other uses then
        return view.choices
    if view.decision == PLAY_CARD:
        return plays(view)
    return discards(view, w) if view.decision == DISCARD_CARD else view.choices


def plays(view: View) -> int:
    """Return the plays to score: no Key without its colour, and of finished colours only Moons."""
    run = view.continuing & view.needed
    matched_keys = (view.held & SUNS) << KEY | (view.held & MOONS) << (KEY - MOON)
    cards = view.choices & (view.needed | MOONS) & (~KEYS | run | matched_keys)
    if not cards & run & ~KEYS:
        return cards | bit(PASS)
    return cards & run if view.run > 1 else cards


def discards(view: View, w: TermWeights) -> int:
    """Return the discards to score: at most one Key and one other card."""
    keys, others = view.choices & KEYS, view.choices & ~KEYS
    if others & SUNS & ~view.needed:
        others = bit(first(others & SUNS & ~view.needed))
    elif count(others & SUNS) > 1:
        others &= ~(MOONS & view.needed)
    if others and view.keys_in_hand == 1 and view.deck_size > SHORT_DECK:
        keys = 0
    return least_missed(view, keys, w) | least_missed(view, others, w)


def least_missed(view: View, cards: int, w: TermWeights) -> int:
    """Narrow a set to the card whose own colour loses least by it. This needs no look-ahead."""
    if count(cards) <= 1:
        return cards
    per_card = 1 / max(view.deck_size, 1)
    best, least = first(cards), 1e9
    for card in each(cards):
        loss = one_colour(view, colour(card), NO_SYMBOL, per_card, 1.0, w)
        loss -= one_colour(view, colour(card), symbol(card), per_card, 1.0, w)
        best, least = card if loss < least else best, min(loss, least)
    return bit(best)
