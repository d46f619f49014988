"""What the engine's table holds that the player may not know, and how it is kept from them."""

from sim.game.cards import ARCHITECT, KINDS, NO_CARD
from sim.game.state import Game
from sim.game.table import TABLE_BYTES, Table
from sim.native import Pile, compiled, copy_bytes, expansion, inlined

SECOND_PLAYERS = KINDS  # added to a known card when hands are closed and only they saw it


@expansion
def hide(game: Game) -> bool:
    """Make `game.shown` a copy without the secrets, if there are any."""
    rules = game.table.rules
    if game.is_blind or not (rules.oniverse or (rules.coop and not rules.open_hands)):
        return False
    copy_bytes(game.shown, game.table, TABLE_BYTES)
    _remove_secrets(game, game.shown)
    return True


@expansion
def forget(game: Game) -> None:
    """Take the secrets off the table itself, for a game that goes on blind."""
    _remove_secrets(game, game.table)


@compiled
def _remove_secrets(game: Game, table: Table) -> None:
    for kind in range(len(game.unused_denizens)):
        table.deck[ARCHITECT + kind] += game.unused_denizens[kind]
    if table.rules.coop and not table.rules.open_hands:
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
