"""How good a position is. Each term's sentence stands beside its weight in `weights.py`."""

from sim.policy import (
    COLOURS,
    DOOR,
    KEY,
    MOON,
    NEW_HAND_DUE,
    NIGHTMARE,
    PROPHECY_DUE,
    REVEAL_DUE,
    SUN,
    View,
    card_of,
    colour,
    symbol,
)
from strategies.expert.weights import Weights

DOOR_WORTH = 100  # the unit of every weight
WIN, LOSS = 1e6, -1e5


def value(view: View, w: Weights) -> float:
    if view.won:
        return WIN
    per_card = 1 / max(view.deck_size, 1)
    lost = view.rules.reveal_size if view.pending == REVEAL_DUE else 0
    kept = max(1 - lost * per_card, 0.0)  # the share of the deck that survives a reveal
    score = float(DOOR_WORTH * view.door_count)
    for shade in range(len(COLOURS)):
        needed = view.doors_needed(shade)
        if needed:
            score += hand_in_colour(view, shade, needed, per_card, w)
            score += supply_of_colour(view, shade, needed, kept, w)
        else:
            score += w.colour_done + w.spacer * (view.hand[card_of(shade, MOON)] > 0)
    score += run(view, per_card, w) + keys(view, per_card, w) + time_left(view, kept, w)
    if view.pending:
        score += about_to_happen(view, per_card, w)
    if len(view.top):
        score += known_cards(view, w)
    return score


def chain(first: int, second: int) -> int:
    """How many cards of two symbols can be played in turn, starting with the first."""
    return min(2 * first, 2 * second + 1)


def hand_in_colour(view: View, shade: int, needed: int, per_card: float, w: Weights) -> float:
    suns, moons = view.hand[card_of(shade, SUN)], view.hand[card_of(shade, MOON)]
    has_key = view.hand[card_of(shade, KEY)] > 0
    score = w.sun_held * (suns > 0) + w.second_sun * (suns > 1)
    score += w.moon_held * (moons > 0) + w.second_moon * (moons > 1)
    score += w.urgent_card * ((needed > 1) * (suns + moons)) - w.lopsided * (needed - 1)
    score += w.key_for_door * per_card * (has_key * view.deck[card_of(shade, DOOR)])
    if view.run > 0 and view.run_colour == shade:
        return score
    from_sun, from_moon = chain(suns, moons), chain(moons, suns)
    longest, length = max(from_sun, from_moon), view.rules.series_length
    playable = (
        from_moon if view.last_symbol == SUN else from_sun if view.last_symbol == MOON else longest
    )
    score += w.pair_held * (longest > 1) + w.series_held * (longest >= length)
    score += w.series_by_key * (has_key & (longest < length) & (suns + moons + 1 >= length))
    return score - w.series_blocked * ((longest > 1) & (playable < longest))


def supply_of_colour(view: View, shade: int, needed: int, kept: float, w: Weights) -> float:
    if view.discards[card_of(shade, DOOR)]:
        return LOSS
    sun, moon, key = card_of(shade, SUN), card_of(shade, MOON), card_of(shade, KEY)
    laid = view.run * (view.run_colour == shade)
    moon_laid = (laid > 1) | ((laid > 0) & (view.last_symbol != SUN))
    suns = kept * view.deck[sun] + w.held_as_card * (view.hand[sun] + laid - moon_laid)
    moons = kept * view.deck[moon] + w.held_as_card * (view.hand[moon] + moon_laid)
    its_keys = kept * view.deck[key] + w.held_as_card * view.hand[key]
    cards = suns + moons + w.key_as_card * its_keys + w.cards_floor
    spacers = moons + w.key_as_moon * its_keys + w.moons_floor
    return -needed * (w.few_cards * spacers + w.few_moons * cards) / (cards * spacers)


def run(view: View, per_card: float, w: Weights) -> float:
    shade, last = view.run_colour, view.last_symbol
    if view.run == 0 or not view.doors_needed(shade):
        return w.sun_last * (last == SUN) + w.moon_last * (last == MOON)
    sun, moon = card_of(shade, SUN), card_of(shade, MOON)
    suns, moons = view.hand[sun], view.hand[moon]
    follows = max(chain(suns, moons) * (last != SUN), chain(moons, suns) * (last != MOON))
    missing = view.rules.series_length - view.run
    has_key = view.hand[card_of(shade, KEY)] > 0
    by_key = has_key & ((last != KEY) | (follows > 0)) & (suns + moons + 1 >= missing)
    outs = view.deck[sun] * (last != SUN) + view.deck[moon] * (last != MOON)
    score = w.run_begun * view.run + w.run_nearly * (missing == 1)
    score += w.run_urgent * (view.doors_needed(shade) > 1) + w.run_next * (follows > 0)
    score += w.run_ready * (follows >= missing) + w.run_ready_by_key * (
        by_key & (follows < missing)
    )
    return score + w.run_outs * per_card * (outs * view.run * (follows == 0))


def keys(view: View, per_card: float, w: Weights) -> float:
    held, nightmares = view.keys_in_hand, view.nightmares_left
    score = w.key_held * held - w.key_crowd * (held * held)
    score += w.key_guard * per_card * ((held > 0) * nightmares)
    return score - w.key_spare * max(held - nightmares, 0) - w.nightmare_left * nightmares


def time_left(view: View, kept: float, w: Weights) -> float:
    in_deck, keys_left = view.deck_size - view.deck[NIGHTMARE], 0
    for shade in range(len(COLOURS)):
        in_deck -= view.deck[card_of(shade, DOOR)]
        keys_left += view.deck[card_of(shade, KEY)]
    empty = view.rules.hand_size - view.cards_in_hand
    turns = kept * in_deck - empty + 1  # that can still be taken, if no Nightmare interferes
    if turns <= 0:
        return LOSS
    needed = view.rules.doors_to_win - view.door_count
    score = w.card_left * turns + w.key_left * kept * keys_left + w.empty_place * empty
    return score - w.short_of_time * needed / (turns + view.rules.series_length)


def about_to_happen(view: View, per_card: float, w: Weights) -> float:
    if view.pending == PROPHECY_DUE:
        return w.prophecy_due + w.prophecy_hit * per_card * view.deck[NIGHTMARE]
    if view.pending != NEW_HAND_DUE:
        return w.reveal_due
    useful = 0
    for shade in range(len(COLOURS)):
        useful += view.in_deck(shade) * (view.doors_needed(shade) > 0)
    return w.new_hand_due + w.new_hand_useful * per_card * useful


def known_cards(view: View, w: Weights) -> float:
    """The cards known to be on top. A reveal throws them away, good or bad."""
    score, weight = 0.0, 1.0
    for card in view.top:
        score += weight * known_card(view, card, w)
        weight *= w.top_fade
    return -score if view.pending == REVEAL_DUE else score


def known_card(view: View, card: int, w: Weights) -> float:
    shade, mark = colour(card), symbol(card)
    if card == NIGHTMARE:
        return 0.0 if view.pending == NEW_HAND_DUE else -w.top_nightmare
    if mark == DOOR:
        return w.top_door if view.hand[card_of(shade, KEY)] else w.top_locked_door
    if mark == KEY:
        return w.top_key
    if not view.doors_needed(shade):
        return 0.0
    if view.continues_run(card) and mark != view.last_symbol:
        return w.top_needed + w.top_run
    return w.top_needed + w.top_match * (view.in_hand(shade) > view.hand[card])
