"""Which moves are legal, and what each does to the table.

Nothing here touches a hidden card, so the game and a policy's look-ahead share this code.
Calls into an expansion do nothing, and cost nothing, in a base game.
"""

from sim.compiler import Row, compiled, each, inlined
from sim.game import zones
from sim.game.cards import (
    ARCHITECT,
    CHROMATIC_CHAOS,
    COLOURS,
    DEAD_END,
    DOOR,
    KEY,
    KEYS,
    LOCATIONS,
    NEW_HAND,
    ONIVERSE_DOOR,
    PASS,
    REVEAL,
    SUNS,
    WILD,
    bit,
    card_of,
    colour_of,
    symbol_of,
)
from sim.game.pieces import catchers, denizens, goals, runs, sharing, tower_row
from sim.game.table import Table


@inlined
def add_to_hand(table: Table, card: int) -> None:
    """Give the player a card. In co-op it is shared if their own places are full."""
    table.hand[card] += 1
    table.cards_in_hand += 1
    table.held |= bit(card)
    sharing.share_overflow(table, card)


@inlined
def keep_or_send_to_limbo(table: Table, card: int) -> None:
    """For a fresh hand. It has no branch, since no CPU could predict one."""
    kept = 1 * zones.stays_in_hand(card)
    table.hand[card] += kept
    table.cards_in_hand += kept
    table.held |= kept << card
    table.limbo[card] += 1 - kept
    table._in_limbo |= 1 - kept << card
    sharing.share_overflow(table, card)


@inlined
def take_from_hand(table: Table, card: int) -> None:
    """Remove one copy of a held card; the caller puts it somewhere."""
    left = table.hand[card] - 1
    table.hand[card] = left
    table.cards_in_hand -= 1
    table.held ^= (left == 0) << card


@inlined
def discard_from_hand(table: Table, card: int) -> None:
    """Move one copy of a held card to the discard pile, with no further effect."""
    take_from_hand(table, card)
    table.discards[card] += 1


@inlined
def discard_hand(table: Table) -> None:
    """Move every card in hand to the discard pile, shared ones included."""
    for card in each(table.held):
        table.discards[card] += table.hand[card]
        table.hand[card] = 0
    table.held = table.cards_in_hand = 0
    sharing.clear_shared(table)


@inlined
def usable(table: Table) -> int:
    """The cards that can be played, paid or discarded."""
    return (table.held | denizens.stored_cards(table)) & ~bit(DEAD_END)


@inlined
def playable(table: Table) -> int:
    """The set of cards that may be laid next in the Labyrinth."""
    barred = 0 if denizens.has(table, ARCHITECT) else SUNS << table.last_symbol
    return usable(table) & LOCATIONS & ~(barred | runs.barred_crossroads(table))


@inlined
def extend_labyrinth(table: Table, card: int) -> bool:
    """Lay a card down, and say whether it completes a series."""
    denizens.spend_architect(table, card)
    table.labyrinth.append(card)
    table.last_symbol = symbol_of(card)
    table.run = table.run * (colour_of(card) == table.run_colour) + 1
    table.run_colour = colour_of(card)
    runs.recount(table)
    is_series = table.run == table.rules.series_length
    runs.mark_series(table, is_series)
    table.run *= not is_series
    return is_series


@inlined
def doors_needed(table: Table, colour: int) -> int:
    """The Doors of a colour that the player can still gain."""
    needed = (
        table.rules.doors_per_colour - table.doors[colour] - sharing.doors_barred(table, colour)
    )
    return needed * (colour < len(COLOURS)) + denizens.door_needed(table, colour)


@inlined
def doors_for_series(table: Table) -> int:
    """The Doors that the series just completed looks for, wherever they are."""
    return (bit(card_of(table.run_colour, DOOR)) | bit(ONIVERSE_DOOR)) & ~sharing.barred(table)


@inlined
def search_succeeds(table: Table) -> bool:
    """Whether the deck holds a Door that the series just completed looks for."""
    return doors_for_series(table) & zones.doors_in(table.deck) != 0


@inlined
def claims(table: Table) -> int:
    """The Doors that a series may take, and PASS if it may take none."""
    wanted = doors_for_series(table) | denizens.doors_by_chaos(table)
    doors = wanted & (zones.doors_in(table.deck) | catchers.doors_caught(table))
    rules = table.rules
    may_decline = rules.coop or rules.book > 0 or rules.premonitions or not search_succeeds(table)
    return doors | (may_decline << PASS)


@inlined
def keys_that_fit(table: Table, door: int) -> int:
    """The set of Keys that match a Door, whether or not they are held."""
    if table.rules.any_key_opens_door or door == ONIVERSE_DOOR:
        return KEYS
    return bit(card_of(colour_of(door), KEY)) | bit(card_of(WILD, KEY))


@inlined
def keys_that_open(table: Table, door: int) -> int:
    """The set of Keys that the player could spend on a Door now."""
    keys = KEYS if denizens.has(table, CHROMATIC_CHAOS) else keys_that_fit(table, door)
    return 0 if bit(door) & sharing.barred(table) else usable(table) & keys


@inlined
def add_door(table: Table, door: int) -> bool:
    """Gain a Door, and say whether it is kept."""
    if goals.offer_door(table, door):
        zones.send_to_limbo(table, door)
        return False
    table.doors[colour_of(door)] += 1
    table.door_count += 1
    check_win(table)
    return True


@inlined
def check_win(table: Table) -> None:
    """Bring `won` up to date: it takes every Door, and whatever the expansions ask for."""
    table.won = table.door_count == table.rules.doors_to_win and not (
        tower_row.are_unfinished(table) or catchers.dreams_missing(table) > 0
    )


@inlined
def give_up_door(table: Table, doors: Row, door: int) -> None:
    """`doors` are the player's or the partner's."""
    doors[colour_of(door)] -= 1
    table.door_count -= 1
    zones.send_to_limbo(table, door)
    goals.reopen_goal(table, door)


@inlined
def penalties(table: Table) -> int:
    """The set of choices with which the player may pay for a Nightmare now."""
    payable = (usable(table) & KEYS) | zones.doors_held(table.doors) | bit(REVEAL) | bit(NEW_HAND)
    return (payable & table.rules.preferred_penalties) or (payable & table.rules.penalties)


@compiled
def put_back_on_top(table: Table, place: int) -> int:
    """Return a seen card beneath those already returned."""
    card = table.seen.pop(place)
    table.top.insert(table.placed, card | sharing.secret_mark(table))
    table.placed = table.placed + 1 if len(table.seen) else 0
    return card
