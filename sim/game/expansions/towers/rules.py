"""Building the row of Towers, knocking it down, and the look that a discarded Tower gives."""

from sim.compiler import Pile, compiled, inlined
from sim.game import effects, lookahead, moments, moves, zones
from sim.game.asking import ask
from sim.game.box import Table
from sim.game.cards import PASS, bit, is_in, name
from sim.game.expansions.towers import (
    BUILD_TOWER,
    COLLAPSE,
    LEFT,
    LOOKS_DUE,
    LOWEST_NUMBER,
    MODULE,
    RIGHT,
    TOWER_SIDE,
    TOWERS,
    neighbours,
    tower_number,
)
from sim.game.moments import Parts
from sim.game.state import LiveGame, end_if_won
from sim.game.zones import HARD, LOOK_DUE


@inlined
def fitting(table: Table, side: int) -> int:
    """Return the set of Towers that may join one end of the row. The first has just one place."""
    row = table.towers
    if not len(row):
        return TOWERS if side == RIGHT else 0
    return neighbours(row.items[0 if side == LEFT else len(row) - 1], side)


@compiled
def _take_up(table: Table, tower: int) -> int:
    """Take a Tower from the hand to be built, and return the ends of the row where it fits."""
    moves.take_from_hand(table, tower)
    table.subject = tower
    on_left, on_right = is_in(tower, fitting(table, LEFT)), is_in(tower, fitting(table, RIGHT))
    return on_left << LEFT | on_right << RIGHT


@compiled
def _place(table: Table, side: int) -> None:
    """Add the Tower that was taken up to one end of the row, which may win the game."""
    table.towers.insert(0 if side == LEFT else len(table.towers), table.subject)
    moves.check_win(table)


@MODULE.at(moments.other_action)
@compiled
def _offer_building(game: LiveGame) -> bool:
    table = game.table
    buildable = moves.usable(table) & (fitting(table, LEFT) | fitting(table, RIGHT))
    tower = ask(game, BUILD_TOWER, buildable | bit(PASS)) if buildable else PASS
    if tower == PASS:
        return False
    moments.choose_copy(game, tower)
    _place(table, ask(game, TOWER_SIDE, _take_up(table, tower)))
    end_if_won(game)
    return True


@MODULE.at(moments.blocks_win)
def _is_unfinished(table: Table) -> bool:
    return not table.has_tower_set


@MODULE.at(moments.after_discarding)
def _look_out(game: LiveGame, card: int) -> None:
    """Show as many cards as a discarded Tower's number. Each number has its own `pending`."""
    if is_in(card, TOWERS) and game.table.deck_size:
        effects.look_at_top(game, tower_number(card), LOOKS_DUE[tower_number(card) - LOWEST_NUMBER])
        effects.put_on_top(game)


@MODULE.at(moments.after_penalty)
def _offer_collapse(game: LiveGame) -> bool:
    table = game.table
    if not len(table.towers) or (table.rules.towers != HARD and table.has_tower_set):
        return False
    _collapse(table, ask(game, COLLAPSE, _removable(table.towers) | bit(PASS)))
    end_if_won(game)
    return True


@inlined
def _removable(row: Pile) -> int:
    """Return the set of Towers whose loss would leave no two clashing edges side by side."""
    removable = 0
    for index in range(len(row)):
        is_outer = index in (0, len(row) - 1)
        if is_outer or neighbours(row.items[index - 1], RIGHT) & bit(row.items[index + 1]):
            removable |= bit(row.items[index])
    return removable


@compiled
def _collapse(table: Table, tower: int) -> None:
    """Lose a Tower, or with PASS keep them all and have the Nightmare come again."""
    if tower == PASS:
        zones.send_to_limbo(table, zones.take_drawn(table))
        return
    zones.discard_drawn(table)
    table.discards[table.towers.pop(table.towers.index(tower))] += 1
    moves.check_win(table)  # its neighbours may now make a set


@MODULE.at(moments.look_earned)
def _look_earned(table: Table, card: int) -> int:
    return LOOK_DUE if is_in(card, TOWERS) else 0


@MODULE.at(moments.look_past)
def _look_past(table: Table, decision: int, choice: int) -> bool:
    if decision == BUILD_TOWER and choice != PASS:
        moments.assume_copy(table, choice)
        lookahead.leave_open(table, TOWER_SIDE, _take_up(table, choice))
    elif decision == TOWER_SIDE:
        _place(table, choice)
    elif decision == COLLAPSE:
        _collapse(table, choice)
    return decision in (BUILD_TOWER, TOWER_SIDE, COLLAPSE)


@MODULE.at(moments.describe)
def _describe(table: Table, parts: Parts) -> None:
    parts["towers"] = [name(card) for card in table.towers]
