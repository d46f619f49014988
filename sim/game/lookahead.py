"""What the table will show after a choice, up to the moment when an unseen card turns up."""

from sim.game import moves
from sim.game.cards import (
    DOOR,
    KEY,
    NEW_HAND,
    PASS,
    REVEAL,
    card_of,
    colour,
    symbol,
)
from sim.game.decisions import (
    DISCARD_CARD,
    NO_DECISION,
    OPEN_DOOR,
    PAY_NIGHTMARE,
    PLAY_CARD,
    PROPHECY_DISCARD,
    PROPHECY_ORDER,
)
from sim.game.table import NEW_HAND_DUE, PROPHECY_DUE, REVEAL_DUE, Table
from sim.native import compiled, inlined


@compiled
def apply(table: Table, choice: int) -> None:
    """Make a legal choice. A decision that follows at once is left open on the table."""
    decision = table.decision
    _open(table, NO_DECISION, 0)
    if decision == PLAY_CARD:
        _play(table, choice)
    elif decision == DISCARD_CARD:
        _discard(table, choice)
    elif decision == PAY_NIGHTMARE:
        _pay(table, choice)
    elif decision == OPEN_DOOR:
        _open_door(table, choice)
    elif decision == PROPHECY_DISCARD:
        moves.discard_seen(table, table.seen.index(choice))
        _order_the_rest(table)
    elif decision == PROPHECY_ORDER:
        moves.put_back_on_top(table, table.seen.index(choice))
        _order_the_rest(table)


@inlined
def _open(table: Table, decision: int, options: int) -> None:
    table.decision = decision
    table._options = options


@inlined
def _play(table: Table, card: int) -> None:
    if card == PASS:
        _open(table, DISCARD_CARD, moves.discardable(table))
        return
    moves.take_from_hand(table, card)
    if not moves.extend_labyrinth(table, card):
        return
    door = card_of(colour(card), DOOR)
    if table.deck[door]:
        moves.leave_deck(table, door)
        moves.add_door(table, door)
        table.top.size = 0
    elif table.rules.shuffle_after_failed_search:
        table.top.size = 0


@inlined
def _discard(table: Table, card: int) -> None:
    moves.discard_from_hand(table, card)
    if symbol(card) == KEY and table.deck_size:
        table.pending = PROPHECY_DUE


@inlined
def _pay(table: Table, penalty: int) -> None:
    table.discards[moves.take_drawn(table)] += 1
    if penalty == REVEAL:
        table.pending = REVEAL_DUE
    elif penalty == NEW_HAND:
        moves.discard_hand(table)
        table.pending = NEW_HAND_DUE
    elif symbol(penalty) == KEY:
        moves.discard_from_hand(table, penalty)
    else:
        moves.give_up_door(table, penalty)


@inlined
def _open_door(table: Table, key: int) -> None:
    door = moves.take_drawn(table)
    if key == PASS:
        moves.send_to_limbo(table, door)
    else:
        moves.discard_from_hand(table, key)
        moves.add_door(table, door)


@inlined
def _order_the_rest(table: Table) -> None:
    if len(table.seen) == 1:
        moves.put_back_on_top(table, 0)
    elif len(table.seen):
        _open(table, PROPHECY_ORDER, moves.places_seen(table))
