"""What the known top of the deck will bring, and when.

A card's depth says little by itself. What counts is the refill in which it arrives, whether a
shuffle comes first, and how soon it lets a series be completed. That is worked out here roughly: a
Key is spent wherever it can be, and otherwise each turn makes room for one card.
"""

from typing import Annotated

from sim.compiler import Combine, Record, Row, compiled, hook, inlined, temporary
from sim.game import zones
from sim.game.box import Table, holdable
from sim.game.cards import (
    COLOURS,
    DOORS,
    GLYPH,
    KEY,
    KEYS,
    NIGHTMARE,
    TOWER,
    WILD,
    card_of,
    colour_of,
    is_in,
    symbol_of,
)
from sim.network.features.blocks import WHOLE, Features, block
from sim.network.features.counting import KIND_COUNT, KIND_OF, need

FOLLOWED = 6  # known cards
# A card's fate is the number of the refill that brings it, counting this one as 0, or one of these.
LATE, SHUFFLED, BEHIND_NIGHTMARE, FATES = range(4, 8)
OPENED = TOWER + 1  # in the place of a symbol, for a Door that meets its Key
NEVER = 7  # as the turns until a series

ARRIVAL = block("arrival", 2, FATES, OPENED + 1)  # need; fate; symbol
ARRIVAL_KIND = block("arrival_kind", FATES, KIND_COUNT, 2)  # whether a series may shuffle first
# Need; turns; known cards that its shuffle would lose, and whether a Nightmare is among them.
SERIES_DUE = block("series_due", 3, NEVER, 3, 2)
PARTNERS_SERIES_DUE = block("partners_series_due", 3, NEVER, 3, 2)
SOONEST_SERIES = block("soonest_series", 4, NEVER + 1, 12)  # Doors missing; turns; cards left


class Timeline(Record):
    """The fate of each of the first known cards."""

    size: int
    fates: Annotated[Row, 8]


new_timeline = temporary(Timeline)


@hook(Combine.FIRST, "rules")
def keeps_order(table: Table) -> bool:  # type: ignore[empty-body]
    """Say whether Limbo would be cleared with no shuffle."""


@compiled
def describe_timeline(table: Table, hand: Row, features: Features) -> None:
    """Add the fates of the cards that are known to lie on top, and the series that they allow."""
    timeline = new_timeline()
    _follow_cards(table, hand, timeline, features)
    soonest, rules = NEVER, table.rules
    for colour in range(len(COLOURS)):
        group, theirs = features.groups[colour], table.partner.doors[colour] if rules.coop else 0
        needed = need(rules, table.doors[colour], theirs)
        if needed > 0:
            run = table.run if table.run_colour in (colour, WILD) else 0
            turns = _series_due(table, timeline, hand, colour, run, table.last_symbol, 0)
            if turns < NEVER:
                lost, dodged = _shuffled_after(table, timeline, turns)
                group.add(SERIES_DUE, (needed, turns, lost, dodged))
                soonest = min(soonest, turns)
        if rules.coop and need(rules, theirs, table.doors[colour]) > 0:
            soonest = min(soonest, _describe_partners_series(table, timeline, colour, features))
    whole = features.groups[WHOLE]
    for place in range(timeline.size):
        fate = timeline.fates[place]
        kind = KIND_OF[table.top.items[place]]
        whole.add(ARRIVAL_KIND, (fate, kind, 1 * (soonest <= fate <= LATE)))
    missing = rules.doors_to_win - table.door_count
    whole.add(SOONEST_SERIES, (missing - 1, soonest, table.deck_size >> 1))


@compiled
def _describe_partners_series(
    table: Table, timeline: Timeline, colour: int, features: Features
) -> int:
    partner = table.partner
    run = partner.run if partner.run_colour in (colour, WILD) else 0
    turns = _series_due(table, timeline, partner.hand, colour, run, partner.last_symbol, 1)
    if turns < NEVER:
        needed = need(table.rules, partner.doors[colour], table.doors[colour])
        lost, dodged = _shuffled_after(table, timeline, turns)
        features.groups[colour].add(PARTNERS_SERIES_DUE, (needed, turns, lost, dodged))
    return turns


@inlined
def _follow_cards(table: Table, hand: Row, timeline: Timeline, features: Features) -> None:
    """Draw the known cards in thought, and note each one's fate."""
    timeline.size = min(len(table.top), FOLLOWED)
    room, refill, fate = table.rules.hand_size - table.cards_in_hand, 0, 0
    keys, spare_keys = zones.kinds_in(hand) & KEYS, zones.keys_in(hand)
    in_limbo = table._in_limbo != 0
    for place in range(timeline.size):
        card = table.top.items[place]
        colour, symbol = colour_of(card), symbol_of(card)
        if room <= 0 and fate < SHUFFLED:
            room, refill = 1, refill + 1
            fate = SHUFFLED if in_limbo and not keeps_order(table) else min(refill, LATE)
        timeline.fates[place] = fate
        if is_in(card, holdable(table)):
            room, keys, spare_keys = room - 1, keys | 1 << card, spare_keys + (symbol == KEY)
        elif is_in(card, DOORS) and spare_keys and is_in(card_of(colour, KEY), keys):
            room, keys, spare_keys = room + 1, keys ^ 1 << card_of(colour, KEY), spare_keys - 1
            symbol = OPENED
        elif is_in(card, DOORS):
            in_limbo = True
        elif card == NIGHTMARE and spare_keys:
            room, spare_keys = room + 1, spare_keys - 1
        elif card == NIGHTMARE and fate < SHUFFLED:
            fate = BEHIND_NIGHTMARE
        if colour < WILD:
            needed = table.rules.doors_per_colour - table._doors_gained(colour)
            features.groups[colour].add(ARRIVAL, (needed, timeline.fates[place], symbol))


@inlined
def _series_due(
    table: Table, timeline: Timeline, hand: Row, colour: int, run: int, last: int, player: int
) -> int:
    """Return in how many turns a player can complete a series with known cards, or NEVER.

    `player` is 1 for a partner, who moves next. Neighbours must differ, so a symbol can fill at
    most every other place of those that are missing.
    """
    missing, players = table.rules.series_length - run, 1 + table.rules.coop
    usable = taken = 0  # `taken` has a byte for each symbol
    for symbol in range(GLYPH + 1):
        copies = hand[card_of(colour, symbol)]
        copies += table.shared[card_of(colour, symbol)] if player else 0
        copies = min(copies, (missing + (symbol != last)) >> 1)
        usable, taken = usable + copies, taken | copies << 8 * symbol
    soonest = players * missing - player
    if usable >= missing:
        return min(soonest, NEVER)
    for place in range(timeline.size):
        card, fate = table.top.items[place], timeline.fates[place]
        symbol = symbol_of(card)
        is_drawn = fate <= LATE and fate & (players - 1) == player
        if is_drawn and colour_of(card) == colour and symbol <= GLYPH:
            usable += taken >> 8 * symbol & 255 < (missing + (symbol != last)) >> 1
            taken += 1 << 8 * symbol
            if usable == missing:
                return min(max(soonest, fate + players), NEVER)
    return NEVER


@inlined
def _shuffled_after(table: Table, timeline: Timeline, turns: int) -> tuple[int, int]:
    """Count the known cards that a shuffle in so many turns would lose, and their Nightmares."""
    cards = nightmares = 0
    for place in range(timeline.size):
        if turns <= timeline.fates[place] <= LATE:
            cards, nightmares = cards + 1, nightmares + (table.top.items[place] == NIGHTMARE)
    return cards, nightmares
