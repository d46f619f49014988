"""These are the features that co-op, the expansions and the Incubus add, each with its blocks."""

from sim.compiler import Row, compiled, count_bits, each, handles, inlined, lowest_bit
from sim.game import moves, zones
from sim.game.box import Table
from sim.game.cards import (
    COLOURS,
    DOOR,
    DOORS,
    GLYPH,
    KEY,
    MOON,
    NIGHTMARE,
    SUN,
    WILD,
    bit,
    card_of,
    colour_of,
    is_in,
    of_colour,
    symbol_of,
)
from sim.game.expansions import (
    book,
    coop,
    crossroads,
    dreamcatchers,
    glyphs,
    incubus,
    oniverse,
    premonitions,
    towers,
)
from sim.game.expansions.crossroads import DEAD_END
from sim.game.expansions.dreamcatchers import LOST_DREAM
from sim.game.expansions.oniverse import KINDS_OF_DENIZEN, ONIVERSE_DOOR
from sim.game.expansions.premonitions import (
    A_PAIR,
    EVERY_COLOUR,
    FIVE_DOORS,
    HAPPY_DREAM,
    THREE_DOORS,
)
from sim.game.expansions.towers import LEFT, RIGHT, TOWERS
from sim.game.zones import HARD
from sim.network.features.base import (
    KNOWN_DEPTH,
    RUN_STATES,
    denizens_left,
    describe_known_card,
    describe_module,
    need,
    own_need,
    run_state,
    symbols_held,
)
from sim.network.features.blocks import WHOLE, Features, block

FOUR = len(COLOURS)

PARTNERS_HAND = block("partners_hand", 3, 4, 3, 3)  # their need; Suns, Moons and Keys
PARTNERS_RUN = block("partners_run", 2, RUN_STATES, 4, 8)
SHARED = block("shared", 4, 3, 3, 3)  # who needs the colour; Suns, Moons and Keys
PARTNER = block("partner", 2, 7, 7, 3)  # open hands; Doors that each needs; the partner's Keys


@coop.MODULE.at(describe_module)
def _describe_partner(table: Table, hand: Row, features: Features) -> None:
    partner, shared, rules = table.partner, table.shared, table.rules
    own_total = their_total = 0
    for colour in range(FOUR):
        sun, moon, key = card_of(colour, SUN), card_of(colour, MOON), card_of(colour, KEY)
        own, their = (
            own_need(table, colour),
            need(rules, partner.doors[colour], table.doors[colour]),
        )
        own_total, their_total = own_total + own, their_total + their
        suns, moons = partner.hand[sun] + shared[sun], partner.hand[moon] + shared[moon]
        keys, group = partner.hand[key] + shared[key], features.groups[colour]
        run = run_state(rules, partner.run, partner.run_colour, colour)
        group.add(PARTNERS_HAND, (their, suns, moons, keys))
        group.add(PARTNERS_RUN, (their, run, partner.last_symbol, symbols_held(suns, moons, keys)))
        group.add(SHARED, ((own > 0) + 2 * (their > 0), shared[sun], shared[moon], shared[key]))
    keys = zones.keys_in(partner.hand)
    features.groups[WHOLE].add(PARTNER, (1 * rules.open_hands, own_total, their_total, keys))


PARTNERS_KNOWN = block("partners_known", 2, KNOWN_DEPTH + 1, 6, 3)  # and empty places in the hand


@coop.MODULE.at(describe_known_card)
def _describe_known_for_partner(table: Table, card: int, depth: int, features: Features) -> None:
    colour = colour_of(card)
    if colour < WILD:
        their = need(table.rules, table.partner.doors[colour], table.doors[colour])
        empty = max(table.rules.hand_size - table.cards_in_hand, 0)
        features.groups[colour].add(PARTNERS_KNOWN, (their, depth, symbol_of(card), empty))


GLYPHS = block("glyphs", 4, 3, 3, 2)  # need; held; in the deck; whether a Glyph may be played


@glyphs.MODULE.at(describe_module)
def _describe_glyphs(table: Table, hand: Row, features: Features) -> None:
    may_play = 1 * (table.last_symbol != GLYPH)
    for colour in range(FOUR):
        glyph, needed = card_of(colour, GLYPH), own_need(table, colour)
        features.groups[colour].add(GLYPHS, (needed, hand[glyph], table.deck[glyph], may_play))


WILD_HAND = block("wild_hand", 2, 3, 3, 2)  # hard; Suns, Moons and Keys
WILD_LEFT = block("wild_left", 4, 3, 2)
WILD_RUN = block("wild_run", 3, 4, 2)  # how far back a Crossroad lies in the run; the run; hard
DEAD_ENDS = block("dead_ends", 6, 17)  # held; still to come


@crossroads.MODULE.at(describe_module)
def _describe_crossroads(table: Table, hand: Row, features: Features) -> None:
    whole = features.groups[WHOLE]
    sun, moon, key = card_of(WILD, SUN), card_of(WILD, MOON), card_of(WILD, KEY)
    is_hard, cards, back = table.rules.crossroads - 1, table.labyrinth, 0
    for place in range(1, table.run + 1):
        back += place * (colour_of(cards.items[len(cards) - place]) == WILD)
    whole.add(WILD_HAND, (is_hard, hand[sun], hand[moon], hand[key]))
    whole.add(WILD_LEFT, (table.deck[sun], table.deck[moon], table.deck[key]))
    whole.add(WILD_RUN, (back, table.run, is_hard))
    whole.add(DEAD_ENDS, (table.hand[DEAD_END], table.deck[DEAD_END] + table.limbo[DEAD_END]))


# Whether a colour is missing; none held, one, or one that fits; those to come; those that fit.
TOWERS_OF_COLOUR = block("towers_of_colour", 2, 3, 4, 4)
TOWER_ROW = block("tower_row", FOUR + 1, 3, 4, 2)  # best stretch; what the hand adds; others; hard
TOWER_EDGES = block("tower_edges", FOUR, 4, 4)
TOWER_AT_STAKE = block("tower_at_stake", FOUR + 1)
TOWER_PACE = block("tower_pace", FOUR + 1, 8, 12)  # Nightmares left; cards left
TOWERS_HELD = block("towers_held", FOUR + 1, 4, 3)  # all of them; those of a missing colour
KNOWN_TOWER = block("known_tower", KNOWN_DEPTH + 1, 3)  # of no use; of a missing colour; it fits


@compiled
def best_stretch(table: Table) -> tuple[int, int, int, int]:
    """Find the longest stretch of different colours at an end of the row of Towers.

    Return its length, the Towers of the other colours, and those that fit on its left and right.
    """
    row, best = table.towers, (0, TOWERS, TOWERS, TOWERS)
    if table.has_tower_set:
        return FOUR, 0, 0, 0
    for side in range(2 * (len(row) > 0)):
        length, others = 0, TOWERS
        while length < len(row):
            tower = row.items[length if side == LEFT else len(row) - 1 - length]
            if not is_in(tower, others):
                break
            length, others = length + 1, others & ~of_colour(colour_of(tower))
        left = towers.neighbours(row.items[0], LEFT) & others
        right = towers.neighbours(row.items[len(row) - 1], RIGHT) & others
        if length > best[0]:
            is_whole = length == len(row)
            left, right = left * (is_whole or side == LEFT), right * (is_whole or side == RIGHT)
            best = length, others, left, right
    return best


@inlined
def _towers_to_add(held: int, left: int, right: int) -> int:
    """Count the Towers held that can lengthen the stretch one after another, up to two."""
    for tower in each(held & (left | right)):
        on_left = (towers.neighbours(tower, LEFT) | right) * is_in(tower, left)
        on_right = (towers.neighbours(tower, RIGHT) | left) * is_in(tower, right)
        if (on_left | on_right) & held & ~of_colour(colour_of(tower)):
            return 2
    return 1 * (held & (left | right) != 0)


@inlined
def _edge(tower: int, suns: int, moons: int) -> int:
    return is_in(tower, suns) + 2 * is_in(tower, moons)


@towers.MODULE.at(describe_module)
def _describe_towers(table: Table, hand: Row, features: Features) -> None:
    length, others, left, right = best_stretch(table)
    held, to_come = zones.kinds_in(hand) & TOWERS, zones.kinds_in(table.deck) & TOWERS
    whole, fitting, row = features.groups[WHOLE], left | right, table.towers
    for colour in range(FOUR):
        its = of_colour(colour)
        in_hand = (held & its != 0) + (held & its & fitting != 0)
        counts = count_bits(to_come & its), count_bits(to_come & its & fitting)
        is_missing = 1 * (others & its != 0)
        features.groups[colour].add(TOWERS_OF_COLOUR, (is_missing, in_hand, counts[0], counts[1]))
    is_hard = table.rules.towers - 1
    more = _towers_to_add(held & others, left, right)
    whole.add(TOWER_ROW, (length, more, len(row) - length, is_hard))
    whole.add(TOWER_PACE, (length, table.deck[NIGHTMARE], table.deck_size >> 3))
    whole.add(TOWERS_HELD, (length, count_bits(held), count_bits(held & others)))
    if 0 < length < FOUR:
        on_left = _edge(row.items[0], towers.LEFT_SUNS, towers.LEFT_MOONS)
        on_right = _edge(row.items[len(row) - 1], towers.RIGHT_SUNS, towers.RIGHT_MOONS)
        whole.add(TOWER_EDGES, (length, on_left, on_right))
    if table.drawn == NIGHTMARE and length and (is_hard or length < FOUR):
        whole.add(TOWER_AT_STAKE, (length,))


@towers.MODULE.at(describe_known_card)
def _describe_known_tower(table: Table, card: int, depth: int, features: Features) -> None:
    if is_in(card, TOWERS):
        _, others, left, right = best_stretch(table)
        use = is_in(card, others) + is_in(card, left | right)
        features.groups[colour_of(card)].add(KNOWN_TOWER, (depth, use))


NO_PLACE = 8
GOALS = block("goals", NO_PLACE + 1, NO_PLACE + 1)  # a colour's first two among the open Goals
GOAL_AND_RUN = block("goal_and_run", 4, RUN_STATES, 8, 2)  # symbols held; a swap can be paid
KNOWN_GOAL = block("known_goal", KNOWN_DEPTH + 1, 3, 2, 2)  # a known Door's Goal; Key; swap
DISCARDS = block("discards", 2, 26)  # hard; cards to pay with
SPELLS_LEFT_OUT = block("spells_left_out", 8, 4)  # the set of them; cards to pay with


@book.MODULE.at(describe_module)
def _describe_goals(table: Table, hand: Row, features: Features) -> None:
    can_swap = 1 * (table.discard_count >= table.spell_cost(book.PLANNING))
    for colour in range(FOUR):
        places = table._goals_of(colour) >> table.door_count  # the met ones lead the row
        later = places & (places - 1)
        first, second = lowest_bit(places | bit(NO_PLACE)), lowest_bit(later | bit(NO_PLACE))
        features.groups[colour].add(GOALS, (first, second))
        run = run_state(table.rules, table.run, table.run_colour, colour)
        sun, moon, key = card_of(colour, SUN), card_of(colour, MOON), card_of(colour, KEY)
        held = symbols_held(hand[sun], hand[moon], hand[key])
        place = min(first, 2) if places else 3
        features.groups[colour].add(GOAL_AND_RUN, (place, run, held, can_swap))
    features.groups[WHOLE].add(DISCARDS, (1 * (table.rules.book == HARD), table.discard_count))
    left_out = table.rules._book_left_out
    if left_out:
        features.groups[WHOLE].add(SPELLS_LEFT_OUT, (left_out, table.discard_count // 5))


@book.MODULE.at(describe_known_card)
def _describe_known_goal(table: Table, card: int, depth: int, features: Features) -> None:
    if symbol_of(card) == DOOR:
        place = lowest_bit(table._goals_of(colour_of(card)) >> table.door_count | bit(NO_PLACE))
        has_key = 1 * (moves.keys_that_open(table, card) != 0)
        can_swap = 1 * (table.discard_count >= table.spell_cost(book.PLANNING))
        features.groups[WHOLE].add(KNOWN_GOAL, (depth, place, has_key, can_swap))


# A colour's own Premonition; its Doors; whether a pair, and every colour, is face up.
PREMONITIONS_OF_COLOUR = block("premonitions_of_colour", FOUR + 1, 3, 2, 2)
PREMONITION = block("premonition", FOUR, 6)  # and how many Doors would bring it about
HAPPY_DREAMS = block("happy_dreams", 9, 6)  # still to come; hidden Premonitions


@premonitions.MODULE.at(describe_module)
def _describe_premonitions(table: Table, hand: Row, features: Features) -> None:
    face_up, whole = table.premonitions, features.groups[WHOLE]
    pair, every = 1 * is_in(A_PAIR, face_up), 1 * is_in(EVERY_COLOUR, face_up)
    most = colours_missing = 0
    for colour in range(FOUR):
        held = table._doors_gained(colour)
        most, colours_missing = max(most, held), colours_missing + (held == 0)
        own = (colour + 1) * is_in(colour, face_up)
        features.groups[colour].add(PREMONITIONS_OF_COLOUR, (own, held, pair, every))
    doors_away = 2 - most, 3 - table.door_count, colours_missing, 5 - table.door_count
    for premonition in (A_PAIR, THREE_DOORS, EVERY_COLOUR, FIVE_DOORS):
        if is_in(premonition, face_up):
            number = premonition - A_PAIR
            whole.add(PREMONITION, (number, max(doors_away[number], 0)))
    happy = table.deck[HAPPY_DREAM] + table.limbo[HAPPY_DREAM]
    whole.add(HAPPY_DREAMS, (happy, table.premonitions_hidden))


ONIVERSE = block("oniverse", 3, 17)  # its Door held, in the deck or elsewhere; Denizens to come
RALLIED = block("rallied", 2, KINDS_OF_DENIZEN, 2)  # the partner's, or the player's
STORED = block("stored", 2, 7)


@oniverse.MODULE.at(describe_module)
def _describe_oniverse(table: Table, hand: Row, features: Features) -> None:
    whole = features.groups[WHOLE]
    is_held = table._doors_gained(WILD) > 0
    whole.add(ONIVERSE, (0 if is_held else 2 - table.deck[ONIVERSE_DOOR], denizens_left(table)))
    for is_own in range(1 - table.rules.coop, 2):
        side = table.side if is_own else table.partner.side
        for kind in range(KINDS_OF_DENIZEN):
            if side.denizens[kind]:
                whole.add(RALLIED, (is_own, kind, side.denizens[kind] - 1))
        for card in side.stored:
            whole.add(STORED, (is_own, symbol_of(card)))


KNOWN_DENIZEN = block("known_denizen", KINDS_OF_DENIZEN)


@oniverse.MODULE.at(describe_known_card)
def _describe_known_denizen(table: Table, card: int, depth: int, features: Features) -> None:
    if is_in(card, oniverse.DENIZENS):
        features.groups[WHOLE].add(KNOWN_DENIZEN, (card - oniverse.ARCHITECT,))


DOORS_CAUGHT = block("doors_caught", 3, 3)  # apart from Lost Dreams, and with them
CATCHERS = block("catchers", 5, 5, 2, 5)  # left; empty; whether Limbo needs one; Failsafe Books
DREAMS_MISSING = block("dreams_missing", 7, 2, 5)  # one in Limbo; catchers that hold none
DREAM_PACE = block("dream_pace", 5, 5, 20)  # Lost Dreams and Doors missing; cards left
CATCHER_ROOM = block("catcher_room", 5, 5, 8, 3)  # missing; empty; Doors in the deck; Books
LIMBO = block("limbo", 3, 3, 2, 3)  # its Lost Dreams, Doors and Nightmares; empty catchers
CAUGHT_RUN = block("caught_run", 3, RUN_STATES, 2)  # of a colour with a Door on a catcher
CATCHER = block("catcher", 3, 3, 3, 2)  # Lost Dreams, Doors, Nightmares, others


@dreamcatchers.MODULE.at(describe_module)
def _describe_catchers(table: Table, hand: Row, features: Features) -> None:
    whole, left = features.groups[WHOLE], table.catchers_left
    empty, without_dreams, missing = left, left, table.rules.lost_dreams
    apart = with_dreams = 0  # a byte for each colour's Doors
    for number in range(left):
        catcher = table.catchers[number]
        if catcher.size:
            dreams, nightmares = catcher.cards[LOST_DREAM], catcher.cards[NIGHTMARE]
            doors = zones.count_of(catcher.cards, DOORS)
            others = catcher.size - dreams - doors - nightmares
            whole.add(CATCHER, (dreams, doors, nightmares, others))
            empty, without_dreams, missing = (
                empty - 1,
                without_dreams - (dreams > 0),
                missing - dreams,
            )
            for colour in range(FOUR):
                caught = catcher.cards[card_of(colour, DOOR)] << 8 * colour
                apart, with_dreams = (
                    apart + caught * (dreams == 0),
                    with_dreams + caught * (dreams > 0),
                )
    for colour in range(FOUR):
        alone, beside = apart >> 8 * colour & 255, with_dreams >> 8 * colour & 255
        features.groups[colour].add(DOORS_CAUGHT, (alone, beside))
        if alone + beside:
            run = run_state(table.rules, table.run, table.run_colour, colour)
            features.groups[colour].add(CAUGHT_RUN, (alone, run, beside))
    doors_missing, limbo = table.rules.doors_to_win - table.door_count, table.limbo
    whole.add(DREAM_PACE, (missing, doors_missing, table.deck_size >> 2))
    doors = zones.count_of(table.deck, DOORS)
    whole.add(CATCHER_ROOM, (missing, empty, doors, table.failsafe_books))
    if table._in_limbo:
        doors = zones.count_of(limbo, DOORS)
        whole.add(LIMBO, (limbo[LOST_DREAM], doors, limbo[NIGHTMARE], empty))
    whole.add(CATCHERS, (left, empty, 1 * (table._in_limbo != 0), table.failsafe_books))
    whole.add(DREAMS_MISSING, (missing, table.limbo[LOST_DREAM], without_dreams))


INCUBUS = block("incubus", 3, 2)  # its level; ready


@incubus.MODULE.at(describe_module)
def _describe_incubus(table: Table, hand: Row, features: Features) -> None:
    if table.rules.incubus > 1 or table.incubus_ready:  # once spent for good, it leaves a base game
        features.groups[WHOLE].add(INCUBUS, (table.rules.incubus - 1, 1 * table.incubus_ready))


DOORS_BELOW = block("doors_below", 3)
BOTTOM = block("bottom", 8, 4, 3)  # cards; the Nightmares and Keys among them
DREAMS_BELOW = block("dreams_below", 3, 3)  # Lost Dreams and Happy Dreams


@handles(describe_module, "_has_modules")
def _describe_bottom(table: Table, hand: Row, features: Features) -> None:
    if not len(table.bottom):
        return
    nightmares = keys = doors = lost = happy = 0
    for card in table.bottom:
        nightmares, keys = nightmares + (card == NIGHTMARE), keys + (symbol_of(card) == KEY)
        doors += (symbol_of(card) == DOOR) << 8 * colour_of(card)
        lost, happy = lost + (card == LOST_DREAM), happy + (card == HAPPY_DREAM)
    if lost + happy:
        features.groups[WHOLE].add(DREAMS_BELOW, (lost, happy))
    features.groups[WHOLE].add(BOTTOM, (len(table.bottom) // 4, nightmares, keys))
    for colour in range(FOUR):
        if doors >> 8 * colour & 255:
            features.groups[colour].add(DOORS_BELOW, (doors >> 8 * colour & 255,))
