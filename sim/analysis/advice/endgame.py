"""Decides whether a game can still be won, with the luckiest draws and the best choices.

The answer is no only if that is proved. A count of the cards serves every position. Near the end
of a solo game, a search also tries every way to play them: under the base rules exactly, and with
expansions under easier rules, in which the deck has no order and nothing more is lost.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from sim.game.cards import (
    ARCHITECT,
    CHROMATIC_CHAOS,
    COLOURS,
    CROSSROADS,
    CYCLOBOT,
    DENIZENS,
    DOOR,
    DOORS,
    GLYPH,
    GLYPHS,
    HAMMER_BIRD,
    HELD,
    KEY,
    KEYS,
    LOCATIONS,
    LOST_DREAM,
    MOON,
    NEW_HAND,
    NIGHTMARE,
    NO_COLOUR,
    REVEAL,
    SUN,
    TOWERS,
    TREASURE_KEEPER,
    WILD,
    bit,
    card_of,
    colour,
    is_in,
    symbol,
)
from sim.game.decisions import DISCARD_CARD, PLAY_CARD
from sim.game.table import NEW_HAND_DUE, NOTHING, PROPHECY_DUE, REVEAL_DUE, Settings
from sim.native import Row, each
from sim.policy.view import View

Cards = tuple[int, ...]  # in card order
Deck = tuple[Cards, ...]  # from the top; within each part, any order is possible

SEARCHED_CARDS = 14  # the search begins when the deck has no more than these to hold
MOST_POSITIONS = 20_000  # a search that meets more gives up, and proves nothing
ACTION_DUE = -1
# Each of these Denizens can bring about at most one Door that the player's cards could not.
HELPERS = (ARCHITECT, CYCLOBOT, HAMMER_BIRD, CHROMATIC_CHAOS, TREASURE_KEEPER)


class Endgame(NamedTuple):
    """The part of a solo position that decides whether it can be won."""

    due: int  # the action; or what `View.pending` says comes before the rest of the refill
    hand: Cards
    deck: Deck
    limbo: Cards
    needed: tuple[int, ...]  # Doors, by colour
    towers: int  # the set of colours that the row of Towers lacks
    run_colour: int
    run: int
    last_symbol: int
    revealed: int = 0  # cards turned up so far for a Nightmare


class TooManyPositions(Exception):
    """The search has grown too large to finish."""


class Solver:
    """Judges the positions of one game, and remembers what it has searched."""

    def __init__(self, rules: Settings) -> None:
        self._rules = rules
        self._known: dict[Endgame, bool] = {}
        self._budget = 0

    def is_lost(self, view: View) -> bool:
        """Return whether no play can win from a turn's action.

        In the base game, the view may also be any that `View.after` gives.
        """
        if view.won:
            return False
        if _is_vital_card_gone(view) or _counts_short(view):
            return True
        if not is_searchable(view):
            return False
        self._budget = MOST_POSITIONS
        try:
            return not any(map(self._can_win, _endgames_of(view)))
        except TooManyPositions:
            return False

    def _can_win(self, game: Endgame) -> bool:
        if not (any(game.needed) or game.towers):
            return True
        if game not in self._known:
            self._budget -= 1
            if self._budget < 0:
                raise TooManyPositions
            self._known[game] = not self._is_short(game) and any(
                map(self._can_win, self._next(game))
            )
        return self._known[game]

    def _is_short(self, game: Endgame) -> bool:
        to_come = [card for card in chain(*game.deck) if is_in(card, HELD)]
        runs = tuple(game.run * (game.run_colour == shade) for shade in COLOURS)
        actions = len(to_come) + len(game.hand) - self._rules.hand_size + 1
        cards = [*game.hand, *to_come]
        return _is_short(self._rules, cards, game.needed, runs, actions - game.towers.bit_count())

    def _next(self, game: Endgame) -> Iterator[Endgame]:
        """Yield every position that one choice or one card can lead to."""
        if game.due == ACTION_DUE:
            yield from chain.from_iterable(self._plays(game, card) for card in set(game.hand))
            yield from chain.from_iterable(self._discards(game, card) for card in set(game.hand))
        elif game.due == PROPHECY_DUE:
            yield from self._prophecies(game)
        elif game.due == REVEAL_DUE:
            yield from self._reveals(game)
        elif len(game.hand) < self._rules.hand_size:
            for card, deck in _draws(game.deck):
                yield from self._after_draw(game._replace(deck=deck), card)
        else:
            deck = _shuffled(game.deck, game.limbo) if game.limbo else game.deck
            yield game._replace(due=ACTION_DUE, deck=deck, limbo=())

    def _plays(self, game: Endgame, card: int) -> Iterator[Endgame]:
        game = game._replace(due=NOTHING, hand=_without(game.hand, card))
        if is_in(card, TOWERS) and is_in(colour(card), game.towers):
            yield game._replace(towers=game.towers ^ bit(colour(card)))
        if not is_in(card, LOCATIONS) or symbol(card) == game.last_symbol:
            return
        for shade in COLOURS if colour(card) == WILD else [colour(card)]:
            run = (game.run * (shade == game.run_colour) + 1) % self._rules.series_length
            later = game._replace(run_colour=shade, run=run, last_symbol=symbol(card))
            if not run and game.needed[shade]:
                later = _with_door_from_deck(later, shade)
            elif not run and self._rules.shuffle_after_failed_search:
                later = later._replace(deck=_shuffled(later.deck))
            yield later

    def _discards(self, game: Endgame, card: int) -> Iterator[Endgame]:
        has_prophecy = is_in(card, KEYS) and game.deck and not self._rules._has_modules
        game = game._replace(
            due=PROPHECY_DUE if has_prophecy else NOTHING, hand=_without(game.hand, card)
        )
        for shade in COLOURS if is_in(card, GLYPHS) else ():
            if game.needed[shade]:
                yield _with_door_from_deck(game, shade)
        yield game

    def _prophecies(self, game: Endgame) -> Iterator[Endgame]:
        """The player orders the cards seen, so the parts of the deck that show become one."""
        seen: Cards = ()
        rest = game.deck
        while rest and len(seen) < self._rules.prophecy_size:
            seen, rest = _with(seen, *rest[0]), rest[1:]
        for card, deck in _draws((seen, *rest)):
            if not is_in(card, DOORS):
                yield game._replace(due=NOTHING, deck=deck)

    def _reveals(self, game: Endgame) -> Iterator[Endgame]:
        if game.revealed == self._rules.reveal_size or not game.deck:
            yield game._replace(due=NOTHING, revealed=0)
            return
        for card, deck in _draws(game.deck):
            limbo = game.limbo if is_in(card, HELD) else _with(game.limbo, card)
            yield game._replace(deck=deck, limbo=limbo, revealed=game.revealed + 1)

    def _after_draw(self, game: Endgame, card: int) -> Iterator[Endgame]:
        if is_in(card, HELD):
            yield game._replace(hand=_with(game.hand, card))
            return
        if card == NIGHTMARE and game.due == NOTHING:
            yield from self._penalties(game)
            return
        for key in set(game.hand) if game.due == NOTHING else ():
            fits = self._rules.any_key_opens_door or colour(key) in (colour(card), WILD)
            if is_in(key, KEYS) and fits:
                needed = _changed(game.needed, colour(card), -1)
                yield game._replace(hand=_without(game.hand, key), needed=needed)
        yield game._replace(limbo=_with(game.limbo, card))

    def _penalties(self, game: Endgame) -> Iterator[Endgame]:
        rules = self._rules
        held = (shade for shade in COLOURS if game.needed[shade] < rules.doors_per_colour)
        choices = {*game.hand, *(card_of(shade, DOOR) for shade in held), REVEAL, NEW_HAND}
        payable = sum(map(bit, choices)) & rules.penalties
        for penalty in each(payable & rules.preferred_penalties or payable):
            if penalty == REVEAL:
                yield game._replace(due=REVEAL_DUE)
            elif penalty == NEW_HAND:
                yield game._replace(due=NEW_HAND_DUE, hand=())
            elif is_in(penalty, KEYS):
                yield game._replace(hand=_without(game.hand, penalty))
            else:
                needed = _changed(game.needed, colour(penalty), 1)
                yield game._replace(needed=needed, limbo=_with(game.limbo, penalty))


def is_searchable(view: View) -> bool:
    """Return whether the search covers a position, and is near enough to the end to try it."""
    if view.rules.coop or _helpers(view):
        return False
    return sum(map(view.deck.__getitem__, each(HELD))) <= SEARCHED_CARDS


def _is_vital_card_gone(view: View) -> bool:
    vital = each(DOORS | bit(LOST_DREAM))
    return any(view.discards[card] or view.removed[card] for card in vital)


def _helpers(view: View) -> int:
    """Count the helpful Denizens that are rallied, or may yet be. A view counts unused ones too."""
    if not view.rules.oniverse:
        return 0
    sides = view.side, view.partner.side
    rallied = sum(side.denizens[card - ARCHITECT] for side in sides for card in HELPERS)
    unused = 2 * DENIZENS.bit_count() - view.rules.denizens
    away = _cards_away(view)
    left = sum(is_in(card, DENIZENS) for card in away) - unused
    return rallied + min(sum(card in HELPERS for card in away), left)


def _cards_away(view: View) -> list[int]:
    """List the cards in the deck, in Limbo and on the catchers."""
    caught = (view.catchers[number].cards for number in range(view.catchers_left))
    return [card for counts in (view.deck, view.limbo, *caught) for card in _listed(counts)]


def _needed(view: View) -> tuple[int, ...]:
    total = view.rules.doors_per_colour
    return tuple(total - view.doors[shade] - view.partner.doors[shade] for shade in COLOURS)


def _missing_towers(view: View) -> int:
    standing = {colour(tower) for tower in view.towers}
    return sum(bit(shade) for shade in COLOURS if view.rules.towers and shade not in standing)


def _counts_short(view: View) -> bool:
    """Return whether a position lacks the cards, or the turns, for what a win still takes."""
    to_come = [card for card in _cards_away(view) if is_in(card, HELD)]
    stored = [*view.side.stored, *view.partner.side.stored]
    cards = [*_listed(view.hand), *_listed(view.partner.hand), *stored, *to_come]
    towers = _missing_towers(view)
    if any(
        all(not is_in(c, TOWERS) or colour(c) != shade for c in cards) for shade in each(towers)
    ):
        return True
    runs = [0] * (NO_COLOUR + 1)
    for side in (view, view.partner):
        # A Crossroad that ends a run may begin one of any colour.
        runs[side.run_colour] += side.run
        runs[WILD] += side.run > 1 and colour(side.labyrinth[-1]) == WILD
    actions = len(to_come) + view.cards_in_hand - view.rules.hand_size + 1 + len(stored)
    credit = tuple(runs[shade] + runs[WILD] for shade in COLOURS)
    actions -= towers.bit_count()
    return _is_short(view.rules, cards, _needed(view), credit, actions, _helpers(view))


def _is_short(
    rules: Settings,
    cards: list[int],
    needed: tuple[int, ...],
    runs: tuple[int, ...],
    actions: int,
    helpers: int = 0,
) -> bool:
    """Return whether some cards, and so many actions, are too few for the Doors needed.

    A card that can serve any colour is generously taken to be worth a Door.
    """
    length, own_keys = rules.series_length, not rules.any_key_opens_door
    any_colour = GLYPHS | CROSSROADS | (0 if own_keys else KEYS)
    spare = helpers + sum(is_in(card, any_colour) for card in cards)
    openers = helpers + sum(is_in(card, any_colour & (KEYS | GLYPHS)) for card in cards)
    series = laid = 0
    for shade in COLOURS:
        if needed[shade]:
            suns, moons, keys = (cards.count(card_of(shade, one)) for one in (SUN, MOON, KEY))
            keys *= own_keys
            spare -= max(needed[shade] - _most_doors(suns, moons, keys, runs[shade], length), 0)
            series += max(needed[shade] - keys, 0)
            laid += runs[shade] * (needed[shade] > keys)
    return spare < 0 or (series - openers) * length - laid > max(actions, 0)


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


def _endgames_of(view: View) -> Iterator[Endgame]:
    """Yield the search's form of a view; and more, if its last Crossroad may change colour."""
    away, due, limbo = _cards_away(view), view.pending, _listed(view.limbo)
    if view.rules._has_modules:
        useful = HELD | DOORS & ~bit(card_of(WILD, DOOR))
        deck, limbo, due = _shuffled((), (c for c in away if is_in(c, useful))), (), ACTION_DUE
    else:
        unseen = _listed(view.deck)
        for card in (*view.top, *view.seen):
            unseen = _without(unseen, card)
        top = [(card,) for card in view.top]
        parts = *top[: view.placed], _with((), *view.seen), *top[view.placed :], unseen
        deck = tuple(filter(None, parts))
        due = ACTION_DUE if view.decision in (PLAY_CARD, DISCARD_CARD) else due
    goals = _needed(view), _missing_towers(view)
    game = Endgame(due, _listed(view.hand), deck, limbo, *goals, view.run_colour, view.run, 0)
    yield (game := game._replace(last_symbol=min(view.last_symbol, GLYPH + 1)))
    if view.run and colour(view.labyrinth[-1]) == WILD:
        yield from (game._replace(run_colour=shade, run=1) for shade in COLOURS)


def _with_door_from_deck(game: Endgame, shade: int) -> Endgame:
    (cards,) = _shuffled(game.deck)
    deck = _shuffled((), _without(cards, card_of(shade, DOOR)))
    return game._replace(deck=deck, needed=_changed(game.needed, shade, -1))


def _draws(deck: Deck) -> Iterator[tuple[int, Deck]]:
    """Yield each card that may be on top, with the deck that it leaves."""
    for card in dict.fromkeys(deck[0]) if deck else ():
        left = _without(deck[0], card)
        yield card, ((left, *deck[1:]) if left else deck[1:])


def _shuffled(deck: Deck, added: Iterator[int] | Cards = ()) -> Deck:
    cards = _with((), *added, *chain(*deck))
    return (cards,) if cards else ()


def _listed(counts: Row) -> Cards:
    return tuple(card for card, copies in enumerate(counts) if copies for _ in range(copies))


def _with(cards: Cards, *more: int) -> Cards:
    return tuple(sorted(cards + more))


def _without(cards: Cards, card: int) -> Cards:
    place = cards.index(card)
    return cards[:place] + cards[place + 1 :]


def _changed(counts: tuple[int, ...], place: int, change: int) -> tuple[int, ...]:
    return (*counts[:place], counts[place] + change, *counts[place + 1 :])
