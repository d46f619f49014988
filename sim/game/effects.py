"""The effects that cards are made of: draws, looks at the deck, Doors and penalties."""

from sim.compiler import Row, compiled, inlined, is_expanded
from sim.game import moments, moves, showing, zones
from sim.game.asking import ask
from sim.game.base import PAY_NIGHTMARE, PROPHECY_DISCARD, PROPHECY_ORDER, PUT_ON_TOP, PUT_UNDER
from sim.game.box import STUCK, holdable
from sim.game.cards import KEY, KEYS, NEW_HAND, NIGHTMARE, NO_CARD, REVEAL, is_in, symbol_of
from sim.game.events import (
    DOOR_GAINED,
    DRAW,
    FROM_BOTTOM,
    FROM_TOP,
    LOOK,
    NIGHTMARE_PAID,
    PROPHECY,
    PUT_BACK,
    REVEALED,
    SEEN_DISCARDED,
)
from sim.game.outcome import (
    EARLY_DRAWS,
    LAST_DOOR_TURN,
    OUT_IN_FRESH_HAND,
    PAID_DOOR,
    PAID_HAND,
    PAID_KEY,
    PAID_REVEAL,
    count_door_change,
)
from sim.game.state import LiveGame, end, end_if_won, log_event, stop_before_chance
from sim.game.zones import NEW_HAND_DUE, PROPHECY_DUE, REVEAL_DUE

USUAL_LOOK = 5


@inlined
def has_room(game: LiveGame) -> bool:
    """Return whether the hand is short of its full size."""
    return game.table.cards_in_hand < game.table.rules.hand_size


@inlined
def draw(game: LiveGame, ending_if_empty: int) -> int:
    """Take the top card and return it. If there is none, the game ends in the given way."""
    if game.table.deck_size == 0:
        end(game, ending_if_empty)
    card = showing.take_top(game, DRAW)
    outcome = game.outcome
    outcome.early_nightmares += (card == NIGHTMARE) & (outcome.draws < EARLY_DRAWS)
    outcome.draws += 1
    return card


@compiled
def take_fresh_hand(game: LiveGame) -> None:
    """Fill the hand, sending Doors and Dreams to Limbo unresolved."""
    stop_before_chance(game, NEW_HAND_DUE)
    while has_room(game):
        moves.keep_or_send_to_limbo(game.table, draw(game, OUT_IN_FRESH_HAND))


@compiled
def replace_hand(game: LiveGame) -> None:
    """Discard the whole hand, and draw a fresh one."""
    moves.discard_hand(game.table)
    take_fresh_hand(game)


@inlined
def discard(game: LiveGame, card: int) -> None:
    """Discard a card, asking which copy if that matters. It sets off no Prophecy."""
    moments.choose_copy(game, card)
    moves.discard_from_hand(game.table, card)


@compiled
def prophesy(game: LiveGame) -> None:
    """See the top cards, discard one, and order the rest. With an empty deck, nothing happens."""
    table = game.table
    if table.deck_size:
        stop_before_chance(game, PROPHECY_DUE)
        game.outcome.prophecies += 1
        log_event(game, PROPHECY, 0, 0)
        showing.look_at_top(game, table.rules.prophecy_size)
        place = ask(game, PROPHECY_DISCARD, zones.places_seen(table))
        log_event(game, SEEN_DISCARDED, zones.discard_seen(table, place), 0)
        while len(table.seen):
            place = ask(game, PROPHECY_ORDER, zones.places_seen(table))
            log_event(game, PUT_BACK, moves.put_back_on_top(table, place), 0)


@compiled
def look_at_top(game: LiveGame, count: int, pending: int) -> None:
    """Show the player up to `count` cards from the top of the deck, outside a Prophecy."""
    stop_before_chance(game, pending)
    log_event(game, LOOK, 0, FROM_TOP)
    showing.look_at_top(game, count)


@compiled
def look_at_bottom(game: LiveGame, count: int, pending: int) -> None:
    """Show the player up to `count` cards from the bottom of the deck."""
    stop_before_chance(game, pending)
    log_event(game, LOOK, 0, FROM_BOTTOM)
    showing.look_at_bottom(game, count)


@compiled
def put_on_top(game: LiveGame) -> None:
    """Return all the seen cards to the top, in the order that the player wants to draw them."""
    while len(game.table.seen):
        moves.put_back_on_top(game.table, ask(game, PUT_ON_TOP, zones.places_seen(game.table)))


@compiled
def put_under(game: LiveGame) -> None:
    """Put all the seen cards under the deck, each beneath the one that the player picked before."""
    table = game.table
    while len(table.seen):
        place = ask(game, PUT_UNDER, zones.places_seen(table))
        table.bottom.append(table.seen.pop(place) | table._secret)


@compiled
def put_one_on_top(game: LiveGame) -> None:
    """Have the player pick one seen card to go on top of the deck, and put the rest under it."""
    table = game.table
    table._rest_go_under = True
    moves.put_back_on_top(table, ask(game, PUT_ON_TOP, zones.places_seen(table)))
    table._rest_go_under, table.placed = False, 0
    put_under(game)


@inlined
def gain_door(game: LiveGame, door: int, source: int) -> None:
    """Give the player a Door, unless an expansion refuses it. This may win the game."""
    table = game.table
    if not moves.add_door(table, door):
        moments.after_refusing_door(game, door, source)
        return
    log_event(game, DOOR_GAINED, door, source)
    moments.note_door(table, door)
    game.outcome.doors_by_source[source] += 1
    game.outcome.door_turns |= 1 << min(table.turn, LAST_DOOR_TURN)
    _tally_doors(game, table.door_count - 1)
    end_if_won(game)


@inlined
def give_up_door(game: LiveGame, doors: Row, door: int) -> None:
    """Send a Door of the player's or the partner's to Limbo, and tally the loss."""
    table = game.table
    moments.before_losing_door(game, door)
    moves.give_up_door(table, doors, door)
    _tally_doors(game, table.door_count + 1)


@inlined
def _tally_doors(game: LiveGame, before: int) -> None:
    """Count a change in the Doors held, unless a script is only leading back to a position."""
    if game.script_place == game.script_size:
        count_door_change(game.tally, game.table.turn, before, game.table.door_count)


@inlined
def resolve_nightmare(game: LiveGame) -> None:
    """Offer each way out of the drawn Nightmare, and failing those, have it paid for."""
    if not moments.avoid_nightmare(game):
        pay_penalty(game)
        if not moments.after_penalty(game):
            zones.discard_drawn(game.table)


@inlined
def pay_penalty(game: LiveGame) -> None:
    """Have the player choose a penalty for a Nightmare, and carry it out."""
    table = game.table
    if moments.other_penalty(game):
        return
    penalty = ask(game, PAY_NIGHTMARE, moves.penalties(table))
    is_charge = is_expanded(game) and table.drawn == NO_CARD and not table.acting
    log_event(game, NIGHTMARE_PAID, penalty, 1 * is_charge)
    if penalty == NEW_HAND:
        _count_penalty(game, PAID_HAND, table.cards_in_hand, zones.keys_in(table.hand))
        replace_hand(game)
    elif penalty == REVEAL:
        _reveal(game)
    elif is_in(penalty, KEYS):
        _count_penalty(game, PAID_KEY, 1, 1)
        discard(game, penalty)
    else:
        _count_penalty(game, PAID_DOOR, 0, 0)
        give_up_door(game, table.doors, penalty)


@inlined
def _count_penalty(game: LiveGame, kind: int, cards: int, keys: int) -> None:
    """Record a penalty in the outcome, with the cards that it took and the Keys among them."""
    game.outcome.paid[kind] += 1
    game.outcome.keys_taken[kind] += keys
    game.outcome.others_taken[kind] += cards - keys


@compiled
def _reveal(game: LiveGame) -> None:
    """Turn up the top cards. Those that a hand could use are discarded; the rest go to Limbo."""
    table = game.table
    stop_before_chance(game, REVEAL_DUE)
    cards = keys = 0
    for _ in range(min(table.rules.reveal_size, table.deck_size)):
        card = showing.take_top(game, REVEALED)
        if is_in(card, holdable(table) & ~STUCK):
            table.discards[card] += 1
            cards += 1
            keys += symbol_of(card) == KEY
        else:
            zones.send_to_limbo(table, card)
    _count_penalty(game, PAID_REVEAL, cards, keys)
