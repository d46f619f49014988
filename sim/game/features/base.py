"""Every game has features for the hand, the deck, the run, known cards and house rules."""

from sim.compiler import (
    Combine,
    Record,
    Row,
    compiled,
    copy_bytes,
    each,
    hook,
    inlined,
    is_expanded,
    temporary,
)
from sim.game import moments, zones
from sim.game.box import DEALT_CARDS, DREAMS, SETTINGS, Table, decisions_that, family, holdable
from sim.game.cards import (
    COLOURS,
    DOOR,
    DOORS,
    GLYPH,
    KEY,
    KEYS,
    KINDS,
    MOON,
    NEW_HAND,
    NIGHTMARE,
    NO_CARD,
    REVEAL,
    SUN,
    WILD,
    WILD_DOOR,
    bit,
    card_of,
    colour_of,
    is_in,
    symbol_of,
)
from sim.game.features.blocks import WHOLE, Features, Group, block
from sim.game.numbering import LATER_PENDING
from sim.game.zones import (
    ACTION_DUE,
    NEW_HAND_DUE,
    NOTHING,
    PROPHECY_DUE,
    REVEAL_DUE,
    Counts,
    Settings,
)

KNOWN_DEPTH, LAST_CARDS = 5, 16
ORDERING, PURGING, DRAFTING, MOMENTS = range(ACTION_DUE + 1, ACTION_DUE + 5)
COUNT_BITS = 4
RUN_STATES = 6  # 1 to 3 cards missing from a colour's run; or no run, and a series of 2 to 4
_FAMILIES = "lost dream", "happy dream", "denizen", "dead end"  # any later one is among the others
_KINDS = [bit(NIGHTMARE), DOORS, KEYS, *map(family, _FAMILIES), bit(NO_CARD), -1]
PURGES = decisions_that("discards_seen")
KIND_OF = tuple([is_in(card, kind) for kind in _KINDS].index(True) for card in range(KINDS))
USUAL_HAND, USUAL_SERIES, USUAL_PROPHECY, USUAL_REVEAL = (
    SETTINGS[name].default
    for name in ("hand_size", "series_length", "prophecy_size", "reveal_size")
)
OTHER_DREAMS = DREAMS & ~DEALT_CARDS & ~bit(NIGHTMARE)
EVERY_PENALTY = KEYS | DOORS | bit(REVEAL) | bit(NEW_HAND)

# For each colour, all by the Doors that it still needs.
HAND = block("hand", 4, 4, 3, 3)  # Suns, Moons and Keys held
SUNS_LEFT = block("suns_left", 4, 14)
MOONS_AND_KEYS_LEFT = block("moons_and_keys_left", 4, 8, 7)
DOORS_LEFT = block("doors_left", 5, 5, 2)  # in the deck; and whether a Key that fits is held
RUN = block("run", 3, RUN_STATES, 4, 8)  # the last symbol; which symbols are held
KNOWN = block("known", 2, KNOWN_DEPTH + 1, 6)  # depth, or not yet placed; symbol
# For a colour that has known cards, as if the hand held them already.
COMING = block("coming", 3, 4, 3, 3)
COMING_RUN = block("coming_run", 2, RUN_STATES, 4, 8)
REVEALED = block("revealed", 3, 8, 2)  # a known card that a reveal will turn up; a copy is left
COMING_DOOR = block("coming_door", 3, KNOWN_DEPTH + 1, 3)  # no Key; a known one; one held
# For the whole.
CARDS_LEFT = block("cards_left", 112)
NIGHTMARES_LEFT = block("nightmares_left", 26, 4)  # and Keys held
PACE = block("pace", 15, 26)  # Doors missing; cards left
KEYS_LEFT = block("keys_left", 24)
MOMENT = block("moment", MOMENTS, 7, 3)  # empty places; Limbo empty, with Doors, with Nightmares
LATER_MOMENT = block("later_moment", len(LATER_PENDING), 7)  # by `pending`; empty places
KNOWN_KIND = block("known_kind", KNOWN_DEPTH + 1, len(_KINDS), 4)  # and what will become of it
# For a placed Nightmare: the turns until it comes; Keys by then; those before it; cards after it.
NIGHTMARE_DUE = block("nightmare_due", KNOWN_DEPTH, 3, 3, 4)
NIGHTMARES_KNOWN = block("nightmares_known", 3, 12, 3, 5)  # cards left; Keys; Doors missing
ENDGAME = block("endgame", 5, LAST_CARDS, 4, 3)  # Doors missing; cards left; Nightmares; the run
PASSED_OVER = block("passed_over", KINDS)  # a decision that is still to come before the next card
# For the rules that are not the base game's.
HAND_SIZE = block("hand_size", 9)
PROPHECY_SIZE = block("prophecy_size", 9)
REVEAL_SIZE = block("reveal_size", 9)
SERIES_LENGTH = block("series_length", 6, 14)  # and Doors missing
PENALTIES = block("penalties", 16)
PREFERRED_PENALTY = block("preferred_penalty", 9)
ANY_KEY = block("any_key", 1)


class Hand(Record):
    """A hand, with the cards that can be used as if they were in it."""

    cards: Counts


new_hand = temporary(Hand)


@hook(Combine.NOTHING, "rules")
def describe_module(table: Table, hand: Row, features: Features) -> None:
    """Add the features of a module that is in play."""


@hook(Combine.NOTHING, "rules")
def describe_known_card(table: Table, card: int, depth: int, features: Features) -> None:
    """Add a module's features for a card that lies at a known depth, or is not yet placed."""


@compiled
def describe(table: Table, passed_over: int, features: Features) -> None:
    """Fill `features` for a position, reached by assuming a pass at a set of decisions."""
    hand = table.hand
    if is_expanded(table) and len(table.side.stored):
        hand = _with_stored_cards(table, new_hand(table).cards)
    for colour in range(len(COLOURS)):
        _describe_colour(table, hand, colour, features.groups[colour])
    _describe_whole(table, hand, features.groups[WHOLE])
    _describe_rules(table, features.groups[WHOLE])
    if len(table.top) + len(table.seen):
        _describe_known(table, hand, features)
    for decision in each(passed_over if is_expanded(table) else 0):
        features.groups[WHOLE].add(PASSED_OVER, (decision,))
    describe_module(table, hand, features)


@inlined
def _with_stored_cards(table: Table, hand: Row) -> Row:
    copy_bytes(hand, table.hand, KINDS)
    for card in table.side.stored:
        hand[card] += 1
    return hand


@inlined
def _held_cards_left(table: Table) -> int:
    """Count the cards of the deck that stay in a hand."""
    cards = table.deck_size - table.deck[NIGHTMARE] - table.deck[WILD_DOOR]
    for colour in range(len(COLOURS)):
        cards -= table.deck[card_of(colour, DOOR)]
    if is_expanded(table):
        cards -= zones.count_of(table.deck, OTHER_DREAMS) + moments.dealt_cards_left(table)
        if table.rules.new_cards:
            cards -= zones.count_of(table.deck, table._code.cards & ~table._new_held)
    return cards


@inlined
def need(rules: Settings, own: int, partners: int) -> int:
    """Count the Doors of a colour that a player can still gain, given those that each holds."""
    return rules.doors_per_colour - own - max(partners, 1) * rules.coop


@inlined
def own_need(table: Table, colour: int) -> int:
    """Count the Doors of a colour that the active player can still gain."""
    return need(table.rules, table.doors[colour], table.partner.doors[colour])


@inlined
def run_state(rules: Settings, run: int, run_colour: int, colour: int) -> int:
    """Return how far a colour is from a series."""
    is_running = (run > 0) & ((run_colour == colour) | (run_colour == WILD))
    without_run = 1 + min(max(rules.series_length, 2), 4)
    return min(rules.series_length - run, 3) - 1 if is_running else without_run


@inlined
def symbols_held(suns: int, moons: int, keys: int) -> int:
    """Return the set of symbols of which there are any."""
    return (suns > 0) << SUN | (moons > 0) << MOON | (keys > 0) << KEY


@inlined
def _describe_colour(table: Table, hand: Row, colour: int, group: Group) -> None:
    sun, moon, key = card_of(colour, SUN), card_of(colour, MOON), card_of(colour, KEY)
    needed, deck = own_need(table, colour), table.deck
    run = run_state(table.rules, table.run, table.run_colour, colour)
    group.size = 0
    group.add(HAND, (needed, hand[sun], hand[moon], hand[key]))
    group.add(SUNS_LEFT, (needed, deck[sun]))
    group.add(MOONS_AND_KEYS_LEFT, (needed, deck[moon], deck[key]))
    group.add(
        DOORS_LEFT, (needed, deck[card_of(colour, DOOR)], hand[key] + hand[card_of(WILD, KEY)])
    )
    held = symbols_held(hand[sun], hand[moon], hand[key])
    group.add(RUN, (needed, run, min(table.last_symbol, GLYPH), held))


@inlined
def _moment(table: Table) -> int:
    if len(table.seen):
        return PURGING if is_in(table.decision & KINDS - 1, PURGES) else ORDERING
    if is_expanded(table) and table.pending > ACTION_DUE:  # which has a block of its own
        return NOTHING
    return table.pending if table.turn else DRAFTING


@inlined
def _describe_whole(table: Table, hand: Row, group: Group) -> None:
    empty = max(table.rules.hand_size - table.cards_in_hand, 0)
    spare = max(_held_cards_left(table) - empty + 1, 0)  # 0: the refill cannot succeed
    nightmares = table.deck[NIGHTMARE] + table.limbo[NIGHTMARE]
    limbo = (table._in_limbo != 0) + (table.limbo[NIGHTMARE] > 0)
    group.size = 0
    group.add(CARDS_LEFT, (spare,))
    group.add(NIGHTMARES_LEFT, (nightmares, zones.keys_in(hand)))
    group.add(PACE, (table.rules.doors_to_win - table.door_count, spare >> 2))
    group.add(KEYS_LEFT, (zones.keys_in(table.deck),))
    group.add(MOMENT, (_moment(table), empty, limbo))
    if is_expanded(table) and table.pending > ACTION_DUE:
        group.add(LATER_MOMENT, (table.pending - ACTION_DUE - 1, empty))
    if spare < LAST_CARDS:
        run = table.run if own_need(table, table.run_colour) > 0 else 0
        group.add(ENDGAME, (table.rules.doors_to_win - table.door_count, spare, nightmares, run))


@inlined
def _kinds_of_penalty(choices: int) -> int:
    by_card = (choices & KEYS != 0) | (choices & DOORS != 0) << 1
    return by_card | is_in(REVEAL, choices) << 2 | is_in(NEW_HAND, choices) << 3


@inlined
def _describe_rules(table: Table, group: Group) -> None:
    rules = table.rules
    if rules.hand_size != USUAL_HAND:
        group.add(HAND_SIZE, (rules.hand_size,))
    if rules.series_length != USUAL_SERIES:
        group.add(SERIES_LENGTH, (rules.series_length, rules.doors_to_win - table.door_count))
    if rules.prophecy_size != USUAL_PROPHECY:
        group.add(PROPHECY_SIZE, (rules.prophecy_size,))
    if rules.reveal_size != USUAL_REVEAL:
        group.add(REVEAL_SIZE, (rules.reveal_size,))
    if rules.penalties != EVERY_PENALTY:
        group.add(PENALTIES, (_kinds_of_penalty(rules.penalties),))
    if rules.preferred_penalties:
        group.add(PREFERRED_PENALTY, (_kinds_of_penalty(rules.preferred_penalties),))
    if rules.any_key_opens_door:
        group.add(ANY_KEY, (0,))


@inlined
def _describe_known(table: Table, hand: Row, features: Features) -> None:
    """Add the cards that are known to lie on top, and those that are seen but not yet placed.

    `fate` is what is about to happen to them: they are drawn, revealed or looked at. Each card gets
    features by its depth, and an unplaced one by the last depth. `coming` packs a count of each
    colour's Suns, Moons and Keys among them, COUNT_BITS to each.
    """
    is_looked_at = NEW_HAND_DUE < table.pending != ACTION_DUE or _moment(table) == PURGING
    fate = 0 if table.pending == ACTION_DUE else table.pending
    if is_looked_at:
        fate = PROPHECY_DUE
    placed, coming, known = min(len(table.top), KNOWN_DEPTH), 0, 0
    for place in range(placed + len(table.seen)):
        card = table.top.items[place] if place < placed else table.seen.items[place - placed]
        depth, colour = place if place < placed else KNOWN_DEPTH, colour_of(card)
        features.groups[WHOLE].add(KNOWN_KIND, (depth, KIND_OF[card], fate))
        describe_known_card(table, card, depth, features)
        known |= bit(card)
        if colour < WILD:
            group, needed = features.groups[colour], own_need(table, colour)
            group.add(KNOWN, (needed, depth, symbol_of(card)))
            if fate == REVEAL_DUE:
                group.add(REVEALED, (needed, symbol_of(card), table.deck[card] - 1))
            if symbol_of(card) == DOOR:
                key = card_of(colour, KEY)
                group.add(COMING_DOOR, (needed, depth, 2 if hand[key] else 1 * is_in(key, known)))
            coming += (symbol_of(card) <= KEY) << COUNT_BITS * (4 * colour + (card & 3))
    if is_in(NIGHTMARE, known):
        _describe_nightmares(table, hand, placed, features.groups[WHOLE])
    if fate == REVEAL_DUE:
        return
    for colour in range(len(COLOURS)):
        counts = coming >> COUNT_BITS * 4 * colour & 0xFFF
        if counts:
            _describe_coming(table, hand, colour, counts, features.groups[colour])


@compiled
def _describe_nightmares(table: Table, hand: Row, placed: int, group: Group) -> None:
    """Add when each known Nightmare will come, and what there will be to meet it with."""
    keys, nightmares = zones.keys_in(hand), 0
    turns = 1 - max(table.rules.hand_size - table.cards_in_hand, 0)
    for place in range(placed):
        card = table.top.items[place]
        if card == NIGHTMARE:
            after = placed + len(table.seen) - place - 1
            group.add(NIGHTMARE_DUE, (max(turns, 0), keys, nightmares, after))
        turns += is_in(card, holdable(table))
        keys, nightmares = keys + is_in(card, KEYS), nightmares + (card == NIGHTMARE)
    for card in table.seen:
        keys, nightmares = keys + is_in(card, KEYS), nightmares + (card == NIGHTMARE)
    missing = table.rules.doors_to_win - table.door_count
    group.add(NIGHTMARES_KNOWN, (nightmares - 1, table.deck_size // 3, keys, missing))


@inlined
def _describe_coming(table: Table, hand: Row, colour: int, counts: int, group: Group) -> None:
    """Add a colour's hand with its known cards, whose counts are packed by symbol."""
    suns = hand[card_of(colour, SUN)] + (counts & 15)
    moons = hand[card_of(colour, MOON)] + (counts >> COUNT_BITS * MOON & 15)
    keys = hand[card_of(colour, KEY)] + (counts >> COUNT_BITS * KEY)
    needed = own_need(table, colour)
    run = run_state(table.rules, table.run, table.run_colour, colour)
    group.add(COMING, (needed, suns, moons, keys))
    group.add(COMING_RUN, (needed, run, table.last_symbol, symbols_held(suns, moons, keys)))
