"""Filling, overloading and freeing the catchers."""

from sim.compiler import compiled, each, inlined, lowest_bit
from sim.errors import InputError
from sim.game import deck, moments, moves, zones
from sim.game.asking import ask
from sim.game.box import Table
from sim.game.cards import ACCEPT, PASS, bit, counted_cards
from sim.game.expansions.dreamcatchers import (
    CATCHER_COUNT,
    CAUGHT,
    DOOR_SOURCE,
    FREE_CATCHER,
    FROM_DECK,
    LOST_DREAM,
    MODULE,
    OVERLOAD,
    USE_FAILSAFE,
    Catcher,
)
from sim.game.moments import Parts
from sim.game.outcome import CATCHERS_LOST
from sim.game.rules import Rules
from sim.game.state import LiveGame, end, end_if_won, log_event
from sim.game.zones import HARD


@MODULE.check
def _check(rules: Rules) -> None:
    books = (0, MODULE.settings["failsafe_books"].default)
    if rules["dreamcatchers"] == "hard" and rules["failsafe_books"] not in books:
        raise InputError("the hard Dreamcatchers have no Failsafe Books; set dreamcatchers=on")


@MODULE.at(moments.prepare)
def _prepare(table: Table) -> None:
    table.catchers_left = CATCHER_COUNT
    table.failsafe_books = 0 if table.rules.dreamcatchers == HARD else table.rules.failsafe_books


@MODULE.at(moments.blocks_win)
def _lacks_dreams(table: Table) -> bool:
    return table.dreams_missing > 0


@MODULE.at(moments.resolve_dream)
def _lose_dream(game: LiveGame) -> bool:
    if game.table.drawn != LOST_DREAM:
        return False
    zones.send_to_limbo(game.table, zones.take_drawn(game.table))
    return True


@inlined
def _in_use(table: Table) -> int:
    """Return the set of catchers that hold any card."""
    catchers = 0
    for number in range(CATCHER_COUNT):
        catchers |= (table.catchers[number].size > 0) << number
    return catchers


@inlined
def _holding(table: Table, card: int) -> int:
    """Return the set of catchers that hold a copy of a card."""
    catchers = 0
    for number in range(CATCHER_COUNT):
        catchers |= (table.catchers[number].cards[card] > 0) << number
    return catchers


@MODULE.at(moments.clear_limbo)
def _catch_limbo(game: LiveGame) -> bool:
    """Put Limbo on the first empty catcher, since empty ones are all alike."""
    table = game.table
    if table._in_limbo:
        empty = (bit(table.catchers_left) - 1) & ~_in_use(table)
        if empty:
            _catch(game, lowest_bit(empty))
        else:
            _overload(game)
    return True


@compiled
def _catch(game: LiveGame, number: int) -> None:
    """Move all of Limbo onto an empty catcher. This may win the game."""
    table, catcher = game.table, game.table.catchers[number]
    for card in each(table._in_limbo):
        catcher.cards[card] = table.limbo[card]
        catcher.size += table.limbo[card]
        table.limbo[card] = 0
    table._in_limbo = 0
    log_event(game, CAUGHT, number, 0)
    moves.check_win(table)
    end_if_won(game)


@compiled
def _overload(game: LiveGame) -> None:
    """Shuffle Limbo and every catcher's cards in, and lose a catcher; with the last, the game."""
    table = game.table
    log_event(game, OVERLOAD, 0, 0)
    if table.catchers_left == 1:
        end(game, CATCHERS_LOST)
    for number in range(table.catchers_left):
        _empty_into_deck(game, number)
    table.catchers_left -= 1
    deck.shuffle_limbo_in(game)


@compiled
def _empty_into_deck(game: LiveGame, number: int) -> None:
    """Return a catcher's cards to the deck. A shuffle must follow."""
    catcher = game.table.catchers[number]
    for card in each(zones.kinds_in(catcher.cards)):
        deck.put_in(game, card, catcher.cards[card])
        catcher.cards[card] = 0
    catcher.size = 0


@compiled
def _offer_freeing(game: LiveGame, decision: int, other_options: int) -> bool:
    """Let the player empty a catcher into the deck, and return False if they pass."""
    choice = ask(game, decision, _in_use(game.table) | other_options)
    if choice < FROM_DECK:
        _empty_into_deck(game, choice)
    return choice != PASS


@MODULE.at(moments.after_search)
def _free_after_search(game: LiveGame) -> None:
    _offer_freeing(game, FREE_CATCHER, bit(PASS))


@MODULE.at(moments.after_failed_search)
def _free_after_failed_search(game: LiveGame) -> bool:
    """Let the player shuffle, to free a catcher or just to be rid of a known order."""
    may_just_shuffle = len(game.table.top) + len(game.table.bottom) > 0
    return _offer_freeing(game, FREE_CATCHER, bit(PASS) | may_just_shuffle << ACCEPT)


@MODULE.at(moments.extra_action)
def _offer_failsafe(game: LiveGame) -> bool:
    if not (game.table.failsafe_books and _offer_freeing(game, USE_FAILSAFE, bit(PASS))):
        return False
    game.table.failsafe_books -= 1
    deck.shuffle(game)
    return True


@MODULE.at(moments.doors_elsewhere)
def _doors_caught(table: Table) -> int:
    doors = 0
    for number in each(_in_use(table)):
        doors |= zones.doors_in(table.catchers[number].cards)
    return doors


@MODULE.at(moments.take_door_elsewhere)
def _offer_caught_door(game: LiveGame, door: int) -> bool:
    table = game.table
    if not _holding(table, door):
        return False
    table.subject = door
    source = ask(game, DOOR_SOURCE, _holding(table, door) | (table.deck[door] > 0) << FROM_DECK)
    if source != FROM_DECK:
        _take(table.catchers[source], door)
    return source != FROM_DECK


@MODULE.at(moments.assume_door_elsewhere)
def _assume_first_catcher(table: Table, door: int) -> None:
    _take(table.catchers[lowest_bit(_holding(table, door))], door)


@inlined
def _take(catcher: Catcher, door: int) -> None:
    catcher.cards[door] -= 1
    catcher.size -= 1


@MODULE.at(moments.describe)
def _describe(table: Table, parts: Parts) -> None:
    catchers = (table.catchers[number] for number in range(table.catchers_left))
    parts["catchers"] = [" + ".join(counted_cards(one.cards)) or "empty" for one in catchers]


@MODULE.at(moments.describe_counts)
def _describe_books(table: Table, parts: Parts) -> None:
    parts["failsafe Books"] = [str(table.failsafe_books)]
