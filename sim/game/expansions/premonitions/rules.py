"""The Premonitions' penalties, and the Happy Dream's effects."""

from sim.compiler import Row, compiled, each, inlined
from sim.game import deck, effects, moments, zones
from sim.game.asking import ask, ask_what_showed
from sim.game.base import OWN, PARTNERS, WHICH_COPY
from sim.game.box import Table
from sim.game.cards import (
    DOOR,
    KEYS,
    LOCATIONS,
    NIGHTMARE,
    PASS,
    RED,
    WILD,
    bit,
    card_of,
    colour_of,
    of_colour,
)
from sim.game.expansions.premonitions import (
    A_PAIR,
    BANISH,
    BANISH_PREMONITION,
    EVERY_COLOUR,
    FETCH,
    FETCH_CARD,
    FORESEE,
    FORESIGHT_DUE,
    FORFEIT_DOOR,
    FORFEIT_KEY,
    HAPPY_DREAM,
    HAPPY_EFFECT,
    MODULE,
    NEXT_PREMONITION,
    PREMONITION_SHOWN,
    PREMONITIONS,
    PURGE,
    THREE_DOORS,
    TURN_UP_DUE,
    TURNED_UP,
    TWO_BLUE,
    TWO_BROWN,
    TWO_GREEN,
    TWO_RED,
)
from sim.game.moments import Parts
from sim.game.state import LiveGame, log_event, stop_before_chance

RED_LOCATIONS = of_colour(RED) & LOCATIONS
KEYS_FORFEITED, HAPPY_LOOK = 2, 7


@MODULE.at(moments.lay_out)
def _lay_out(game: LiveGame) -> None:
    _stack_reserve(game, bit(len(PREMONITIONS)) - 1 & ~game.table.rules._premonitions_left_out)
    _turn_up(game, game.table.rules.premonitions_face_up)


@MODULE.at(moments.gather_unseen)
def _reshuffle_reserve(game: LiveGame, pool: Row) -> None:
    _stack_reserve(game, _in_reserve(game))


@compiled
def _in_reserve(game: LiveGame) -> int:
    """Return the set of Premonitions that are still face down."""
    hidden = 0
    for place in range(game.table.premonitions_hidden):
        hidden |= bit(game.reserve[place])
    return hidden


@compiled
def _stack_reserve(game: LiveGame, premonitions: int) -> None:
    """Shuffle a set of Premonitions into the reserve."""
    size = 0
    for premonition in each(premonitions):
        place = game.rng.below(size + 1)
        game.reserve[size] = game.reserve[place]
        game.reserve[place] = premonition
        size += 1
    game.table.premonitions_hidden = size


@compiled
def _turn_up(game: LiveGame, count: int) -> None:
    """Bring Premonitions from the reserve into play, as far as it lasts."""
    table = game.table
    for _ in range(min(count, table.premonitions_hidden)):
        stop_before_chance(game, TURN_UP_DUE)
        shown = game.reserve[table.premonitions_hidden - 1]
        if game.is_real:
            shown = ask_what_showed(game, PREMONITION_SHOWN, _in_reserve(game))
            _stack_reserve(game, _in_reserve(game) ^ bit(shown))
        else:
            table.premonitions_hidden -= 1
        table.premonitions |= bit(shown)
        log_event(game, TURNED_UP, shown, 0)


MODULE.at(moments.may_decline_door)(moments.always)


@MODULE.at(moments.after_door)
def _come_true(game: LiveGame) -> None:
    """Have each Premonition that is due fire once, and check the rest again."""
    table = game.table
    while table.premonitions and table.premonitions_due:
        premonition = ask(game, NEXT_PREMONITION, table.premonitions_due)
        table.premonitions ^= bit(premonition)
        _suffer(game, premonition)


@compiled
def _suffer(game: LiveGame, premonition: int) -> None:
    table = game.table
    if premonition in (TWO_RED, EVERY_COLOUR):
        _strip_deck(game, RED_LOCATIONS if premonition == TWO_RED else bit(HAPPY_DREAM))
    elif premonition == TWO_BLUE:
        _forfeit_keys(game)
    elif premonition == TWO_GREEN:
        if table.discards[NIGHTMARE]:
            table.discards[NIGHTMARE] -= 1
            zones.send_to_limbo(table, NIGHTMARE)
    elif premonition in (TWO_BROWN, A_PAIR):
        _forfeit_door(game, 1 if premonition == TWO_BROWN else 2)
    elif premonition == THREE_DOORS:
        effects.replace_hand(game)
        _turn_up(game, 1)
    else:
        _turn_up(game, 2)


@inlined
def _discard_from_deck(game: LiveGame, card: int) -> None:
    deck.take_out(game, card)
    game.table.discards[card] += 1


@compiled
def _strip_deck(game: LiveGame, cards: int) -> None:
    """Discard every card of a set from the deck, and shuffle."""
    for card in each(cards):
        while game.table.deck[card]:
            _discard_from_deck(game, card)
    deck.shuffle(game)


@compiled
def _forfeit_keys(game: LiveGame) -> None:
    """Discard from the deck two Keys of the player's choice, or all that it has, and shuffle."""
    for _ in range(KEYS_FORFEITED):
        keys = zones.kinds_in(game.table.deck) & KEYS
        if keys:
            _discard_from_deck(game, ask(game, FORFEIT_KEY, keys))
    deck.shuffle(game)


@compiled
def _forfeit_door(game: LiveGame, of_at_least: int) -> None:
    """Give up a Door, of a colour of which at least so many are held."""
    table, options = game.table, 0
    for colour in range(WILD + 1):
        options |= (table._doors_gained(colour) >= of_at_least) << card_of(colour, DOOR)
    door = table.subject = ask(game, FORFEIT_DOOR, options)
    is_own, is_partners = table.doors[colour_of(door)] > 0, table.partner.doors[colour_of(door)] > 0
    owner = ask(game, WHICH_COPY, is_own << OWN | is_partners << PARTNERS) if is_partners else OWN
    effects.give_up_door(game, table.doors if owner == OWN else table.partner.doors, door)


@MODULE.at(moments.resolve_dream)
def _resolve_dream(game: LiveGame) -> bool:
    if game.table.drawn != HAPPY_DREAM:
        return False
    _enjoy_happy_dream(game)
    return True


@compiled
def _enjoy_happy_dream(game: LiveGame) -> None:
    table = game.table
    options = bit(BANISH) if table.premonitions else 0
    if table.deck_size > 0:
        options |= bit(FORESEE) | bit(FETCH)
    effect = ask(game, HAPPY_EFFECT, options) if options else PASS
    if effect == BANISH:
        table.premonitions ^= bit(ask(game, BANISH_PREMONITION, table.premonitions))
    elif effect == FORESEE:
        _foresee(game)
    elif effect == FETCH:
        _fetch(game)
    zones.discard_drawn(table)


@compiled
def _foresee(game: LiveGame) -> None:
    """See the top cards, discard any of them, and order the rest."""
    effects.look_at_top(game, HAPPY_LOOK, FORESIGHT_DUE)
    while len(game.table.seen):
        place = ask(game, PURGE, zones.places_seen(game.table) | bit(PASS))
        if place == PASS:
            break
        zones.discard_seen(game.table, place)
    effects.put_on_top(game)


@compiled
def _fetch(game: LiveGame) -> None:
    """Search the deck for any card, shuffle, and put that card on top."""
    table = game.table
    moments.before_search(game)
    card = ask(game, FETCH_CARD, zones.kinds_in(table.deck))
    game.sought = bit(card)
    moments.after_search(game)
    game.sought = 0
    deck.take_out(game, card)
    deck.shuffle(game)
    table.deck[card] += 1
    table.deck_size += 1
    table.top.append(card | table._secret)


@MODULE.at(moments.look_past)
def _look_past(table: Table, decision: int, choice: int) -> bool:
    if decision == PURGE and choice != PASS:
        zones.discard_seen(table, table.seen.index(choice))
    return decision == PURGE


@MODULE.at(moments.describe)
def _describe(table: Table, parts: Parts) -> None:
    parts["premonitions"] = [PREMONITIONS[one] for one in each(table.premonitions)]


@MODULE.at(moments.describe_counts)
def _describe_reserve(table: Table, parts: Parts) -> None:
    parts["hidden Premonitions"] = [str(table.premonitions_hidden)]
