"""Which moves are legal, and what each does to the table.

Nothing here touches a hidden card, so the game and a policy's look-ahead share this code.
"""

from sim.compiler import Row, compiled, each, expansion, inlined, is_expanded
from sim.game import moments, zones
from sim.game.box import STUCK, Table, holdable
from sim.game.cards import (
    DOOR,
    DOORS,
    KEY,
    KEYS,
    LOCATIONS,
    NEW_HAND,
    PASS,
    REVEAL,
    SUNS,
    WILD,
    WILD_DOOR,
    WILD_KEY,
    bit,
    card_of,
    colour_of,
    is_in,
    symbol_of,
)


@inlined
def add_to_hand(table: Table, card: int) -> None:
    """Give the player a card."""
    table.hand[card] += 1
    table.cards_in_hand += 1
    table.held |= bit(card)
    moments.after_taking(table, card)


@inlined
def keep_or_send_to_limbo(table: Table, card: int) -> None:
    """Place a card drawn for a fresh hand. This has no branch, since no CPU could predict one."""
    kept = 1 * is_in(card, holdable(table))
    table.hand[card] += kept
    table.cards_in_hand += kept
    table.held |= kept << card
    table.limbo[card] += 1 - kept
    table._in_limbo |= 1 - kept << card
    moments.after_taking(table, card)


@inlined
def take_from_hand(table: Table, card: int) -> None:
    """Remove one copy of a held card, which the caller puts somewhere."""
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
    """Move every card in hand to the discard pile."""
    for card in each(table.held):
        table.discards[card] += table.hand[card]
        table.hand[card] = 0
    table.held = table.cards_in_hand = 0
    moments.after_losing_hand(table)


@inlined
def usable(table: Table) -> int:
    """Return the set of cards that can be played, paid or discarded."""
    return (table.held | moments.cards_beside_hand(table)) & ~STUCK


@inlined
def playable(table: Table) -> int:
    """Return the set of cards that may be laid next in the Labyrinth."""
    barred = 0 if moments.may_repeat_symbol(table) else SUNS << table.last_symbol
    return usable(table) & LOCATIONS & ~(barred | moments.barred_plays(table))


@expansion
def pay_for_play(table: Table, card: int) -> int:
    """Spend and return the card that makes a play legal, or return 0 if none is needed."""
    return moments.pay_to_repeat(table) if symbol_of(card) == table.last_symbol else 0


@inlined
def extend_labyrinth(table: Table, card: int) -> bool:
    """Lay a card down, and say whether it completes a series."""
    table.labyrinth.append(card)
    table.last_symbol = symbol_of(card)
    table.run = table.run * (colour_of(card) == table.run_colour) + 1
    table.run_colour = colour_of(card)
    moments.after_laying(table)
    is_series = table.run == table.rules.series_length
    table.run *= not is_series
    return is_series


@inlined
def doors_needed(table: Table, colour: int) -> int:
    """Count the Doors of a colour that the player can still gain."""
    return _doors_missing(table, colour) + moments.more_doors_needed(table, colour)


@inlined
def _doors_missing(table: Table, colour: int) -> int:
    return (table.rules.doors_per_colour - table.doors[colour]) * (colour < WILD)


@inlined
def doors_for_series(table: Table) -> int:
    """Return the set of Doors that the series just completed looks for, wherever they are."""
    return (bit(card_of(table.run_colour, DOOR)) | bit(WILD_DOOR)) & ~moments.barred_doors(table)


@inlined
def search_succeeds(table: Table) -> bool:
    """Return whether the deck holds a Door that the series just completed looks for."""
    return doors_for_series(table) & zones.doors_in(table.deck) != 0


@inlined
def claims(table: Table) -> int:
    """Return the set of Doors that a series may take, with PASS if it may take none."""
    wanted = doors_for_series(table)
    if moments.may_ignore_colour(table):
        wanted = DOORS & ~moments.barred_doors(table)
    doors = wanted & (zones.doors_in(table.deck) | moments.doors_elsewhere(table))
    return doors | (moments.may_decline_door(table) or not search_succeeds(table)) << PASS


@expansion
def pay_for_claim(table: Table, door: int) -> int:
    """Spend and return the card that lets a series take a Door, or return 0 if none is needed."""
    return 0 if is_in(door, doors_for_series(table)) else moments.pay_to_ignore_colour(table)


@inlined
def keys_that_fit(table: Table, door: int) -> int:
    """Return the set of Keys that match a Door, whether or not they are held."""
    if table.rules.any_key_opens_door or door == WILD_DOOR:
        return KEYS
    return bit(card_of(colour_of(door), KEY)) | bit(WILD_KEY)


@inlined
def keys_that_open(table: Table, door: int) -> int:
    """Return the set of Keys that the player could spend on a Door now."""
    keys = KEYS if moments.may_ignore_colour(table) else keys_that_fit(table, door)
    return 0 if bit(door) & moments.barred_doors(table) else usable(table) & keys


@expansion
def pay_for_opening(table: Table, key: int) -> int:
    """Spend and return the card that lets a Key open the drawn Door, or 0 if none is needed."""
    fits = is_in(key, keys_that_fit(table, table.drawn))
    return 0 if fits else moments.pay_to_ignore_colour(table)


@inlined
def add_door(table: Table, door: int) -> bool:
    """Gain a Door, and say whether it is kept."""
    if moments.refuses_door(table, door):
        zones.send_to_limbo(table, door)
        return False
    table.doors[colour_of(door)] += 1
    table.door_count += 1
    check_win(table)
    return True


@inlined
def check_win(table: Table) -> None:
    """Bring `won` up to date. A win takes every Door, and whatever the expansions ask for."""
    table.won = table.door_count == table.rules.doors_to_win and not moments.blocks_win(table)


@inlined
def give_up_door(table: Table, doors: Row, door: int) -> None:
    """Send a Door to Limbo from `doors`, which are the player's or the partner's."""
    doors[colour_of(door)] -= 1
    table.door_count -= 1
    zones.send_to_limbo(table, door)
    moments.after_losing_door(table, door)


@inlined
def penalties(table: Table) -> int:
    """Return the set of choices with which the player may pay for a Nightmare now."""
    payable = (usable(table) & KEYS) | zones.doors_held(table.doors) | bit(REVEAL) | bit(NEW_HAND)
    return (payable & table.rules.preferred_penalties) or (payable & table.rules.penalties)


@compiled
def put_back_on_top(table: Table, place: int) -> int:
    """Put a seen card on the deck, beneath those already put back, and return it."""
    card = table.seen.pop(place)
    table.top.insert(table.placed, card | table._secret if is_expanded(table) else card)
    table.placed = table.placed + 1 if len(table.seen) else 0
    return card
