"""What the table will show after a choice, up to the moment when an unseen card turns up."""

from sim.compiler import compiled, expansion, inlined, is_expanded, lowest_bit
from sim.game import moves, zones
from sim.game.cards import GLYPH, KEY, NEW_HAND, NO_CARD, PASS, REVEAL, TOWER, symbol_of
from sim.game.decisions import (
    BUILD_TOWER,
    CLAIM_DOOR,
    COLLAPSE,
    DISCARD_CARD,
    ESCAPE,
    INCANTATION,
    NO_DECISION,
    OPEN_DOOR,
    PAY_NIGHTMARE,
    PLAY_CARD,
    PROPHECY_DISCARD,
    PROPHECY_ORDER,
    PURGE,
    PUT_ON_TOP,
    RALLY,
    TOWER_SIDE,
)
from sim.game.expansions import copies, dreamcatchers, oniverse, towers
from sim.game.pieces import tower_row
from sim.game.table import (
    INCANTATION_DUE,
    LOOK_DUE,
    NEW_HAND_DUE,
    PROPHECY_DUE,
    REVEAL_DUE,
    Table,
)


@compiled
def apply(table: Table, choice: int) -> None:
    """Make a legal choice. A decision of the same kind that follows at once is left open."""
    decision = table.decision
    leave_open(table, NO_DECISION, 0)
    if decision == PLAY_CARD:
        _play(table, choice)
    elif decision == DISCARD_CARD:
        _discard(table, choice)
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
def _discard_from_hand(table: Table, card: int) -> None:
    copies.assume(table, card)
    moves.discard_from_hand(table, card)


@inlined
def _play(table: Table, card: int) -> None:
    """Lay a card down and take any Door that it earns; PASS opens the discard instead."""
    if card == PASS:
        leave_open(table, DISCARD_CARD, moves.usable(table))
        return
    copies.assume(table, card)
    moves.take_from_hand(table, card)
    if moves.extend_labyrinth(table, card):
        doors = moves.claims(table) & moves.doors_for_series(table)
        _claim(table, lowest_bit(doors) if doors else PASS)


@compiled
def _claim(table: Table, door: int) -> None:
    """Take a series' Door, or none with PASS, and forget the known cards if that shuffles."""
    is_shuffled = table.rules.shuffle_after_failed_search and not moves.search_succeeds(table)
    if door != PASS:
        oniverse.spend_chaos_on_series(table, door)
        is_shuffled = not dreamcatchers.assume_door(table, door)
        if is_shuffled:
            zones.leave_deck(table, door)
        _gain(table, door)
    if is_shuffled:
        table.top.size = 0
        if is_expanded(table):
            table.bottom.size = 0


@inlined
def _gain(table: Table, door: int) -> None:
    """Add a Door, or note that the Goals turned it away."""
    if not moves.add_door(table, door):
        table.missed_goal = True


@inlined
def _discard(table: Table, card: int) -> None:
    """Discard as the action, and note any look at the deck that this earns."""
    _discard_from_hand(table, card)
    if table.deck_size and symbol_of(card) == KEY:
        table.pending = PROPHECY_DUE
    elif is_expanded(table) and table.deck_size and symbol_of(card) in (GLYPH, TOWER):
        table.pending = INCANTATION_DUE if symbol_of(card) == GLYPH else LOOK_DUE


@inlined
def _pay(table: Table, penalty: int) -> None:
    """Pay a penalty, as far as it turns up no unseen card."""
    if table.drawn != NO_CARD:  # the Incubus has a penalty paid with no Nightmare
        zones.discard_drawn(table)
    if penalty == REVEAL:
        table.pending = REVEAL_DUE
    elif penalty == NEW_HAND:
        _lose_hand(table)
    elif symbol_of(penalty) == KEY:
        _discard_from_hand(table, penalty)
    else:
        moves.give_up_door(table, table.doors, penalty)


@inlined
def _lose_hand(table: Table) -> None:
    """Discard the hand, and note that a fresh one is due."""
    moves.discard_hand(table)
    table.pending = NEW_HAND_DUE


@inlined
def _open_door(table: Table, key: int) -> None:
    """Spend a Key on the drawn Door, or with PASS send the Door to Limbo."""
    if key == PASS:
        zones.send_to_limbo(table, zones.take_drawn(table))
    else:
        _discard_from_hand(table, key)
        oniverse.spend_chaos_on_key(table, key)
        _gain(table, zones.take_drawn(table))


@inlined
def _order_the_rest(table: Table, decision: int) -> None:
    """Leave the next seen card's place to be decided; a last card goes back unasked."""
    if len(table.seen) == 1:
        moves.put_back_on_top(table, 0)
    elif len(table.seen):
        leave_open(table, decision, zones.places_seen(table))


@expansion
def _apply_in_expansion(table: Table, decision: int, choice: int) -> None:
    """`apply` for the expansions' decisions; ValueError for one that it cannot see past."""
    if decision == CLAIM_DOOR:
        _claim(table, choice)
    elif decision == PUT_ON_TOP:
        _put_on_top(table, choice)
    elif decision == TOWER_SIDE:
        towers.place(table, table.subject, choice)
    elif decision == COLLAPSE:
        towers.collapse(table, choice)
    elif decision == RALLY:
        if choice != PASS:
            _discard_from_hand(table, choice)
        oniverse.settle_denizen(table, choice != PASS)
    elif decision not in (BUILD_TOWER, ESCAPE, INCANTATION, PURGE):
        raise ValueError(
            "view.after() cannot look past this decision; see `onirim docs expansions`"
        )
    elif choice != PASS:
        _accept(table, decision, choice)


@inlined
def _put_on_top(table: Table, card: int) -> None:
    moves.put_back_on_top(table, table.seen.index(card))
    if table._rest_go_under:
        table._rest_go_under, table.placed = False, 0
    else:
        _order_the_rest(table, PUT_ON_TOP)


@compiled
def _accept(table: Table, decision: int, choice: int) -> None:
    """Take up an escape, a purge, an Incantation's Door or the building of a Tower."""
    if decision == ESCAPE:
        _lose_hand(table)
    elif decision == PURGE:
        zones.discard_seen(table, table.seen.index(choice))
    elif decision == INCANTATION:
        zones.leave_deck(table, table.seen.pop(table.seen.index(choice)))
        _gain(table, choice)
    else:
        copies.assume(table, choice)
        moves.take_from_hand(table, choice)
        table.subject = choice
        leave_open(table, TOWER_SIDE, tower_row.sides(table, choice))
