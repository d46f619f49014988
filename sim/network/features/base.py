"""The features of every game: the hand, the deck, the run, known cards and house rules."""

from sim.compiler import Row, compiled, inlined
from sim.game import zones
from sim.game.cards import (
    COLOURS,
    DEAD_END,
    DENIZENS,
    DOOR,
    DOORS,
    GLYPH,
    HAPPY_DREAM,
    KEY,
    KEYS,
    KINDS,
    LOST_DREAM,
    MOON,
    NEW_HAND,
    NIGHTMARE,
    NO_CARD,
    ONIVERSE_DOOR,
    REVEAL,
    SUN,
    WILD,
    bit,
    card_of,
    colour_of,
    is_in,
    symbol_of,
)
from sim.game.decisions import PURGE
from sim.game.rules import SETTINGS
from sim.game.table import ACTION_DUE, NEW_HAND_DUE, PROPHECY_DUE, Settings, Table
from sim.network.features.groups import WHOLE, Features, Group, family

KNOWN_DEPTH = 5
ORDERING, PURGING, DRAFTING, MOMENTS = range(ACTION_DUE + 1, ACTION_DUE + 5)
RUN_STATES = 6  # 1 to 3 cards missing from a colour's run; or no run, and a series of 2 to 4
_KINDS = [bit(NIGHTMARE), DOORS, KEYS, bit(LOST_DREAM), bit(HAPPY_DREAM), DENIZENS, bit(DEAD_END)]
_KINDS += [bit(NO_CARD), -1]
KIND_OF = tuple([is_in(card, kind) for kind in _KINDS].index(True) for card in range(KINDS))
USUAL_HAND, USUAL_SERIES, USUAL_PROPHECY, USUAL_REVEAL = (
    SETTINGS[name].default
    for name in ("hand_size", "series_length", "prophecy_size", "reveal_size")
)
EVERY_PENALTY = KEYS | DOORS | bit(REVEAL) | bit(NEW_HAND)

# For each colour, all by the Doors that it still needs.
HAND = family(4, 4, 3, 3)  # Suns, Moons and Keys held
SUNS_LEFT = family(4, 14)
MOONS_AND_KEYS_LEFT = family(4, 8, 7)
DOORS_LEFT = family(5, 5, 2)  # in the deck; and whether a Key that fits is held
RUN = family(3, RUN_STATES, 4, 8)  # the last symbol; which symbols are held
KNOWN = family(2, KNOWN_DEPTH + 1, 6)  # depth, or not yet placed; symbol
# For the whole.
CARDS_LEFT = family(112)
NIGHTMARES_LEFT = family(26, 4)  # and Keys held
PACE = family(15, 26)  # Doors missing; cards left
KEYS_LEFT = family(24)
MOMENT = family(MOMENTS, 7, 3)  # empty places; Limbo empty, with Doors, with Nightmares
KNOWN_KIND = family(KNOWN_DEPTH + 1, len(_KINDS), 4)  # and what will become of it
# For the rules that are not the base game's.
HAND_SIZE, PROPHECY_SIZE, REVEAL_SIZE = (family(9) for _ in range(3))
SERIES_LENGTH = family(6, 14)  # and Doors missing
PENALTIES, PREFERRED_PENALTY, ANY_KEY = family(16), family(9), family(1)


@inlined
def describe(table: Table, hand: Row, cards_left: int, features: Features) -> None:
    """`hand` includes stored cards, and `cards_left` counts those of the deck that stay in one."""
    for colour in range(len(COLOURS)):
        _describe_colour(table, hand, colour, features.groups[colour])
    _describe_whole(table, hand, cards_left, features.groups[WHOLE])
    _describe_rules(table, features.groups[WHOLE])
    for depth in range(min(len(table.top), KNOWN_DEPTH)):
        _describe_known(table, table.top.items[depth], depth, features)
    for card in table.seen:
        _describe_known(table, card, KNOWN_DEPTH, features)


@inlined
def held_cards_left(table: Table) -> int:
    """The cards of a base game's deck that stay in a hand."""
    cards = table.deck_size - table.deck[NIGHTMARE] - table.deck[ONIVERSE_DOOR]
    for colour in range(len(COLOURS)):
        cards -= table.deck[card_of(colour, DOOR)]
    return cards


@inlined
def need(rules: Settings, own: int, partners: int) -> int:
    """How many more Doors of a colour a player can gain, given those that each player holds."""
    return rules.doors_per_colour - own - max(partners, 1) * rules.coop


@inlined
def own_need(table: Table, colour: int) -> int:
    """That of the active player."""
    return need(table.rules, table.doors[colour], table.partner.doors[colour])


@inlined
def run_state(rules: Settings, run: int, run_colour: int, colour: int) -> int:
    """How far a colour is from a series."""
    is_running = (run > 0) & ((run_colour == colour) | (run_colour == WILD))
    without_run = 1 + min(max(rules.series_length, 2), 4)
    return min(rules.series_length - run, 3) - 1 if is_running else without_run


@inlined
def symbols_held(suns: int, moons: int, keys: int) -> int:
    """The set of symbols of which there are any."""
    return (suns > 0) << SUN | (moons > 0) << MOON | (keys > 0) << KEY


@inlined
def _describe_colour(table: Table, hand: Row, colour: int, group: Group) -> None:
    sun, moon, key = card_of(colour, SUN), card_of(colour, MOON), card_of(colour, KEY)
    needed, deck = own_need(table, colour), table.deck
    run = run_state(table.rules, table.run, table.run_colour, colour)
    group.size = 0
    group.mark(HAND, (needed, hand[sun], hand[moon], hand[key]))
    group.mark(SUNS_LEFT, (needed, deck[sun]))
    group.mark(MOONS_AND_KEYS_LEFT, (needed, deck[moon], deck[key]))
    group.mark(
        DOORS_LEFT, (needed, deck[card_of(colour, DOOR)], hand[key] + hand[card_of(WILD, KEY)])
    )
    held = symbols_held(hand[sun], hand[moon], hand[key])
    group.mark(RUN, (needed, run, min(table.last_symbol, GLYPH), held))


@inlined
def _moment(table: Table) -> int:
    if len(table.seen):
        return PURGING if table.decision == PURGE else ORDERING
    return table.pending if table.turn else DRAFTING


@inlined
def _describe_whole(table: Table, hand: Row, cards_left: int, group: Group) -> None:
    empty = max(table.rules.hand_size - table.cards_in_hand, 0)
    spare = max(cards_left - empty + 1, 0)  # 0: the refill cannot succeed
    nightmares = table.deck[NIGHTMARE] + table.limbo[NIGHTMARE]
    limbo = (table._in_limbo != 0) + (table.limbo[NIGHTMARE] > 0)
    group.size = 0
    group.mark(CARDS_LEFT, (spare,))
    group.mark(NIGHTMARES_LEFT, (nightmares, zones.keys_in(hand)))
    group.mark(PACE, (table.rules.doors_to_win - table.door_count, spare >> 2))
    group.mark(KEYS_LEFT, (zones.keys_in(table.deck),))
    group.mark(MOMENT, (_moment(table), empty, limbo))


@inlined
def _kinds_of_penalty(choices: int) -> int:
    by_card = (choices & KEYS != 0) | (choices & DOORS != 0) << 1
    return by_card | is_in(REVEAL, choices) << 2 | is_in(NEW_HAND, choices) << 3


@inlined
def _describe_rules(table: Table, group: Group) -> None:
    rules = table.rules
    if rules.hand_size != USUAL_HAND:
        group.mark(HAND_SIZE, (rules.hand_size,))
    if rules.series_length != USUAL_SERIES:
        group.mark(SERIES_LENGTH, (rules.series_length, rules.doors_to_win - table.door_count))
    if rules.prophecy_size != USUAL_PROPHECY:
        group.mark(PROPHECY_SIZE, (rules.prophecy_size,))
    if rules.reveal_size != USUAL_REVEAL:
        group.mark(REVEAL_SIZE, (rules.reveal_size,))
    if rules.penalties != EVERY_PENALTY:
        group.mark(PENALTIES, (_kinds_of_penalty(rules.penalties),))
    if rules.preferred_penalties:
        group.mark(PREFERRED_PENALTY, (_kinds_of_penalty(rules.preferred_penalties),))
    if rules.any_key_opens_door:
        group.mark(ANY_KEY, (0,))


@compiled
def _describe_known(table: Table, card: int, depth: int, features: Features) -> None:
    """Add a card that is known to lie at some depth, or is seen and not yet placed."""
    if colour_of(card) < WILD:
        needed = own_need(table, colour_of(card))
        features.groups[colour_of(card)].mark(KNOWN, (needed, depth, symbol_of(card)))
    is_looked_at = NEW_HAND_DUE < table.pending < ACTION_DUE or _moment(table) == PURGING
    fate = PROPHECY_DUE if is_looked_at else table.pending * (table.pending != ACTION_DUE)
    features.groups[WHOLE].mark(KNOWN_KIND, (depth, KIND_OF[card], fate))
