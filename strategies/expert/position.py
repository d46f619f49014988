"""The score of a position. `weights.py` explains each term beside its weight."""

from sim.policy import (
    COLOURS,
    DOOR,
    KEY,
    MOON,
    NEW_HAND_DUE,
    NIGHTMARE,
    NO_SYMBOL,
    PROPHECY_DUE,
    REVEAL_DUE,
    SUN,
    View,
    card_of,
    colour,
    symbol,
)
from strategies.expert import module_terms as modules
from strategies.expert.holdings import AS_CARDS, AS_MOONS, WORTH, case
from strategies.expert.module_terms import LOSS
from strategies.expert.weights import TermWeights

CHECK_BOUNDS = False  # nearly all of a game's time is spent here
DOOR_WORTH = 100  # the unit of every weight
WIN = 1e6


def value(view: View, w: TermWeights) -> float:
    """Return the whole score of a position, in hundredths of a Door."""
    if view.won:
        return WIN
    per_card = 1 / max(view.deck_size, 1)
    kept = 1.0  # the share of the deck that survives a reveal
    if view.pending == REVEAL_DUE:
        kept = max(1 - view.rules.reveal_size * per_card, 0.0)
    score = the_rest(view, per_card, kept, w)
    for each_colour in range(len(COLOURS)):
        score += one_colour(view, each_colour, NO_SYMBOL, per_card, kept, w)
    return score


def the_rest(view: View, per_card: float, kept: float, w: TermWeights) -> float:
    """Return the terms that belong to no one colour."""
    score = DOOR_WORTH * view.door_count + modules.terms(view, per_card, w)
    score += run(view, per_card, w) + keys(view, per_card, w) + time_left(view, kept, w)
    if view.pending:
        score += about_to_happen(view, per_card, w)
    if len(view.top):
        score += known_cards(view, w)
    return score


def one_colour(
    view: View, colour: int, thrown: int, per_card: float, kept: float, w: TermWeights
) -> float:
    """Score what is held of a colour, and whether enough is left for the Doors that it needs.

    The hand is taken to lack one card of the symbol `thrown`, which may be NO_SYMBOL.
    """
    needed = view.doors_needed(colour)
    held = holding(view, colour, thrown, needed)
    has_key = view.hand[card_of(colour, KEY)] > (thrown == KEY)
    doors_to_open = has_key * view.deck[card_of(colour, DOOR)]
    score = w.holdings[held + WORTH] + w.key_for_door * per_card * doors_to_open
    score -= modules.out_of_turn(view, colour, score, w) + w.lopsided * max(needed - 1, 0)
    needed += modules.partners_need(view, colour)
    return score - needed * scarcity(view, colour, held, kept, w)


def holding(view: View, colour: int, thrown: int, needed: int) -> int:
    """Return where the figures for a colour's cards and run begin in `w.holdings`."""
    suns = view.hand[card_of(colour, SUN)] - (thrown == SUN)
    moons = view.hand[card_of(colour, MOON)] - (thrown == MOON)
    return case(
        needed + modules.spare_door(view, needed),
        view.run * (view.run_colour == colour),
        view.last_symbol,
        suns + modules.like_suns(view, colour),
        moons + modules.like_moons(view, colour),
        view.hand[card_of(colour, KEY)] - (thrown == KEY),
    )


def scarcity(view: View, colour: int, held: int, kept: float, w: TermWeights) -> float:
    """Return the cost of each Door needed, which grows as the colour's cards and Moons run out."""
    keys_left = view.deck[card_of(colour, KEY)]
    moons_left = view.deck[card_of(colour, MOON)] + modules.moons_to_come(view, colour)
    cards_left = view.deck[card_of(colour, SUN)] + moons_left
    cards = kept * (cards_left + w.key_as_card * keys_left) + w.holdings[held + AS_CARDS]
    moons = kept * (moons_left + w.key_as_moon * keys_left) + w.holdings[held + AS_MOONS]
    return (w.few_cards * moons + w.few_moons * cards) / (cards * moons)


def run(view: View, per_card: float, w: TermWeights) -> float:
    """Score the chance of drawing what the run needs, or with no useful run the last symbol."""
    run_colour, last = view.run_colour, view.last_symbol
    is_alive = (view.run > 0) & (view.doors_needed(run_colour) > 0)
    sun, moon = card_of(run_colour, SUN), card_of(run_colour, MOON)
    follows = view.hand[sun] * (last != SUN) + view.hand[moon] * (last != MOON)
    outs = view.deck[sun] * (last != SUN) + view.deck[moon] * (last != MOON)
    waiting = w.run_outs * per_card * (outs * view.run * (is_alive & (follows == 0)))
    is_over = not is_alive
    return (
        waiting + w.sun_last * (is_over & (last == SUN)) + w.moon_last * (is_over & (last == MOON))
    )


def keys(view: View, per_card: float, w: TermWeights) -> float:
    """Score the Keys in hand, weighed against the Nightmares still to come."""
    held, nightmares = view.keys_in_hand, view.nightmares_left
    score = w.key_held * held - w.key_crowd * (held * held)
    score += w.key_guard * per_card * ((held > 0) * nightmares)
    return score - w.key_spare * max(held - nightmares, 0) - w.nightmare_left * nightmares


def time_left(view: View, kept: float, w: TermWeights) -> float:
    """Score the turns and Keys that the deck still holds, or a loss if the game cannot be won."""
    in_deck = view.deck_size - view.deck[NIGHTMARE] - modules.idle_cards(view)
    keys_left = doors_lost = 0
    for each_colour in range(len(COLOURS)):
        in_deck -= view.deck[card_of(each_colour, DOOR)]
        keys_left += view.deck[card_of(each_colour, KEY)]
        doors_lost += view.discards[card_of(each_colour, DOOR)]
    empty = view.rules.hand_size - view.cards_in_hand
    turns = kept * in_deck - empty + 1  # that can still be taken, if no Nightmare interferes
    if turns <= 0 or doors_lost:
        return LOSS * (1 + doors_lost)
    needed = view.rules.doors_to_win - view.door_count
    score = w.card_left * turns + w.key_left * kept * keys_left + w.empty_place * empty
    return score - w.short_of_time * needed / (turns + view.rules.series_length)


def about_to_happen(view: View, per_card: float, w: TermWeights) -> float:
    """Return the worth of the Prophecy, reveal or fresh hand that is due."""
    if view.pending == PROPHECY_DUE:
        return w.prophecy_due + w.prophecy_hit * per_card * view.deck[NIGHTMARE]
    if view.pending != NEW_HAND_DUE:
        return w.reveal_due * (view.pending == REVEAL_DUE)
    useful = 0
    for each_colour in range(len(COLOURS)):
        useful += view.in_deck(each_colour) * (view.doors_needed(each_colour) > 0)
    return w.new_hand_due + w.new_hand_useful * per_card * useful


def known_cards(view: View, w: TermWeights) -> float:
    """Score the cards known to be on top. A reveal throws them away, good or bad."""
    score, weight = 0.0, 1.0
    for card in view.top:
        score += weight * next_card(view, card, w)
        weight *= w.top_fade
    return -score if view.pending == REVEAL_DUE else score


def next_card(view: View, card: int, w: TermWeights) -> float:
    """Return what it is worth to draw a card next."""
    card_colour, card_symbol = colour(card), symbol(card)
    if card == NIGHTMARE:
        return 0.0 if view.pending == NEW_HAND_DUE else -w.top_nightmare
    if card_symbol == KEY:
        return w.top_key
    if card_colour >= len(COLOURS) or card_symbol > DOOR:
        return modules.next_card(view, card, w)
    if card_symbol == DOOR:
        return w.top_door if view.hand[card_of(card_colour, KEY)] else w.top_locked_door
    if not view.doors_needed(card_colour):
        return 0.0
    if view.continues_run(card) and card_symbol != view.last_symbol:
        return w.top_needed + w.top_run
    return w.top_needed + w.top_match * (view.in_hand(card_colour) > view.hand[card])
