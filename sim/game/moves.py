"""Which moves are legal, and what each does to the table.

Nothing here touches a hidden card, so the game and a policy's look-ahead share this code.
"""

from sim.game.cards import (
    COLOURS,
    DOOR,
    KEY,
    KEYS,
    LOCATIONS,
    NEW_HAND,
    NO_CARD,
    REVEAL,
    SUNS,
    WILD,
    bit,
    card_of,
    colour,
    is_in,
    symbol,
)
from sim.game.table import Table
from sim.native import Row, compiled, each, inlined


@inlined
def add_to_hand(table: Table, card: int) -> None:
    table.hand[card] += 1
    table.cards_in_hand += 1
    table.held |= bit(card)


@inlined
def take_from_hand(table: Table, card: int) -> None:
    left = table.hand[card] - 1
    table.hand[card] = left
    table.cards_in_hand -= 1
    table.held ^= (left == 0) << card


@inlined
def discard_from_hand(table: Table, card: int) -> None:
    take_from_hand(table, card)
    table.discards[card] += 1


@inlined
def discard_hand(table: Table) -> None:
    for card in each(table.held):
        table.discards[card] += table.hand[card]
        table.hand[card] = 0
    table.held = table.cards_in_hand = 0


@inlined
def send_to_limbo(table: Table, card: int) -> None:
    table.limbo[card] += 1
    table._in_limbo |= bit(card)


@inlined
def leave_deck(table: Table, card: int) -> None:
    table.deck[card] -= 1
    table.deck_size -= 1


@inlined
def take_drawn(table: Table) -> int:
    card = table.drawn
    table.drawn = NO_CARD
    return card


@inlined
def playable(table: Table) -> int:
    return table.held & LOCATIONS & ~(SUNS << table.last_symbol)


@inlined
def discardable(table: Table) -> int:
    return table.held


@inlined
def extend_labyrinth(table: Table, card: int) -> bool:
    """Lay a card down, and say whether it completes a series."""
    table.labyrinth.append(card)
    table.last_symbol = symbol(card)
    run = table.run * (colour(card) == table.run_colour) + 1
    table.run_colour = colour(card)
    is_series = run == table.rules.series_length
    table.run = 0 if is_series else run
    return is_series


@inlined
def keys_that_open(table: Table, door: int) -> int:
    if table.rules.any_key_opens_door:
        return table.held & KEYS
    return table.held & bit(card_of(colour(door), KEY))


@inlined
def add_door(table: Table, door: int) -> None:
    table.doors[colour(door)] += 1
    table.door_count += 1
    table.won = table.door_count == table.rules.doors_to_win


@inlined
def give_up_door(table: Table, door: int) -> None:
    table.doors[colour(door)] -= 1
    table.door_count -= 1
    send_to_limbo(table, door)


@inlined
def doors_held(table: Table) -> int:
    doors = 0
    for shade in range(len(COLOURS)):
        doors |= (table.doors[shade] > 0) << card_of(shade, DOOR)
    return doors


@inlined
def penalties(table: Table) -> int:
    payable = (table.held & KEYS) | doors_held(table) | bit(REVEAL) | bit(NEW_HAND)
    return (payable & table.rules.preferred_penalties) or (payable & table.rules.penalties)


@inlined
def places_seen(table: Table) -> int:
    return bit(len(table.seen)) - 1


@compiled
def discard_seen(table: Table, place: int) -> int:
    card = table.seen.pop(place)
    leave_deck(table, card)
    table.discards[card] += 1
    return card


@compiled
def put_back_on_top(table: Table, place: int) -> int:
    """Return a seen card beneath those already returned."""
    card = table.seen.pop(place)
    table.top.insert(table.placed, card)
    table.placed = table.placed + 1 if len(table.seen) else 0
    return card


@inlined
def stays_in_hand(card: int) -> bool:
    return is_in(card, LOCATIONS)


@inlined
def keys_in(counts: Row) -> int:
    keys = 0
    for shade in range(WILD + 1):
        keys += counts[card_of(shade, KEY)]
    return keys
