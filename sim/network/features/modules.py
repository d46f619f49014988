"""The features that two players, the expansions and the Incubus add."""

from sim.compiler import Row, compiled, count_bits, each, inlined, lowest_bit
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
    LOST_DREAM,
    MOON,
    NIGHTMARE,
    ONIVERSE_DOOR,
    SUN,
    TOWERS,
    WILD,
    bit,
    card_of,
    colour_of,
    is_in,
    of_colour,
    symbol_of,
)
from sim.game.decisions import A_PAIR, EVERY_COLOUR, FIVE_DOORS, LEFT, RIGHT, THREE_DOORS
from sim.game.expansions.oniverse import COPIES_OF_EACH, KINDS_OF_DENIZEN
from sim.game.pieces import goals, tower_row
from sim.game.table import HARD, Table
from sim.network.features.base import RUN_STATES, need, own_need, run_state, symbols_held
from sim.network.features.groups import WHOLE, Features, Group, family

NO_PLACE = 8
FOUR = len(COLOURS)

# For each colour.
PARTNERS_HAND = family(3, 4, 3, 3)  # by their need: Suns, Moons and Keys, shared ones included
PARTNERS_RUN = family(2, RUN_STATES, 4, 8)
SHARED = family(4, 3, 3, 3)  # who needs the colour; Suns, Moons and Keys
GLYPHS = family(4, 3, 3, 2)  # need; held; in the deck; whether a Glyph may be played
GOALS = family(NO_PLACE + 1, NO_PLACE + 1)  # its first two places among the open Goals
TOWERS_OF_COLOUR = family(2, 3, 4, 4)  # whether missing; none held, one, one that fits; left; fit
PREMONITIONS_OF_COLOUR = family(FOUR + 1, 3, 2, 2)  # its own; Doors; a pair; every colour
DOORS_CAUGHT = family(3, 3)  # apart from Lost Dreams, and with them
DOORS_BELOW = family(3)
# For the whole.
PARTNER = family(2, 7, 7, 3)  # open hands; Doors that each needs; the partner's own Keys
WILD_HAND, WILD_LEFT = family(2, 3, 3, 2), family(4, 3, 2)  # the first by the hard variant
WILD_RUN = family(3, 4, 2)  # how far back a Crossroad lies in the run; the run; hard
DEAD_ENDS = family(6, 17)  # held; still to come
PURSE = family(2, 26)  # hard; discards
TOWER_ROW = family(FOUR + 1, 3, 4, 2)  # the best stretch; what the hand adds; other Towers; hard
TOWER_EDGES = family(FOUR, 4, 4)
TOWER_AT_STAKE = family(FOUR + 1)
PREMONITION = family(FOUR, 6)  # and how many Doors would bring it about
HAPPY_DREAMS = family(9, 6)  # still to come; hidden Premonitions
ONIVERSE = family(3, 17)  # its Door held, in the deck or elsewhere; Denizens in the deck
RALLIED, STORED = family(2, KINDS_OF_DENIZEN, 2), family(2, 7)  # the partner's, or the player's
CATCHERS = family(5, 5, 2, 5)  # left; empty; whether Limbo will need one; Failsafe Books
DREAMS_MISSING = family(7, 2, 5)  # one in Limbo; catchers that hold none
CATCHER = family(3, 3, 3, 2)  # Lost Dreams, Doors, Nightmares, others
BOTTOM = family(8, 4, 3)  # cards; the Nightmares and Keys among them
INCUBUS = family(3, 2)  # its level; ready


@compiled
def dreams_left(table: Table) -> int:
    """The expansions' cards in the deck that would not stay in a hand."""
    return table.deck[LOST_DREAM] + table.deck[HAPPY_DREAM] + _denizens_left(table)


@inlined
def _denizens_left(table: Table) -> int:
    """A view counts the unused ones as in the deck."""
    unused = COPIES_OF_EACH * KINDS_OF_DENIZEN - table.rules.denizens
    return max(zones.count_of(table.deck, DENIZENS) - unused, 0) if table.rules.oniverse else 0


@compiled
def describe(table: Table, hand: Row, features: Features) -> None:
    """Add the features of each module in play."""
    rules, whole = table.rules, features.groups[WHOLE]
    if rules.coop:
        _describe_partner(table, features)
    if rules.glyphs:
        _describe_glyphs(table, hand, features)
    if rules.crossroads:
        _describe_crossroads(table, hand, whole)
    if rules.towers:
        _describe_towers(table, hand, features)
    if rules.book:
        _describe_goals(table, features)
    if rules.premonitions:
        _describe_premonitions(table, features)
    if rules.oniverse:
        _describe_oniverse(table, whole)
    if rules.dreamcatchers:
        _describe_catchers(table, features)
    if rules.incubus > 1 or table.incubus_ready:  # once spent for good, it leaves a base game
        whole.mark(INCUBUS, (rules.incubus - 1, 1 * table.incubus_ready))
    if len(table.bottom):
        _describe_bottom(table, features)


@inlined
def _describe_partner(table: Table, features: Features) -> None:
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
        group.mark(PARTNERS_HAND, (their, suns, moons, keys))
        group.mark(PARTNERS_RUN, (their, run, partner.last_symbol, symbols_held(suns, moons, keys)))
        group.mark(SHARED, ((own > 0) + 2 * (their > 0), shared[sun], shared[moon], shared[key]))
    keys = zones.keys_in(partner.hand)
    features.groups[WHOLE].mark(PARTNER, (1 * rules.open_hands, own_total, their_total, keys))


@inlined
def _describe_glyphs(table: Table, hand: Row, features: Features) -> None:
    may_play = 1 * (table.last_symbol != GLYPH)
    for colour in range(FOUR):
        glyph, needed = card_of(colour, GLYPH), own_need(table, colour)
        features.groups[colour].mark(GLYPHS, (needed, hand[glyph], table.deck[glyph], may_play))


@inlined
def _describe_crossroads(table: Table, hand: Row, whole: Group) -> None:
    sun, moon, key = card_of(WILD, SUN), card_of(WILD, MOON), card_of(WILD, KEY)
    is_hard, cards, back = table.rules.crossroads - 1, table.labyrinth, 0
    for place in range(1, table.run + 1):
        back += place * (colour_of(cards.items[len(cards) - place]) == WILD)
    whole.mark(WILD_HAND, (is_hard, hand[sun], hand[moon], hand[key]))
    whole.mark(WILD_LEFT, (table.deck[sun], table.deck[moon], table.deck[key]))
    whole.mark(WILD_RUN, (back, table.run, is_hard))
    whole.mark(DEAD_ENDS, (table.hand[DEAD_END], table.deck[DEAD_END] + table.limbo[DEAD_END]))


@compiled
def best_stretch(table: Table) -> tuple[int, int, int, int]:
    """The longest stretch of different colours at an end of the row of Towers.

    It gives its length, the Towers of the other colours, and those that fit on its left and right.
    """
    row, best = table.towers, (0, TOWERS, TOWERS, TOWERS)
    if tower_row.has_full_set(table):
        return FOUR, 0, 0, 0
    for side in range(2 * (len(row) > 0)):
        length, others = 0, TOWERS
        while length < len(row):
            tower = row.items[length if side == LEFT else len(row) - 1 - length]
            if not is_in(tower, others):
                break
            length, others = length + 1, others & ~of_colour(colour_of(tower))
        left = tower_row.neighbours(row.items[0], LEFT) & others
        right = tower_row.neighbours(row.items[len(row) - 1], RIGHT) & others
        if length > best[0]:
            is_whole = length == len(row)
            left, right = left * (is_whole or side == LEFT), right * (is_whole or side == RIGHT)
            best = length, others, left, right
    return best


@inlined
def _towers_to_add(held: int, left: int, right: int) -> int:
    """How many of the Towers held can lengthen the stretch one after another, up to two."""
    for tower in each(held & (left | right)):
        on_left = (tower_row.neighbours(tower, LEFT) | right) * is_in(tower, left)
        on_right = (tower_row.neighbours(tower, RIGHT) | left) * is_in(tower, right)
        if (on_left | on_right) & held & ~of_colour(colour_of(tower)):
            return 2
    return 1 * (held & (left | right) != 0)


@inlined
def _edge(tower: int, suns: int, moons: int) -> int:
    return is_in(tower, suns) + 2 * is_in(tower, moons)


@inlined
def _describe_towers(table: Table, hand: Row, features: Features) -> None:
    length, others, left, right = best_stretch(table)
    held, to_come = zones.kinds_in(hand) & TOWERS, zones.kinds_in(table.deck) & TOWERS
    whole, fitting, row = features.groups[WHOLE], left | right, table.towers
    for colour in range(FOUR):
        its = of_colour(colour)
        in_hand = (held & its != 0) + (held & its & fitting != 0)
        counts = count_bits(to_come & its), count_bits(to_come & its & fitting)
        is_missing = 1 * (others & its != 0)
        features.groups[colour].mark(TOWERS_OF_COLOUR, (is_missing, in_hand, counts[0], counts[1]))
    is_hard = table.rules.towers - 1
    more = _towers_to_add(held & others, left, right)
    whole.mark(TOWER_ROW, (length, more, len(row) - length, is_hard))
    if 0 < length < FOUR:
        on_left = _edge(row.items[0], tower_row.LEFT_SUNS, tower_row.LEFT_MOONS)
        on_right = _edge(row.items[len(row) - 1], tower_row.RIGHT_SUNS, tower_row.RIGHT_MOONS)
        whole.mark(TOWER_EDGES, (length, on_left, on_right))
    if table.drawn == NIGHTMARE and length and (is_hard or length < FOUR):
        whole.mark(TOWER_AT_STAKE, (length,))


@inlined
def _describe_goals(table: Table, features: Features) -> None:
    for colour in range(FOUR):
        places = goals.goals_of(table, colour) >> table.door_count  # the met ones lead the row
        later = places & (places - 1)
        first, second = lowest_bit(places | bit(NO_PLACE)), lowest_bit(later | bit(NO_PLACE))
        features.groups[colour].mark(GOALS, (first, second))
    features.groups[WHOLE].mark(PURSE, (1 * (table.rules.book == HARD), goals.discard_count(table)))


@inlined
def _describe_premonitions(table: Table, features: Features) -> None:
    face_up, whole = table.premonitions, features.groups[WHOLE]
    pair, every = 1 * is_in(A_PAIR, face_up), 1 * is_in(EVERY_COLOUR, face_up)
    most = colours_missing = 0
    for colour in range(FOUR):
        held = table.doors[colour] + table.partner.doors[colour]
        most, colours_missing = max(most, held), colours_missing + (held == 0)
        own = (colour + 1) * is_in(colour, face_up)
        features.groups[colour].mark(PREMONITIONS_OF_COLOUR, (own, held, pair, every))
    doors_away = 2 - most, 3 - table.door_count, colours_missing, 5 - table.door_count
    for premonition in (A_PAIR, THREE_DOORS, EVERY_COLOUR, FIVE_DOORS):
        if is_in(premonition, face_up):
            number = premonition - A_PAIR
            whole.mark(PREMONITION, (number, max(doors_away[number], 0)))
    happy = table.deck[HAPPY_DREAM] + table.limbo[HAPPY_DREAM]
    whole.mark(HAPPY_DREAMS, (happy, table.premonitions_hidden))


@inlined
def _describe_oniverse(table: Table, whole: Group) -> None:
    is_held = table.doors[WILD] + table.partner.doors[WILD] > 0
    whole.mark(ONIVERSE, (0 if is_held else 2 - table.deck[ONIVERSE_DOOR], _denizens_left(table)))
    for is_own in range(1 - table.rules.coop, 2):
        side = table.side if is_own else table.partner.side
        for kind in range(KINDS_OF_DENIZEN):
            if side.denizens[kind]:
                whole.mark(RALLIED, (is_own, kind, side.denizens[kind] - 1))
        for card in side.stored:
            whole.mark(STORED, (is_own, symbol_of(card)))


@inlined
def _describe_catchers(table: Table, features: Features) -> None:
    whole, left = features.groups[WHOLE], table.catchers_left
    empty, without_dreams, missing = left, left, table.rules.lost_dreams
    apart = with_dreams = 0  # a byte for each colour's Doors
    for number in range(left):
        catcher = table.catchers[number]
        if catcher.size:
            dreams, nightmares = catcher.cards[LOST_DREAM], catcher.cards[NIGHTMARE]
            doors = zones.count_of(catcher.cards, DOORS)
            others = catcher.size - dreams - doors - nightmares
            whole.mark(CATCHER, (dreams, doors, nightmares, others))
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
        features.groups[colour].mark(
            DOORS_CAUGHT, (apart >> 8 * colour & 255, with_dreams >> 8 * colour & 255)
        )
    whole.mark(CATCHERS, (left, empty, 1 * (table._in_limbo != 0), table.failsafe_books))
    whole.mark(DREAMS_MISSING, (missing, table.limbo[LOST_DREAM], without_dreams))


@inlined
def _describe_bottom(table: Table, features: Features) -> None:
    nightmares = keys = doors = 0
    for card in table.bottom:
        nightmares, keys = nightmares + (card == NIGHTMARE), keys + (symbol_of(card) == KEY)
        doors += (symbol_of(card) == DOOR) << 8 * colour_of(card)
    features.groups[WHOLE].mark(BOTTOM, (len(table.bottom) // 4, nightmares, keys))
    for colour in range(FOUR):
        if doors >> 8 * colour & 255:
            features.groups[colour].mark(DOORS_BELOW, (doors >> 8 * colour & 255,))
