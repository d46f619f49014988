"""Each of a designer's cards and rules gets these features, whatever it does."""

from sim.compiler import Row, compiled, count_bits, each, inlined
from sim.game import zones
from sim.game.box import Table
from sim.game.cards import (
    COLOURS,
    GLYPH,
    LOCATIONS,
    NEW_CARDS,
    NIGHTMARE,
    WILD,
    bit,
    card_of,
    colour_of,
    is_in,
    symbol_of,
)
from sim.game.features.base import (
    KIND_OF,
    KNOWN_DEPTH,
    describe_known_card,
    describe_module,
    own_need,
)
from sim.game.features.blocks import WHOLE, Block, Features, block
from sim.game.new_cards import AS_A_CARD, MODULE
from sim.game.new_cards.rules import open_goals
from sim.game.outcome import MAX_OWNERS
from sim.game.zones import NEW_HAND_DUE, NOTHING

# The first six kinds of card have one block, and the next six another.
KINDS = 6
PLACE_OF = tuple(NEW_CARDS.index(card) if card in NEW_CARDS else -1 for card in range(64))
WILD_LOCATION = card_of(WILD, GLYPH)


def _two_blocks(name: str, *shape: int) -> tuple[Block, Block]:
    return block(f"new_{name}", KINDS, *shape), block(f"later_{name}", KINDS, *shape)


NEW_LEFT = _two_blocks("card_left", 9, 4)  # copies still to come; Keys held
NEW_PACE = _two_blocks("card_pace", 5, 9)  # copies still to come; cards left
NEW_HELD = _two_blocks("card_held", 3, 4)  # copies held; Nightmares left
NEW_BELOW = _two_blocks("card_below")
NEW_KNOWN = _two_blocks("card_known", KNOWN_DEPTH + 1, 4)  # depth; what will become of it
NEW_ACTING = _two_blocks("card_acting", 4, 9)  # its effects so far; its last choice
WILD_HELD = block("wild_location", 4, 5, 2)  # held; still to come; whether it may be played
# For each owner.
ON_TABLE = block("on_table", MAX_OWNERS, 4, 4)  # copies; Nightmares left
COUNTER = block("counter", MAX_OWNERS, 20)
COUNTER_PACE = block("counter_pace", MAX_OWNERS, 6, 5)  # cards left
COUNTER_BEHIND = block("counter_behind", MAX_OWNERS, 10)  # how far it is from the Labyrinth's end
PILED = block("piled", MAX_OWNERS, 5, 5)  # its cards; cards left
RULE_OPEN = block("rule_open", MAX_OWNERS, 9)  # it is on, and not complete; cards left
TRIGGER_ACTING = block("trigger_acting", MAX_OWNERS, 4, 3)  # its effects so far; its last choice
GOALS_OPEN = block("goals_open", 4, 4, 14)  # the designer's; Doors missing; cards left
# Colours are all alike to the network, but a rule may tell them apart.
COLOUR = block("colour", len(COLOURS), 3)  # Doors needed
PILED_COLOUR = block("piled_colour", MAX_OWNERS)
LAID_LAST = block("laid_last", 4, 2)  # how far back the colour was last laid; all differ since
# The lowest cards of the deck, which a new card may fetch.
LOWEST = 5
LOWEST_KIND = block("lowest_kind", LOWEST, max(KIND_OF) + 1, 2)  # height; kind; Limbo is empty
LOWEST_OF_COLOUR = block("lowest_of_colour", 2, 2, 6, 2)  # need; not the lowest; symbol; of the run


@MODULE.at(describe_module)
def _describe_new_cards(table: Table, hand: Row, features: Features) -> None:
    whole = features.groups[WHOLE]
    below = 0
    for card in table.bottom:
        below |= bit(card)
    for card in each(table._code.cards & ~LOCATIONS):
        half, kind = divmod(PLACE_OF[card], KINDS)
        left = table.deck[card] + table.limbo[card]
        if left:
            whole.add(NEW_LEFT[half], (kind, left - 1, zones.keys_in(hand)))
            whole.add(NEW_PACE[half], (kind, left - 1, table.deck_size >> 3))
        if hand[card]:
            whole.add(NEW_HELD[half], (kind, hand[card] - 1, table.deck[NIGHTMARE] // 3))
        if table.acting == card:
            whole.add(NEW_ACTING[half], (kind, max(table._steps - 1, 0), table._last_choice))
        if is_in(card, below):
            whole.add(NEW_BELOW[half], (kind,))
    if is_in(WILD_LOCATION, table._code.cards):
        may_play = 1 * (table.last_symbol != GLYPH)
        whole.add(WILD_HELD, (hand[WILD_LOCATION], table.deck[WILD_LOCATION], may_play))
    if table._has_state | table._in_force:
        _describe_owners(table, features)
    for height in range(min(len(table.bottom), LOWEST)):
        card = table.bottom.items[len(table.bottom) - 1 - height]
        whole.add(LOWEST_KIND, (height, KIND_OF[card], 1 * (table._in_limbo == 0)))
        colour = colour_of(card)
        if colour < WILD:
            is_running = 1 * (table.run > 0 and table.run_colour == colour)
            values = own_need(table, colour), height, symbol_of(card), is_running
            features.groups[colour].add(LOWEST_OF_COLOUR, values)


@compiled
def _describe_owners(table: Table, features: Features) -> None:
    """Add what lasts: cards on the table, counters, piles, rules and goals."""
    whole, pace = features.groups[WHOLE], table.deck_size >> 4
    for owner in each(table._has_state):
        if table.on_table[owner]:
            whole.add(ON_TABLE, (owner, table.on_table[owner] - 1, table.deck[NIGHTMARE] // 3))
        count = table.counters[owner]
        if count:
            whole.add(COUNTER, (owner, max(count + 3, 0)))
            whole.add(COUNTER_PACE, (owner, max(count, 0), pace))
            whole.add(COUNTER_BEHIND, (owner, max(len(table.labyrinth) - count, 0)))
        size = colours = 0
        for index in range(len(table.piled)):
            if table.piled_under.items[index] == owner:
                size, colours = size + 1, colours | bit(colour_of(table.piled.items[index]))
        if size:
            whole.add(PILED, (owner, size - 1, pace))
        for colour in each(colours & bit(len(COLOURS)) - 1):
            features.groups[colour].add(PILED_COLOUR, (owner,))
    for owner in each(table._in_force):
        whole.add(RULE_OPEN, (owner, table.deck_size >> 3))
    if table.acting and table._code.functions[table._function].moment != AS_A_CARD:
        whole.add(TRIGGER_ACTING, (table._owner, max(table._steps - 1, 0), table._last_choice))
    if open_goals(table):
        missing = table.rules.doors_to_win - table.door_count
        whole.add(GOALS_OPEN, (count_bits(open_goals(table)) - 1, missing, table.deck_size >> 2))
    for colour in range(len(COLOURS)):
        features.groups[colour].add(COLOUR, (colour, max(own_need(table, colour), 0)))
    _describe_last_laid(table, features)


@inlined
def _describe_last_laid(table: Table, features: Features) -> None:
    """Add the colours of the Labyrinth's last cards, which the base game has no use for."""
    cards, colours = table.labyrinth, 0
    for back in range(min(len(cards), 4)):
        colour = colour_of(cards.items[len(cards) - 1 - back])
        if colour < WILD and not is_in(colour, colours):
            features.groups[colour].add(LAID_LAST, (back, 1 * (count_bits(colours) == back)))
        colours |= bit(colour)


@MODULE.at(describe_known_card)
def _describe_known_new_card(table: Table, card: int, depth: int, features: Features) -> None:
    if is_in(card, table._code.cards & ~LOCATIONS):
        half, kind = divmod(PLACE_OF[card], KINDS)
        fate = table.pending if table.pending <= NEW_HAND_DUE else NOTHING
        features.groups[WHOLE].add(NEW_KNOWN[half], (kind, depth, fate))
