"""The table after a choice, up to the first unseen card, for `view.after`.

It works on a bare table, which is many times faster than having the driver play the turn again.
"""

from sim.compiler import compiled, expansion, inlined, is_expanded, lowest_bit
from sim.game import moments, moves, zones
from sim.game.base import (
    CLAIM_DOOR,
    DISCARD_CARD,
    NO_DECISION,
    OPEN_DOOR,
    PAY_NIGHTMARE,
    PLAY_CARD,
    PROPHECY_DISCARD,
    PROPHECY_ORDER,
    PUT_ON_TOP,
)
from sim.game.box import Table
from sim.game.cards import KEY, NEW_HAND, NO_CARD, PASS, REVEAL, symbol_of
from sim.game.zones import NEW_HAND_DUE, PROPHECY_DUE, REVEAL_DUE


@compiled
def apply(table: Table, choice: int) -> None:
    """Make a legal choice. A decision of the same kind that follows at once is left open."""
    decision = table.decision
    leave_open(table, NO_DECISION, 0)
    if decision == PLAY_CARD:
        _play(table, choice)
    elif decision == DISCARD_CARD:
        discard(table, choice)
        if table.deck_size:
            is_key = symbol_of(choice) == KEY
            table.pending = PROPHECY_DUE if is_key else moments.look_earned(table, choice)
    elif decision == PAY_NIGHTMARE:
        _pay(table, choice)
    elif decision == OPEN_DOOR:
        _open_door(table, choice)
    elif decision == PROPHECY_DISCARD:
        zones.discard_seen(table, table.seen.index(choice))
        _order_the_rest(table, PROPHECY_ORDER)
    elif decision == PROPHECY_ORDER:
        moves.put_back_on_top(table, table.seen.index(choice))
        _order_the_rest(table, PROPHECY_ORDER)
    else:
        _apply_in_expansion(table, decision, choice)


@inlined
def leave_open(table: Table, decision: int, options: int) -> None:
    """Make this the decision that the table shows, with a set of options."""
    table.decision = decision
    table._options = options


@inlined
def discard(table: Table, card: int) -> None:
    """Discard the likeliest copy of a card, with no further effect."""
    moments.assume_copy(table, card)
    moves.discard_from_hand(table, card)


@inlined
def lose_hand(table: Table) -> None:
    """Discard the hand, and note that a fresh one is due."""
    moves.discard_hand(table)
    table.pending = NEW_HAND_DUE


@inlined
def gain(table: Table, door: int) -> None:
    """Add a Door, or note that it was refused."""
    if not moves.add_door(table, door):
        table.missed_goal = True


@inlined
def _play(table: Table, card: int) -> None:
    """Lay a card down and take any Door that it earns. PASS opens the discard instead."""
    if card == PASS:
        leave_open(table, DISCARD_CARD, moves.usable(table))
        return
    moments.assume_copy(table, card)
    moves.take_from_hand(table, card)
    moves.pay_for_play(table, card)
    if moves.extend_labyrinth(table, card):
        doors = moves.claims(table) & moves.doors_for_series(table)
        _claim(table, lowest_bit(doors) if doors else PASS)


@compiled
def _claim(table: Table, door: int) -> None:
    """Take a series' Door, or none with PASS, and forget the known cards if that shuffles."""
    is_shuffled = table.rules.shuffle_after_failed_search and not moves.search_succeeds(table)
    if door != PASS:
        moves.pay_for_claim(table, door)
        is_shuffled = table.deck[door] > 0
        if is_shuffled:
            zones.leave_deck(table, door)
        else:
            moments.assume_door_elsewhere(table, door)
        gain(table, door)
    if is_shuffled:
        table.top.size = 0
        if is_expanded(table):
            table.bottom.size = 0


@inlined
def _pay(table: Table, penalty: int) -> None:
    """Pay a penalty, as far as it turns up no unseen card."""
    if table.drawn != NO_CARD:  # a penalty may be due with no Nightmare
        zones.discard_drawn(table)
    if penalty == REVEAL:
        table.pending = REVEAL_DUE
    elif penalty == NEW_HAND:
        lose_hand(table)
    elif symbol_of(penalty) == KEY:
        discard(table, penalty)
    else:
        moves.give_up_door(table, table.doors, penalty)


@inlined
def _open_door(table: Table, key: int) -> None:
    """Spend a Key on the drawn Door, or with PASS send the Door to Limbo."""
    if key == PASS:
        zones.send_to_limbo(table, zones.take_drawn(table))
    else:
        discard(table, key)
        moves.pay_for_opening(table, key)
        gain(table, zones.take_drawn(table))


@inlined
def _order_the_rest(table: Table, decision: int) -> None:
    """Leave the next seen card's place to be decided. A last card goes back unasked."""
    if len(table.seen) == 1:
        moves.put_back_on_top(table, 0)
    elif len(table.seen):
        leave_open(table, decision, zones.places_seen(table))


@expansion
def _apply_in_expansion(table: Table, decision: int, choice: int) -> None:
    """Make a choice in an expansion's decision, or raise ValueError if that cannot be foreseen."""
    if decision == CLAIM_DOOR:
        _claim(table, choice)
    elif decision == PUT_ON_TOP:
        moves.put_back_on_top(table, table.seen.index(choice))
        if table._rest_go_under:
            table._rest_go_under, table.placed = False, 0
        else:
            _order_the_rest(table, PUT_ON_TOP)
    elif not moments.look_past(table, decision, choice):
        raise ValueError("view.after() cannot look past this decision; see `onirim docs reference`")
