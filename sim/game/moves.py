"""Which moves are legal, and what each does to the table.

Nothing here touches a hidden card, so the game and a policy's look-ahead share this code.
Calls into an expansion do nothing, and cost nothing, in a base game.
"""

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
    NO_CARD,
    ONIVERSE_DOOR,
    PASS,
    REVEAL,
    SUNS,
    TOWERS,
    TREASURE_KEEPER,
    WILD,
    bit,
    card_of,
    colour,
    is_in,
    symbol,
)
from sim.game.expansions import book, coop, crossroads, dreamcatchers, oniverse, runs, towers
from sim.game.table import Table
from sim.native import Row, compiled, each, inlined


@inlined
def add_to_hand(table: Table, card: int) -> None:
    table.hand[card] += 1
    table.cards_in_hand += 1
    table.held |= bit(card)
    coop.share_overflow(table, card)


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
    coop.clear_shared(table)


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
def discard_drawn(table: Table) -> None:
    table.discards[take_drawn(table)] += 1


@inlined
def usable(table: Table) -> int:
    """The cards that can be played, paid or discarded."""
    return (table.held | oniverse.stored_cards(table)) & ~bit(DEAD_END)


@inlined
def playable(table: Table) -> int:
    barred = 0 if oniverse.has(table, ARCHITECT) else SUNS << table.last_symbol
    return usable(table) & LOCATIONS & ~(barred | crossroads.barred(table))


@inlined
def extend_labyrinth(table: Table, card: int) -> bool:
    """Lay a card down, and say whether it completes a series."""
    oniverse.spend_architect(table, card)
    table.labyrinth.append(card)
    table.last_symbol = symbol(card)
    table.run = table.run * (colour(card) == table.run_colour) + 1
    table.run_colour = colour(card)
    runs.recount(table)
    is_series = table.run == table.rules.series_length
    runs.mark_series(table, is_series)
    table.run *= not is_series
    return is_series


@inlined
def doors_needed(table: Table, shade: int) -> int:
    """The Doors of a colour that the player can still gain."""
    needed = table.rules.doors_per_colour - table.doors[shade] - coop.doors_barred(table, shade)
    return needed * (shade < len(COLOURS)) + oniverse.door_needed(table, shade)


@inlined
def doors_in(counts: Row) -> int:
    doors = 0
    for shade in range(WILD + 1):
        doors |= (counts[card_of(shade, DOOR)] > 0) << card_of(shade, DOOR)
    return doors


@inlined
def doors_for_series(table: Table) -> int:
    """The Doors that the series just completed looks for, wherever they are."""
    return (bit(card_of(table.run_colour, DOOR)) | bit(ONIVERSE_DOOR)) & ~coop.barred(table)


@inlined
def search_succeeds(table: Table) -> bool:
    return doors_for_series(table) & doors_in(table.deck) != 0


@inlined
def claims(table: Table) -> int:
    """The Doors that a series may take, and PASS if it may take none."""
    wanted = doors_for_series(table) | oniverse.doors_by_chaos(table)
    doors = wanted & (doors_in(table.deck) | dreamcatchers.doors_caught(table))
    rules = table.rules
    may_decline = rules.coop or rules.book > 0 or rules.premonitions or not search_succeeds(table)
    return doors | (may_decline << PASS)


@inlined
def keys_that_fit(table: Table, door: int) -> int:
    if table.rules.any_key_opens_door or door == ONIVERSE_DOOR:
        return KEYS
    return bit(card_of(colour(door), KEY)) | bit(card_of(WILD, KEY))


@inlined
def keys_that_open(table: Table, door: int) -> int:
    keys = KEYS if oniverse.has(table, CHROMATIC_CHAOS) else keys_that_fit(table, door)
    return 0 if bit(door) & coop.barred(table) else usable(table) & keys


@inlined
def add_door(table: Table, door: int) -> bool:
    """Gain a Door, and say whether it is kept."""
    if book.turns_away(table, door):
        send_to_limbo(table, door)
        return False
    table.doors[colour(door)] += 1
    table.door_count += 1
    check_win(table)
    return True


@inlined
def check_win(table: Table) -> None:
    table.won = table.door_count == table.rules.doors_to_win and not (
        towers.are_unfinished(table) or dreamcatchers.dreams_missing(table) > 0
    )


@inlined
def give_up_door(table: Table, doors: Row, door: int) -> None:
    """`doors` are the player's or the partner's."""
    doors[colour(door)] -= 1
    table.door_count -= 1
    send_to_limbo(table, door)
    book.reopen_goal(table, door)


@inlined
def doors_held(doors: Row) -> int:
    held = 0
    for shade in range(WILD + 1):
        held |= (doors[shade] > 0) << card_of(shade, DOOR)
    return held


@inlined
def penalties(table: Table) -> int:
    payable = (usable(table) & KEYS) | doors_held(table.doors) | bit(REVEAL) | bit(NEW_HAND)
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
    table.top.insert(table.placed, card | coop.secret_mark(table))
    table.placed = table.placed + 1 if len(table.seen) else 0
    return card


@inlined
def stays_in_hand(card: int) -> bool:
    return is_in(card, LOCATIONS | TOWERS | bit(DEAD_END))


@compiled
def kinds_in(counts: Row) -> int:
    """The set of cards of which a row of counts has any."""
    kinds = 0
    for card in range(TREASURE_KEEPER + 1):
        kinds |= (counts[card] > 0) << card
    return kinds


@compiled
def count_of(counts: Row, cards: int) -> int:
    """How many cards of a set a row of counts has."""
    total = 0
    for card in each(cards):
        total += counts[card]
    return total


@inlined
def keys_in(counts: Row) -> int:
    keys = 0
    for shade in range(WILD + 1):
        keys += counts[card_of(shade, KEY)]
    return keys
