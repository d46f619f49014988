"""What the engine's table holds that the player may not know, and how it is kept from them."""

from sim.compiler import Pile, Record, address_of, caster, compiled, copy_bytes, expansion, inlined
from sim.game.cards import ARCHITECT, KINDS, NO_CARD
from sim.game.state import LiveGame
from sim.game.table import TABLE_BYTES, Table

SECOND_PLAYERS = KINDS  # added to a known card when hands are closed and only they saw it


class Word(Record):
    """The eight Denizens' counts, to be added in one step. None is large enough to carry."""

    value: int


as_word = caster(Word)


@inlined
def has_any(game: LiveGame) -> bool:
    """Whether the table holds something that the player may not know."""
    return (game.table.rules.oniverse or _are_hands_closed(game.table)) and not game.is_blind


@inlined
def _are_hands_closed(table: Table) -> bool:
    return table.rules.coop and not table.rules.open_hands


@expansion
def hide(game: LiveGame) -> bool:
    """Take the secrets off the table until `restore`; or else, and then true, fill `game.shown`."""
    if not has_any(game):
        return False
    if not _are_hands_closed(game.table):
        _count_unused_denizens(game, game.table, 1)
        return False
    copy_bytes(game.shown, game.table, TABLE_BYTES)
    _remove_secrets(game, game.shown)
    return True


@expansion
def restore(game: LiveGame) -> None:
    """Undo what `hide` did to the table itself."""
    if has_any(game) and not _are_hands_closed(game.table):
        _count_unused_denizens(game, game.table, -1)


@expansion
def forget(game: LiveGame) -> None:
    """Take the secrets off the table itself, for a game that goes on blind."""
    if has_any(game):
        _remove_secrets(game, game.table)


@inlined
def _count_unused_denizens(game: LiveGame, table: Table, sign: int) -> None:
    """To the player, they might as well be in the deck."""
    unused = as_word(address_of(game.unused_denizens)).value
    as_word(address_of(table.deck) + ARCHITECT).value += sign * unused


@compiled
def _remove_secrets(game: LiveGame, table: Table) -> None:
    _count_unused_denizens(game, table, 1)
    if _are_hands_closed(table):
        _hide_partner(table)


@inlined
def _hide_partner(shown: Table) -> None:
    """Count the partner's cards as in the deck, and blank what only they have seen."""
    for card in range(KINDS):
        shown.deck[card] += shown.partner.hand[card]
        shown.partner.hand[card] = 0
    _hide_known(shown.top, shown._secret)
    _hide_known(shown.bottom, shown._secret)
    _wipe_leftovers(shown.seen)
    shown._secret = 0


@inlined
def _hide_known(pile: Pile, own_mark: int) -> None:
    """Turn the cards of a pile that only the partner has seen into NO_CARD."""
    for place in range(len(pile)):
        card = pile.items[place] ^ own_mark
        pile.items[place] = card if card < SECOND_PLAYERS else NO_CARD
    _wipe_leftovers(pile)


@inlined
def _wipe_leftovers(pile: Pile) -> None:
    """Past its end a pile still holds cards that have left it, which the partner may have seen."""
    for place in range(len(pile), len(pile.items)):
        pile.items[place] = 0
