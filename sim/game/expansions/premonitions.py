"""Happy Dreams and Dark Premonitions."""

from sim.compiler import compiled, each, expansion, inlined
from sim.game import deck, hand, penalties, zones
from sim.game.asking import ask
from sim.game.cards import (
    COLOURS,
    DOOR,
    GLYPH,
    HAPPY_DREAM,
    KEYS,
    NIGHTMARE,
    PASS,
    RED,
    bit,
    card_of,
    colour_of,
)
from sim.game.decisions import (
    A_PAIR,
    BANISH,
    BANISH_PREMONITION,
    EVERY_COLOUR,
    FETCH,
    FETCH_CARD,
    FIVE_DOORS,
    FORESEE,
    FORFEIT_DOOR,
    FORFEIT_KEY,
    HAPPY_EFFECT,
    NEXT_PREMONITION,
    OWN,
    PARTNERS,
    PREMONITIONS,
    PURGE,
    THREE_DOORS,
    TWO_BLUE,
    TWO_BROWN,
    TWO_GREEN,
    TWO_RED,
    WHICH_COPY,
)
from sim.game.events import TURNED_UP
from sim.game.expansions import dreamcatchers, looks
from sim.game.state import LiveGame, log_event, stop_if_blind
from sim.game.table import FORESIGHT_DUE, TURN_UP_DUE, Table

RED_LOCATIONS = bit(card_of(RED, GLYPH) + 1) - 1
KEYS_FORFEITED = 2
HAPPY_LOOK = 7


@compiled
def lay_out(game: LiveGame) -> None:
    """Shuffle the Premonitions, and turn the first ones face up."""
    if not game.table.rules.premonitions:
        return
    deck.stack_reserve(game, bit(len(PREMONITIONS)) - 1)
    _turn_up(game, game.table.rules.premonitions_face_up)


@compiled
def _turn_up(game: LiveGame, count: int) -> None:
    """Bring Premonitions from the reserve into play, as far as it lasts."""
    table = game.table
    for _ in range(min(count, table.premonitions_hidden)):
        stop_if_blind(game, TURN_UP_DUE)
        table.premonitions_hidden -= 1
        table.premonitions |= bit(game.reserve[table.premonitions_hidden])
        log_event(game, TURNED_UP, game.reserve[table.premonitions_hidden], 0)


@inlined
def _held(table: Table, colour: int) -> int:
    """The Doors of a colour that both players hold between them."""
    return table.doors[colour] + table.partner.doors[colour]


@compiled
def due(table: Table) -> int:
    """The face-up Premonitions whose Doors are held."""
    pairs, has_every_colour = 0, True
    for colour in range(len(COLOURS)):
        pairs |= (_held(table, colour) >= 2) << colour  # TWO_RED to TWO_BROWN follow the colours
        has_every_colour &= _held(table, colour) > 0
    by_count = (table.door_count >= 3) << THREE_DOORS | (table.door_count >= 5) << FIVE_DOORS
    met = pairs | (pairs != 0) << A_PAIR | has_every_colour << EVERY_COLOUR | by_count
    return table.premonitions & met


@expansion
def come_true(game: LiveGame) -> None:
    """After a Door is gained: each one due fires once, and the rest are checked again."""
    table = game.table
    while table.premonitions and due(table):
        premonition = ask(game, NEXT_PREMONITION, due(table))
        table.premonitions ^= bit(premonition)
        _suffer(game, premonition)


@compiled
def _suffer(game: LiveGame, premonition: int) -> None:
    """Carry out a Premonition's penalty."""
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
        hand.replace(game)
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
    """Discard from the deck two Keys of the player's choice, or all that it has; then shuffle."""
    for _ in range(KEYS_FORFEITED):
        keys = zones.kinds_in(game.table.deck) & KEYS
        if keys:
            _discard_from_deck(game, ask(game, FORFEIT_KEY, keys))
    deck.shuffle(game)


@compiled
def _forfeit_door(game: LiveGame, of_at_least: int) -> None:
    """Give up a Door, of a colour of which at least so many are held."""
    table, options = game.table, 0
    for colour in range(len(COLOURS) + 1):
        options |= (_held(table, colour) >= of_at_least) << card_of(colour, DOOR)
    door = table.subject = ask(game, FORFEIT_DOOR, options)
    is_own, is_partners = table.doors[colour_of(door)] > 0, table.partner.doors[colour_of(door)] > 0
    owner = ask(game, WHICH_COPY, is_own << OWN | is_partners << PARTNERS) if is_partners else OWN
    penalties.give_up_door(game, table.doors if owner == OWN else table.partner.doors, door)


@compiled
def enjoy_happy_dream(game: LiveGame) -> None:
    """Carry out the effect that the player picks for the drawn Happy Dream."""
    table = game.table
    effects = (table.premonitions != 0) << BANISH | (table.deck_size > 0) * (
        bit(FORESEE) | bit(FETCH)
    )
    effect = ask(game, HAPPY_EFFECT, effects) if effects else PASS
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
    looks.at_top(game, HAPPY_LOOK, FORESIGHT_DUE)
    while len(game.table.seen):
        place = ask(game, PURGE, zones.places_seen(game.table) | bit(PASS))
        if place == PASS:
            break
        zones.discard_seen(game.table, place)
    looks.put_on_top(game)


@compiled
def _fetch(game: LiveGame) -> None:
    """Search the deck for any card, shuffle, and put that card on top."""
    table = game.table
    card = ask(game, FETCH_CARD, zones.kinds_in(table.deck))
    game.sought = bit(card)
    dreamcatchers.free_after_search(game)
    game.sought = 0
    deck.take_out(game, card)
    deck.shuffle(game)
    table.deck[card] += 1
    table.deck_size += 1
    table.top.append(card | table._secret)
