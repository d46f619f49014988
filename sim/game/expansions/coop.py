"""Two players, co-operative. The table always shows the active player's side."""

from sim.compiler import compiled, copy_bytes, each, expansion, inlined, row_sum, temporary
from sim.game import hand, moves, zones
from sim.game.asking import ask
from sim.game.cards import KINDS, PASS, bit
from sim.game.decisions import DRAFT, SWAP_GIVE, SWAP_TAKE
from sim.game.expansions.secrets import SECOND_PLAYERS
from sim.game.outcome import OUT_IN_FRESH_HAND
from sim.game.pieces.sharing import personal_places, share
from sim.game.rules import SHARED_CARDS
from sim.game.state import LiveGame
from sim.game.table import LongPile, Partner, Side, Table

SIDE_BYTES, LABYRINTH_BYTES = Side.size_in_bytes(), LongPile.size_in_bytes()
SHORT_LABYRINTH = 30  # most are, and a short copy needs no call
SHORT_LABYRINTH_BYTES = LongPile.offset_of("items") + SHORT_LABYRINTH

spare_partner = temporary(Partner)


@expansion
def draft(game: LiveGame) -> bool:
    """Turn up cards for both hands, which lie as shared cards until they are picked."""
    table = game.table
    if not table.rules.coop:
        return False
    picks = 2 * personal_places(table)
    while table.cards_in_hand < picks + SHARED_CARDS:
        card = hand.draw(game, OUT_IN_FRESH_HAND)
        if zones.stays_in_hand(card):
            share(table, card, 1)
            moves.add_to_hand(table, card)
        else:
            zones.send_to_limbo(table, card)
    for _ in range(picks):
        share(table, ask(game, DRAFT, zones.kinds_in(table.shared)), -1)
        change_player(game)
    return True


@expansion
def offer_swap(game: LiveGame) -> None:
    """After a discard, let the player exchange a personal card for a shared one."""
    table = game.table
    if not table.rules.coop:
        return
    shared, givable = zones.kinds_in(table.shared), 0
    for card in each(table.held):
        givable |= (table.hand[card] > table.shared[card] and shared & ~bit(card) != 0) << card
    given = ask(game, SWAP_GIVE, givable | bit(PASS))
    if given != PASS:
        table.subject = given
        share(table, ask(game, SWAP_TAKE, shared & ~bit(given)), -1)
        share(table, given, 1)


@expansion
def change_player(game: LiveGame) -> None:
    """Turn the table round to the other player, if there is one."""
    if game.table.rules.coop:
        _turn_round(game.table)


@compiled
def _turn_round(table: Table) -> None:
    _change_sides(table)  # first, while the hand's last changes reach memory
    _change_hands(table)
    table.player ^= 1
    table._secret = SECOND_PLAYERS * table.player * (not table.rules.open_hands)


@inlined
def _change_hands(table: Table) -> None:
    """Exchange the two players' personal cards. The shared ones stay in the hand."""
    for card in range(KINDS):
        personal = table.hand[card] - table.shared[card]
        table.hand[card] = table.partner.hand[card] + table.shared[card]
        table.partner.hand[card] = personal
    table.held, table.cards_in_hand = zones.kinds_in(table.hand), row_sum(table.hand)


@inlined
def _change_sides(table: Table) -> None:
    """Exchange the two players' Doors, Labyrinths, runs and Denizens."""
    partner, spare = table.partner, spare_partner()
    for colour in range(len(table.doors)):
        table.doors[colour], partner.doors[colour] = partner.doors[colour], table.doors[colour]
    table.last_symbol, partner.last_symbol = partner.last_symbol, table.last_symbol
    table.run_colour, partner.run_colour = partner.run_colour, table.run_colour
    table.run, partner.run = partner.run, table.run
    if table.rules.crossroads or table.rules.oniverse:  # no other rules read a `Side`
        _exchange(table.side, partner.side, spare.side, SIDE_BYTES)
    if max(len(table.labyrinth), len(partner.labyrinth)) <= SHORT_LABYRINTH:
        _exchange(table.labyrinth, partner.labyrinth, spare.labyrinth, SHORT_LABYRINTH_BYTES)
    else:
        _exchange(table.labyrinth, partner.labyrinth, spare.labyrinth, LABYRINTH_BYTES)


@inlined
def _exchange(first: object, second: object, spare: object, size: int) -> None:
    """Swap the bytes of two records, by way of a spare."""
    copy_bytes(spare, first, size)
    copy_bytes(first, second, size)
    copy_bytes(second, spare, size)
