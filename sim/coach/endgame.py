"""This module decides whether a game can still be won, with the luckiest draws and best choices.

The answer is no only if that is proved. A count of the cards and turns serves every position. Near
the end of a solo game, a search also tries every order of playing the cards. A network does not
know when a game is lost, so its chances are corrected here.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.coach.questions import DISCARDING, is_at_action
from sim.compiler import Row, each
from sim.game.box import HELD
from sim.game.cards import (
    COLOURS,
    DOORS,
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
    bit,
    card_of,
    colour_of,
    is_in,
    symbol_of,
)
from sim.game.expansions.crossroads import CROSSROADS
from sim.game.expansions.dreamcatchers import LOST_DREAM
from sim.game.expansions.oniverse import (
    ARCHITECT,
    CHROMATIC_CHAOS,
    CYCLOBOT,
    DENIZENS,
    HAMMER_BIRD,
    TREASURE_KEEPER,
)
from sim.game.expansions.towers import TOWERS
from sim.game.zones import PROPHECY_DUE, REVEAL_DUE
from sim.network.model import DOOMED_CHANCE
from sim.policy.view import View

Cards = tuple[int, ...]  # in card order

SEARCHED_TURNS = 15  # with more turns left, the count is seldom wrong
# Each of these Denizens can bring about at most one Door that the player's cards could not.
HELPFUL_DENIZENS = (ARCHITECT, CYCLOBOT, HAMMER_BIRD, CHROMATIC_CHAOS, TREASURE_KEEPER)


class Prospects(NamedTuple):
    """This class holds what a win still takes, and what the player has left to win with."""

    needed: tuple[int, ...]  # Doors, by colour
    runs: tuple[int, ...]  # cards already laid towards a series, by colour
    cards: Cards  # in hand or still to come
    actions: int
    denizens: int  # only the helpful ones count
    series_length: int
    any_key_opens_door: bool


def is_lost(view: View) -> bool:
    """Return whether no play can win from a turn's action.

    In the base game, the view may also be any that `View.after` gives.
    """
    if view.won:
        return False
    if _is_vital_card_gone(view) or view.rules.new_cards:  # which may do anything else
        return _is_vital_card_gone(view)
    prospects = _prospects(view)
    if _lacks_a_tower(view, prospects) or _falls_short(prospects):
        return True
    in_play = prospects.cards + ((view.labyrinth[-1],) if view.run else ())
    has_wild_cards = any(is_in(card, GLYPHS | CROSSROADS) for card in in_play)
    if (
        view.rules.coop
        or prospects.denizens
        or has_wild_cards
        or prospects.actions > SEARCHED_TURNS
    ):
        return False
    return not _can_win(prospects, view.last_symbol)


@lru_cache(maxsize=1 << 16)
def _can_win(left: Prospects, last_symbol: int) -> bool:
    """Return whether some order of plays leaves only Doors that the other Keys can open."""
    if not _falls_short(left._replace(actions=0, runs=(0,) * len(COLOURS))):
        return True
    if left.actions <= 0 or _falls_short(left):
        return False
    playable = {c for c in left.cards if is_in(c, LOCATIONS) and symbol_of(c) != last_symbol}
    useful_first = sorted(playable, key=lambda card: -left.runs[colour_of(card)])
    return any(_can_win(_after_playing(left, card), symbol_of(card)) for card in useful_first)


def _after_playing(left: Prospects, card: int) -> Prospects:
    needed, runs, cards = list(left.needed), [0] * len(COLOURS), list(left.cards)
    cards.remove(card)
    runs[colour_of(card)] = (left.runs[colour_of(card)] + 1) % left.series_length
    needed[colour_of(card)] -= needed[colour_of(card)] > 0 and not runs[colour_of(card)]
    return Prospects(tuple(needed), tuple(runs), tuple(cards), left.actions - 1, *left[4:])


def _is_vital_card_gone(view: View) -> bool:
    vital = each(DOORS | bit(LOST_DREAM))
    return any(view.discards[card] or view.removed[card] for card in vital)


def _helpful_denizens(view: View) -> int:
    """Count the helpful Denizens that are rallied, or may yet be. A view counts unused ones too."""
    if not view.rules.oniverse:
        return 0
    sides = view.side, view.partner.side
    rallied = sum(side.denizens[card - ARCHITECT] for side in sides for card in HELPFUL_DENIZENS)
    unused = view._unused_denizens()
    away = _cards_away(view)
    left = sum(is_in(card, DENIZENS) for card in away) - unused
    return rallied + min(sum(card in HELPFUL_DENIZENS for card in away), left)


def _cards_away(view: View) -> list[int]:
    """List the cards in the deck, in Limbo and on the catchers."""
    caught = (view.catchers[number].cards for number in range(view.catchers_left))
    return [card for counts in (view.deck, view.limbo, *caught) for card in _listed(counts)]


def _needed(view: View) -> tuple[int, ...]:
    total = view.rules.doors_per_colour
    return tuple(total - view.doors[colour] - view.partner.doors[colour] for colour in COLOURS)


def _missing_towers(view: View) -> int:
    standing = {colour_of(tower) for tower in view.towers}
    return sum(bit(colour) for colour in COLOURS if view.rules.towers and colour not in standing)


def _lacks_a_tower(view: View, prospects: Prospects) -> bool:
    left = {colour_of(card) for card in prospects.cards if is_in(card, TOWERS)}
    return not left.issuperset(each(_missing_towers(view)))


def _prospects(view: View) -> Prospects:
    rules = view.rules
    to_come = [card for card in _cards_away(view) if is_in(card, HELD)]
    stored = [*view.side.stored, *view.partner.side.stored]
    cards = sorted([*_listed(view.hand), *_listed(view.partner.hand), *stored, *to_come])
    runs = [0] * (NO_COLOUR + 1)
    for side in (view, view.partner):
        # A Crossroad that ends a run may begin one of any colour.
        runs[side.run_colour] += side.run
        runs[WILD] += side.run > 1 and colour_of(side.labyrinth[-1]) == WILD
    # Every action but the last is followed by a refill.
    actions = len(to_come) + len(stored) + view.cards_in_hand - rules.hand_size + 1
    return Prospects(
        _needed(view),
        tuple(runs[colour] + runs[WILD] for colour in COLOURS),
        tuple(cards),
        actions - _least_loss(view, len(to_come)) - _missing_towers(view).bit_count(),
        _helpful_denizens(view),
        rules.series_length,
        rules.any_key_opens_door,
    )


def _least_loss(view: View, locations: int) -> int:
    """Count the deck's Locations that a pending `reveal` or Prophecy cannot help discarding."""
    if view.pending == REVEAL_DUE:
        return max(min(view.rules.reveal_size, view.deck_size) - (view.deck_size - locations), 0)
    return int(view.pending == PROPHECY_DUE and not view.deck[NIGHTMARE] and locations > 0)


def _falls_short(left: Prospects) -> bool:
    """Return whether the cards or the actions are too few for the Doors needed.

    A card that can serve any colour is generously taken to be worth a Door.
    """
    cards, length, own_keys = left.cards, left.series_length, not left.any_key_opens_door
    any_colour = GLYPHS | CROSSROADS | (0 if own_keys else KEYS)
    spare = left.denizens + sum(is_in(card, any_colour) for card in cards)
    openers = left.denizens + sum(is_in(card, any_colour & (KEYS | GLYPHS)) for card in cards)
    series = laid = 0
    for colour, needed, run in zip(COLOURS, left.needed, left.runs, strict=True):
        if needed:
            suns, moons, keys = (cards.count(card_of(colour, one)) for one in (SUN, MOON, KEY))
            keys *= own_keys
            spare -= max(needed - _most_doors(suns, moons, keys, run, length), 0)
            series += max(needed - keys, 0)
            laid += run * (needed > keys)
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


def _listed(counts: Row) -> Cards:
    return tuple(card for card, copies in enumerate(counts) if copies for _ in range(copies))


def mark_lost_moves(rows: NDArray[Any]) -> None:
    """Give a chance of 0 to each rated move of one game after which it cannot be won."""
    chances = rows["chances"]
    chances[(chances > 0) & (chances < DOOMED_CHANCE)] = 0
    for place in reversed(range(len(rows))):
        view, legal = View.copy_of(rows["view"][place].tobytes()), chances[place] >= 0
        if not view.rules._has_modules:
            lost = [move for move in np.flatnonzero(legal).tolist() if is_lost(_after(view, move))]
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
