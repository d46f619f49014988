"""The effects that outlast a function: cards on the table, counters, goals and losing."""

from sim.compiler import compiled, each, inlined
from sim.game import moves, zones
from sim.game.box import Table
from sim.game.cards import bit
from sim.game.events import SPENT
from sim.game.new_cards import COMPLETED, COUNTED, PASSIVES, STAYED
from sim.game.new_cards.request import ADD, COMPLETE, LOSE, SPEND, STAY, EffectRequest
from sim.game.outcome import LOST_TO
from sim.game.state import LiveGame, end, end_if_won, log_event

LOWEST, HIGHEST = zip(*PASSIVES.values(), strict=True)


@compiled
def carry_out(game: LiveGame, request: EffectRequest) -> int:
    """Carry out one such effect, and return whether it could be done."""
    table, owner = game.table, game.table._owner
    table._has_state |= bit(owner)
    if request.kind == STAY:
        return _stay(game, request)
    if request.kind == SPEND:
        return _spend(game)
    if request.kind == ADD:
        table.counters[owner] += request.count
        log_event(game, COUNTED, owner, table.counters[owner])
    elif request.kind == COMPLETE:
        table.completed |= bit(owner)
        table._in_force &= ~bit(owner)
        log_event(game, COMPLETED, owner, 0)
        moves.check_win(table)
        end_if_won(game)
    elif request.kind == LOSE:
        table._has_lost = True
        end(game, LOST_TO + owner)
    else:
        request.is_instead = True
    return 1


@inlined
def _stay(game: LiveGame, request: EffectRequest) -> int:
    """Put the acting card on the table: a Dream as it is drawn, a held one from the discards."""
    table, card = game.table, request.card
    if request.has_stayed:
        return 0
    if table.drawn == card:
        zones.take_drawn(table)
    elif table.discards[card] and table._new_held & bit(card):
        table.discards[card] -= 1
    else:  # it has been resolved as a Nightmare, or moved
        return 0
    request.has_stayed = True
    _add_copies(table, 1)
    log_event(game, STAYED, table._owner, 0)
    return 1


@inlined
def _spend(game: LiveGame) -> int:
    table = game.table
    if not table.on_table[table._owner]:
        return 0
    card = table._code.owners[table._owner].number
    _add_copies(table, -1)
    table.discards[card] += 1
    log_event(game, SPENT, card, 0)
    return 1


@compiled
def _add_copies(table: Table, copies: int) -> None:
    """Change the acting owner's copies on the table, with its triggers and its passive effects."""
    owner, rules = table._owner, table.rules
    table.on_table[owner] += copies
    table._in_force &= ~bit(owner)
    if table.on_table[owner]:
        table._in_force |= bit(owner) & ~table.completed
    rules.hand_size, rules.prophecy_size = _setting(table, 0), _setting(table, 1)
    rules.reveal_size, rules.any_key_opens_door = _setting(table, 2), _setting(table, 3) > 0


@inlined
def _setting(table: Table, passive: int) -> int:
    value = table._usual[passive]
    for owner in each(table._has_state):
        value += table.on_table[owner] * table._code.owners[owner].changes[passive]
    return min(max(value, LOWEST[passive]), HIGHEST[passive])
