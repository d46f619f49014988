"""The Towers: a second row to build, which Nightmares knock down."""

from sim.compiler import compiled, expansion, inlined
from sim.game import moves, zones
from sim.game.asking import ask
from sim.game.cards import PASS, TOWER_NUMBERS, bit, tower_number
from sim.game.decisions import BUILD_TOWER, COLLAPSE, LEFT, RIGHT, TOWER_SIDE
from sim.game.expansions import copies, looks
from sim.game.pieces.tower_row import fitting, has_full_set, neighbours, sides
from sim.game.state import LiveGame, end_if_won
from sim.game.table import HARD, LOOK_DUE, Table


@compiled
def place(table: Table, tower: int, side: int) -> None:
    """Add a Tower to one end of the row, which may meet the last condition for a win."""
    table.towers.insert(0 if side == LEFT else len(table.towers), tower)
    moves.check_win(table)


@compiled
def offer_building(game: LiveGame) -> bool:
    """Offer to add a Tower from the hand to the row. True if that was the action."""
    table = game.table
    buildable = moves.usable(table) & (fitting(table, LEFT) | fitting(table, RIGHT))
    tower = ask(game, BUILD_TOWER, buildable | bit(PASS)) if buildable else PASS
    if tower == PASS:
        return False
    copies.choose(game, tower)
    moves.take_from_hand(table, tower)
    table.subject = tower
    place(table, tower, ask(game, TOWER_SIDE, sides(table, tower)))
    end_if_won(game)
    return True


@compiled
def look_out(game: LiveGame, tower: int) -> None:
    """A discarded Tower shows as many cards as its number."""
    if game.table.deck_size:
        looks.at_top(game, tower_number(tower), LOOK_DUE + tower_number(tower) - TOWER_NUMBERS[0])
        looks.put_on_top(game)


@inlined
def _removable(table: Table) -> int:
    """The set of Towers whose loss would leave no two clashing edges side by side."""
    row, removable = table.towers, 0
    for index in range(len(row)):
        is_outer = index in (0, len(row) - 1)
        if is_outer or neighbours(row.items[index - 1], RIGHT) & bit(row.items[index + 1]):
            removable |= bit(row.items[index])
    return removable


@compiled
def collapse(table: Table, tower: int) -> None:
    """Lose a Tower, or with PASS keep them all and have the Nightmare come again."""
    if tower == PASS:
        zones.send_to_limbo(table, zones.take_drawn(table))
        return
    zones.discard_drawn(table)
    table.discards[table.towers.pop(table.towers.index(tower))] += 1
    moves.check_win(table)  # its neighbours may now make a set


@expansion
def offer_collapse(game: LiveGame) -> bool:
    """After a penalty. True if this has disposed of the Nightmare."""
    table = game.table
    if not len(table.towers) or (table.rules.towers != HARD and has_full_set(table)):
        return False
    collapse(table, ask(game, COLLAPSE, _removable(table) | bit(PASS)))
    end_if_won(game)
    return True
