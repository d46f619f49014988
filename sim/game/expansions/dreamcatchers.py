"""The Dreamcatchers: Limbo goes onto catchers, which must end up holding the Lost Dreams."""

from sim.compiler import compiled, each, expansion, inlined, lowest_bit
from sim.game import deck, moves, zones
from sim.game.asking import ask
from sim.game.cards import ACCEPT, PASS, bit
from sim.game.decisions import DOOR_SOURCE, FREE_CATCHER, FROM_DECK, USE_FAILSAFE
from sim.game.events import CAUGHT, OVERLOAD
from sim.game.outcome import CATCHERS_LOST
from sim.game.pieces.catchers import holding, in_use
from sim.game.state import LiveGame, end, end_if_won, log_event
from sim.game.table import Table


@expansion
def catch_limbo(game: LiveGame) -> bool:
    """Phase 3, if the catchers are in play. Empty catchers are alike, so the first is taken."""
    table = game.table
    if table.rules.dreamcatchers and table._in_limbo:
        empty = (bit(table.catchers_left) - 1) & ~in_use(table)
        if empty:
            _catch(game, lowest_bit(empty))
        else:
            _overload(game)
    return table.rules.dreamcatchers > 0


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
    """A shuffle must follow."""
    catcher = game.table.catchers[number]
    for card in each(zones.kinds_in(catcher.cards)):
        deck.put_in(game, card, catcher.cards[card])
        catcher.cards[card] = 0
    catcher.size = 0


@compiled
def _offer_freeing(game: LiveGame, decision: int, other_options: int) -> bool:
    """Let the player empty a catcher into the deck. True unless they pass."""
    choice = ask(game, decision, in_use(game.table) | other_options)
    if choice < FROM_DECK:
        _empty_into_deck(game, choice)
    return choice != PASS


@expansion
def free_after_search(game: LiveGame) -> None:
    """Let the player empty a catcher into a deck that is about to be shuffled."""
    _offer_freeing(game, FREE_CATCHER, bit(PASS))


@expansion
def free_after_failed_search(game: LiveGame) -> bool:
    """True if the player shuffles, to free a catcher or just to be rid of a known order."""
    table = game.table
    may_just_shuffle = table.rules.dreamcatchers > 0 and len(table.top) + len(table.bottom) > 0
    return _offer_freeing(game, FREE_CATCHER, bit(PASS) | may_just_shuffle << ACCEPT)


@compiled
def offer_failsafe(game: LiveGame) -> bool:
    """Let the player spend a Failsafe Book to free a catcher, and say whether they did."""
    if not (game.table.failsafe_books and _offer_freeing(game, USE_FAILSAFE, bit(PASS))):
        return False
    game.table.failsafe_books -= 1
    deck.shuffle(game)
    return True


@inlined
def _take(table: Table, number: int, door: int) -> None:
    """Remove a Door from a catcher."""
    table.catchers[number].cards[door] -= 1
    table.catchers[number].size -= 1


@expansion
def give_door(game: LiveGame, door: int) -> bool:
    """Let a series take its Door from a catcher. False if it is to come from the deck."""
    table = game.table
    if not holding(table, door):
        return False
    table.subject = door
    source = ask(game, DOOR_SOURCE, holding(table, door) | (table.deck[door] > 0) << FROM_DECK)
    if source != FROM_DECK:
        _take(table, source, door)
    return source != FROM_DECK


@expansion
def assume_door(table: Table, door: int) -> bool:
    """For a look-ahead: from the deck if it is there, else from the first catcher that has it."""
    if table.deck[door]:
        return False
    _take(table, lowest_bit(holding(table, door)), door)
    return True
