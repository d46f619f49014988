"""The start that leads to a typed position, which has no history of its own."""

from sim.coach.questions import moves_from
from sim.compiler import lowest_bit
from sim.game import moves, starts, zones
from sim.game.base import DISCARD_CARD, PLAY_CARD
from sim.game.box import Table
from sim.game.cards import KEYS, NO_CARD, PASS, bit
from sim.game.starts import Start
from sim.game.state import AT_ACTION, AT_REFILL
from sim.policy.view import View


def start_of(view: View) -> Start:
    """Take back the draw or the Prophecy that is under way, so that the engine makes it again."""
    table = Table.copy_of(view)
    if table.drawn != NO_CARD:
        table.deck[table.drawn] += 1
        table.deck_size += 1
        table.top.insert(0, zones.take_drawn(table))
        return Start(starts.new_state(table, AT_REFILL))
    if not len(table.seen):
        return Start(starts.new_state(table, AT_ACTION))

    table.placed = 0
    while len(table.seen):
        table.top.append(table.seen.pop(0))
    key = lowest_bit(zones.kinds_in(table.discards) & KEYS)
    table.discards[key] -= 1
    moves.add_to_hand(table, key)
    table.decision, table._options = PLAY_CARD, moves.playable(table) | bit(PASS)
    actions = {(move.view.decision, move.choice): move for move in moves_from(View.copy_of(table))}
    return Start(starts.new_state(table, AT_ACTION), actions[DISCARD_CARD, key].script)
