"""Two players, co-operative. The table always shows the active player's side."""

from sim.game import hand, moves
from sim.game.asking import ask
from sim.game.cards import COLOURS, DOOR, KINDS, PASS, bit, card_of
from sim.game.decisions import DRAFT, SWAP_GIVE, SWAP_TAKE
from sim.game.expansions.secrets import SECOND_PLAYERS
from sim.game.outcome import OUT_IN_FRESH_HAND
from sim.game.rules import SHARED_CARDS
from sim.game.state import Game
from sim.game.table import LongPile, Partner, Side, Table
from sim.native import compiled, copy_bytes, each, expansion, inlined, temporary

SIDE_BYTES, LABYRINTH_BYTES = Side.size_in_bytes(), LongPile.size_in_bytes()

spare_partner = temporary(Partner)


@inlined
def _personal_places(table: Table) -> int:
    return table.rules.hand_size - SHARED_CARDS


@inlined
def _share(table: Table, card: int, copies: int) -> None:
    table.shared[card] += copies
    table.shared_count += copies


@expansion
def share_overflow(table: Table, card: int) -> None:
    """A card just added to the hand fills a personal place if one is free."""
    if table.rules.coop and table.cards_in_hand - table.shared_count > _personal_places(table):
        _share(table, card, 1)


@expansion
def clear_shared(table: Table) -> None:
    for card in range(KINDS):
        table.shared[card] = 0
    table.shared_count = 0


@expansion
def doors_barred(table: Table, shade: int) -> int:
    """The Doors of a colour that the partner holds, or must be left."""
    return max(table.partner.doors[shade], 1) * table.rules.coop


@expansion
def barred(table: Table) -> int:
    """The Doors that the player may not gain, since too few would be left for the partner."""
    doors = 0
    for shade in range(len(COLOURS) * table.rules.coop):
        doors |= (table.doors[shade] + 1 >= table.rules.doors_per_colour) << card_of(shade, DOOR)
    return doors


@expansion
def secret_mark(table: Table) -> int:
    return table._secret


@expansion
def draft(game: Game) -> bool:
    """Turn up cards for both hands, which lie as shared cards until they are picked."""
    table = game.table
    if not table.rules.coop:
        return False
    picks = 2 * _personal_places(table)
    while table.cards_in_hand < picks + SHARED_CARDS:
        card = hand.draw(game, OUT_IN_FRESH_HAND)
        if moves.stays_in_hand(card):
            _share(table, card, 1)
            moves.add_to_hand(table, card)
        else:
            moves.send_to_limbo(table, card)
    for _ in range(picks):
        _share(table, ask(game, DRAFT, moves.kinds_in(table.shared)), -1)
        change_player(game)
    return True


@expansion
def offer_swap(game: Game) -> None:
    table = game.table
    if not table.rules.coop:
        return
    shared, givable = moves.kinds_in(table.shared), 0
    for card in each(table.held):
        givable |= (table.hand[card] > table.shared[card] and shared & ~bit(card) != 0) << card
    given = ask(game, SWAP_GIVE, givable | bit(PASS))
    if given != PASS:
        table.subject = given
        _share(table, ask(game, SWAP_TAKE, shared & ~bit(given)), -1)
        _share(table, given, 1)


@expansion
def change_player(game: Game) -> None:
    table = game.table
    if table.rules.coop:
        _change_hands(table)
        _change_sides(table)
        _change_memories(game)
        table.player ^= 1
        table._secret = SECOND_PLAYERS * table.player * (not table.rules.open_hands)


@compiled
def _change_hands(table: Table) -> None:
    table.cards_in_hand = 0
    for card in range(KINDS):
        personal = table.hand[card] - table.shared[card]
        table.hand[card] = table.partner.hand[card] + table.shared[card]
        table.partner.hand[card] = personal
        table.cards_in_hand += table.hand[card]
    table.held = moves.kinds_in(table.hand)


@compiled
def _change_sides(table: Table) -> None:
    partner, spare = table.partner, spare_partner()
    for shade in range(len(table.doors)):
        table.doors[shade], partner.doors[shade] = partner.doors[shade], table.doors[shade]
    table.last_symbol, partner.last_symbol = partner.last_symbol, table.last_symbol
    table.run_colour, partner.run_colour = partner.run_colour, table.run_colour
    table.run, partner.run = partner.run, table.run
    _exchange(table.side, partner.side, spare.side, SIDE_BYTES)
    _exchange(table.labyrinth, partner.labyrinth, spare.labyrinth, LABYRINTH_BYTES)


@inlined
def _change_memories(game: Game) -> None:
    """Each player's policies keep their own notes, which might otherwise carry secrets."""
    size = game.memory_bytes
    _exchange(game.memory, game.memory + size, game.memory + 2 * size, size)


@inlined
def _exchange(first: object, second: object, spare: object, size: int) -> None:
    copy_bytes(spare, first, size)
    copy_bytes(first, second, size)
    copy_bytes(second, spare, size)
