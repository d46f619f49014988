"""Proving that a game cannot be won, even with the luckiest draws and the best choices.

The answer is no only if that is proved. A count of the cards and turns serves every position. Near
the end of a solo game, a search also tries every order of playing the cards. A network does not
know when a game is lost, so its chances are corrected here.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.coach.questions import DISCARDING, Move, is_at_action
from sim.compiler import each
from sim.game import moments
from sim.game.box import HELD, VITAL
from sim.game.cards import (
    COLOUR_NAMES,
    COLOURS,
    GLYPH,
    GLYPHS,
    KEY,
    KEYS,
    KINDS,
    LOCATIONS,
    MOON,
    NIGHTMARE,
    NO_COLOUR,
    PASS,
    SUN,
    WILD,
    card_of,
    colour_of,
    is_in,
    name,
    of_colour,
    symbol_of,
)
from sim.game.zones import MAX_CARDS, PROPHECY_DUE, REVEAL_DUE
from sim.network.model import DOOMED_CHANCE
from sim.output.text import counted, listed
from sim.policy.view import View

SEARCHED_TURNS = 15  # with more turns left, the count is seldom wrong
SAFE_CHANCE = 0.9  # a review spends no time on a proof against a move that is rated higher
NOUNS = {KEY: "Key", MOON: "Moon", SUN: "Sun"}
WILD_CARDS = GLYPHS | (of_colour(WILD) & LOCATIONS)  # which may serve any colour


class Prospects(NamedTuple):
    """What a win still takes, and what the player has left to win with."""

    needed: tuple[int, ...]  # Doors, by colour
    runs: tuple[int, ...]  # cards already laid towards a series, by colour
    cards: bytes  # the copies of each card that are in hand or still to come
    actions: int
    free_doors: int  # that a module may bring about, beyond what the cards can
    series_length: int
    any_key_opens_door: bool
    has_lost_a_goal: bool


def is_lost(view: View) -> bool:
    """Return whether no play can win from a turn's action.

    In the base game, the view may also be any that `View.after` gives.
    """
    if view.won:
        return False
    if _is_vital_card_gone(view) or view.rules.new_cards:  # which may do anything else
        return _is_vital_card_gone(view)
    left = prospects(view)
    if left.has_lost_a_goal or _falls_short(left):
        return True
    has_wild_cards = _count(left.cards, WILD_CARDS) or (
        view.run and is_in(view.labyrinth[-1], WILD_CARDS)
    )
    if view.rules.coop or left.free_doors or has_wild_cards or left.actions > SEARCHED_TURNS:
        return False
    return not _can_win(left, view.last_symbol)


@lru_cache(maxsize=1 << 16)
def _can_win(left: Prospects, last_symbol: int) -> bool:
    """Return whether some order of plays leaves only Doors that the other Keys can open.

    It searches depth first, as if every card that is left could be had whenever it is wanted. That
    is kinder than any real deck, so False is a proof. `_falls_short` cuts off the hopeless
    branches.
    """
    if not _falls_short(left._replace(actions=0, runs=(0,) * len(COLOURS))):
        return True
    if left.actions <= 0 or _falls_short(left):
        return False
    playable = [c for c in _members(LOCATIONS) if left.cards[c] and symbol_of(c) != last_symbol]
    useful_first = sorted(playable, key=lambda card: -left.runs[colour_of(card)])
    return any(_can_win(_after_playing(left, card), symbol_of(card)) for card in useful_first)


def _after_playing(left: Prospects, card: int) -> Prospects:
    needed, runs, cards = list(left.needed), [0] * len(COLOURS), bytearray(left.cards)
    cards[card] -= 1
    runs[colour_of(card)] = (left.runs[colour_of(card)] + 1) % left.series_length
    needed[colour_of(card)] -= needed[colour_of(card)] > 0 and not runs[colour_of(card)]
    return Prospects(tuple(needed), tuple(runs), bytes(cards), left.actions - 1, *left[4:])


def _is_vital_card_gone(view: View) -> bool:
    return bool(_count(bytes(view.discards), VITAL) or _count(bytes(view.removed), VITAL))


def _cards_away(view: View) -> bytes:
    """Count each card's copies in the deck, in Limbo and on the modules' pieces."""
    rows = [view.deck, view.limbo]
    moments.list_cards_aside(view, rows)
    return _together(*rows)


def _needed(view: View) -> tuple[int, ...]:
    total = view.rules.doors_per_colour
    return tuple(total - view.doors[colour] - view.partner.doors[colour] for colour in COLOURS)


def prospects(view: View) -> Prospects:
    """Count what a win still takes, and what is left for it."""
    rules = view.rules
    away, stored = _cards_away(view), [*view.side.stored, *view.partner.side.stored]
    cards = bytearray(_together(view.hand, view.partner.hand, away))
    for card in stored:
        cards[card] += 1
    to_come = _count(away, HELD)
    runs = [0] * (NO_COLOUR + 1)
    for side in (view, view.partner):
        # A Crossroad that ends a run may begin one of any colour.
        runs[side.run_colour] += side.run
        runs[WILD] += side.run > 1 and colour_of(side.labyrinth[-1]) == WILD
    # Every action but the last is followed by a refill.
    actions = to_come + len(stored) + view.cards_in_hand - rules.hand_size + 1
    owed = moments.actions_owed(view, bytes(cards))
    return Prospects(
        _needed(view),
        tuple(runs[colour] + runs[WILD] for colour in COLOURS),
        bytes(cards),
        actions - _least_loss(view, to_come) - owed,
        moments.doors_by_other_means(view, away),
        rules.series_length,
        rules.any_key_opens_door,
        owed >= moments.NEVER,
    )


def _least_loss(view: View, locations: int) -> int:
    """Count the deck's Locations that a pending `reveal` or Prophecy cannot help discarding."""
    if view.pending == REVEAL_DUE:
        return max(min(view.rules.reveal_size, view.deck_size) - (view.deck_size - locations), 0)
    return int(view.pending == PROPHECY_DUE and not view.deck[NIGHTMARE] and locations > 0)


@lru_cache(maxsize=1 << 16)
def _falls_short(left: Prospects) -> bool:
    """Return whether the cards or the actions are too few for the Doors needed.

    A card that can serve any colour is generously taken to be worth a Door.
    """
    cards, length, own_keys = left.cards, left.series_length, not left.any_key_opens_door
    any_colour = WILD_CARDS | (0 if own_keys else KEYS)
    spare = left.free_doors + _count(cards, any_colour)
    openers = left.free_doors + _count(cards, any_colour & (KEYS | GLYPHS))
    series = laid = 0
    for colour, needed, run in zip(COLOURS, left.needed, left.runs, strict=True):
        if needed:
            suns, moons, keys = cards[card_of(colour, SUN) : card_of(colour, KEY) + 1]
            if not own_keys:
                keys = 0
            spare -= max(needed - _most_doors(suns, moons, keys, run, length), 0)
            if needed > keys:
                series += needed - keys
                laid += run
    return spare < 0 or (series - openers) * length - laid > max(left.actions, 0)


@lru_cache(maxsize=1 << 14)
def _most_doors(suns: int, moons: int, keys: int, run: int, length: int) -> int:
    """Count the Doors that one colour's cards can gain, by series and by Keys."""
    alike = (length + 1) // 2  # neighbours differ, so a series has at most so many of one symbol
    return max(
        opened + series
        for opened in range(keys + 1)
        for series in range((suns + moons + keys + run) // length + 1)
        if sum(min(count, series * alike) for count in (suns, moons, keys - opened)) + run
        >= series * length
    )


@cache
def _members(cards: int) -> tuple[int, ...]:
    return tuple(each(cards))


def _count(counts: bytes, cards: int) -> int:
    return sum(map(counts.__getitem__, _members(cards)))


def _together(*rows: Any) -> bytes:
    """Add up rows of counts. As big numbers they add at once, since no count outgrows its byte."""
    return sum(int.from_bytes(row) for row in rows).to_bytes(KINDS)


def lost_moves(moves: Sequence[Move]) -> frozenset[int]:
    """Return the places of the moves of one position after which the game cannot be won."""
    view = moves[0].view
    if view.rules._has_modules:  # where `View.after` cannot follow every move
        return frozenset(range(len(moves)) if is_at_action(view) and is_lost(view) else ())
    return frozenset(
        place for place, move in enumerate(moves) if is_lost(move.view.after(move.choice))
    )


def proof_text(move: Move) -> str:
    """Return a clause that says why a lost move cannot win, if a count shows it."""
    try:
        view = move.view.after(move.choice)
    except ValueError:
        view = move.view
    if _is_vital_card_gone(view):
        return ", since a card that a win needs is gone for good"
    left = prospects(view)
    for colour in COLOURS:
        alone = tuple(needed if one == colour else 0 for one, needed in enumerate(left.needed))
        if _falls_short(left._replace(needed=alone, actions=MAX_CARDS)):
            return f": {stock_text(left, colour)}"
    if left.has_lost_a_goal:
        return ", since a goal besides the Doors can no longer be met"
    if view.rules._has_modules and not is_lost(view):
        return ""
    turns, doors = counted(max(left.actions, 0), "more turn"), counted(sum(left.needed), "Door")
    return f": the deck lasts {turns} at most, and {doors} cannot be gained in that time"


def stock_text(left: Prospects, colour: int) -> str:
    """Say what a colour needs and what it has left, as in "green needs 1 Door, and has ..."."""
    copies = {noun: left.cards[card_of(colour, one)] for one, noun in NOUNS.items()}
    if fourth := left.cards[card_of(colour, GLYPH)]:
        copies[name(card_of(colour, GLYPH)).partition(" ")[2].title()] = fourth
    if wild := _count(left.cards, of_colour(WILD) & LOCATIONS):
        copies["wild card"] = wild
    stock = listed(
        counted(count, noun) if count else f"no {noun}" for noun, count in copies.items()
    )
    needs = counted(left.needed[colour], "Door")
    return f"{COLOUR_NAMES[colour]} needs {needs}, and has {stock} left"


def mark_lost_moves(rows: NDArray[Any]) -> None:
    """Give a chance of 0 to each rated move of one game after which it cannot be won."""
    chances = rows["chances"]
    chances[(chances > 0) & (chances < DOOMED_CHANCE)] = 0
    for place in reversed(range(len(rows))):
        view, legal = View.copy_of(rows["view"][place].tobytes()), chances[place] >= 0
        if not view.rules._has_modules:
            in_doubt = np.flatnonzero(legal & (chances[place] < SAFE_CHANCE)).tolist()
            lost = [move for move in in_doubt if is_lost(_after(view, move))]
        elif is_at_action(view):
            lost = np.flatnonzero(legal).tolist() if is_lost(view) else []
        else:
            continue
        chances[place, lost] = 0
        if rows["move"][place] in lost or len(lost) == legal.sum():
            np.minimum(chances[place + 1 :], 0, out=chances[place + 1 :])
        elif view.rules._has_modules or view.deck_size > SEARCHED_TURNS:
            break  # a game that is lost stays lost, so the earlier positions were not


def _after(view: View, move: int) -> View:
    """Return the view after a move, given its number."""
    before = view.after(PASS) if move >= DISCARDING else view
    return before.after(move % KINDS)
