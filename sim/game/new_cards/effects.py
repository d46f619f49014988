"""These are the effects that a designer's card can ask for.

None takes a card out of the game or makes one, and a card only ever sees the player's view. A look
leaves the cards where they lie, as the known top or bottom of the deck.
"""

from sim.compiler import BackPointer, Record, compiled, inlined, lowest_bit
from sim.game import deck, effects, moments, moves, secrets, showing, zones
from sim.game.asking import ask
from sim.game.base import CARD_BELOW, CARD_ON_TOP
from sim.game.box import STUCK, VITAL, Table, holdable
from sim.game.cards import NO_CARD, PASS, bit
from sim.game.events import FROM_BOTTOM, FROM_TOP, LOOK
from sim.game.events import SEEN as CARD_SEEN
from sim.game.new_cards import (
    BOTTOM,
    CHOOSE,
    CHOSE,
    DECK,
    DISCARDS,
    GAINED,
    HAND,
    HAND_REPLACED,
    LIMBO,
    MAX_CHOICES,
    MOVE_CARD,
    MOVED,
    PLACES,
    SEEN,
    TOP,
)
from sim.game.outcome import OUT_IN_REFILL
from sim.game.state import LOOKS_ONLY, LiveGame, end, log_event, stop_before_chance
from sim.game.zones import NOTHING, PROPHECY_DUE

OFFER, LOOK_ABOVE, LOOK_BELOW, MOVE, MOVE_ALL = range(5)
PENALTY, AS_NIGHTMARE, PROPHESY, REPLACE_HAND, SHUFFLE = range(5, 10)  # these end a look
MOST_KNOWN_ON_TOP = 40  # which leaves room for what the expansions put there
TOO_MANY_ON_TOP = -1
PLACE_COUNT = len(PLACES)


class EffectRequest(Record):
    """This is what lies behind a card's `effect`: its view, and the effect that it asks for."""

    view: Table
    game: BackPointer[LiveGame]
    kind: int
    count: int
    source: int
    target: int
    among: int
    is_optional: bool
    result: int
    is_stopped: bool  # the game has ended or paused within an effect


@compiled
def carry_out(request: EffectRequest) -> None:
    """Carry out one effect, and bring the card's view up to date."""
    try:
        request.result = _effect(request.game, request)
    except Exception:  # GameOver, which cannot pass through the card's own code
        request.is_stopped = True
    secrets.copy_view(request.game, request.view)


@compiled
def _effect(game: LiveGame, request: EffectRequest) -> int:
    table, kind = game.table, request.kind
    if 0 < game.give_up_turn <= table.turn:
        end(game, OUT_IN_REFILL)
    table._effects, table._steps = table._effects + 1, min(table._steps + 1, 100)
    if kind == OFFER:
        return _offer(game, request)
    if kind in (LOOK_ABOVE, LOOK_BELOW):
        return _look(game, kind == LOOK_BELOW, request.count)
    if kind in (MOVE, MOVE_ALL):
        table.moving_from, table.moving_to = request.source, request.target
        table._moves_all = kind == MOVE_ALL
        result = _move_all(game, request) if kind == MOVE_ALL else _move_one(game, request)
        table._moves_all = False
        return result
    table._seen_count = 0
    if kind == PROPHESY:
        effects.prophesy(game)
    elif kind == REPLACE_HAND:
        if table.cards_in_hand:
            log_event(game, HAND_REPLACED, 0, 0)
        effects.replace_hand(game)
    elif kind == SHUFFLE:
        deck.shuffle(game)
    elif kind == AS_NIGHTMARE and table.drawn != NO_CARD:
        _resolve_nightmare(game)
    else:
        _pay_penalty(game)
    return 0


@compiled
def _resolve_nightmare(game: LiveGame) -> None:
    effects.resolve_nightmare(game)


@compiled
def _pay_penalty(game: LiveGame) -> None:
    effects.pay_penalty(game)


@inlined
def _offer(game: LiveGame, request: EffectRequest) -> int:
    table = game.table
    for place in range(MAX_CHOICES):
        table._labels[place] = request.view._labels[place] * (place < request.count)
    choice = ask(game, CHOOSE, bit(request.count) - 1)
    log_event(game, CHOSE, 0, table._labels[choice])
    table._last_choice = choice + 1
    return choice


@compiled
def _look(game: LiveGame, is_below: bool, count: int) -> int:
    """Add the next cards from one end of the deck to those seen, and return the set of them."""
    table, found = game.table, 0
    if table._looks_below != is_below or not table._seen_count:
        table._looks_below, table._seen_count, table._seen_behind = is_below, 0, 0
    first = table._seen_behind + table._seen_count
    depth = first + min(count, table.deck_size - first)
    if not is_below and depth > MOST_KNOWN_ON_TOP:
        return TOO_MANY_ON_TOP
    if depth > first:
        # Until it has met the card, a network takes a look at the top for a Prophecy.
        stop_before_chance(game, NOTHING if is_below else PROPHECY_DUE, LOOKS_ONLY)
        log_event(game, LOOK, 0, FROM_BOTTOM if is_below else FROM_TOP)
    for place in range(first, depth):
        card = _show_below(game, place) if is_below else _show_above(game, place)
        log_event(game, CARD_SEEN, card, 0)
        table._seen_count, found = table._seen_count + 1, found | bit(card)
    return found


@inlined
def _show_above(game: LiveGame, depth: int) -> int:
    """Make the card at a depth part of the known top, as all above it are, and return it."""
    top, high = game.table.top, game.stock.high
    if depth == len(top):
        top.size = 0  # so that the card beneath them is lifted
        lifted = deck.lift_top(game)
        top.size = depth
    else:
        lifted = top.pop(depth) & deck.CARD_BITS
    card = showing.named(game, CARD_ON_TOP, lifted, game.stock.high == high)
    top.insert(depth, card | game.table._secret)
    return card


@inlined
def _show_below(game: LiveGame, height: int) -> int:
    """Make the card at a height part of the known bottom, as all below it are, and return it."""
    bottom, low = game.table.bottom, game.stock.low
    if height == len(bottom):
        bottom.size = 0
        lifted = deck.lift_bottom(game)
        bottom.size = height
    else:
        lifted = bottom.pop(len(bottom) - 1 - height) & deck.CARD_BITS
    card = showing.named(game, CARD_BELOW, lifted, game.stock.low == low)
    bottom.insert(len(bottom) - height, card | game.table._secret)
    return card


@inlined
def _first_seen(table: Table) -> int:
    """Return where the cards seen begin, in the known top or bottom."""
    behind = table._seen_behind
    return len(table.bottom) - behind - table._seen_count if table._looks_below else behind


@inlined
def _seen_at(table: Table, place: int) -> int:
    pile_item = table.bottom.items[place] if table._looks_below else table.top.items[place]
    return pile_item & deck.CARD_BITS


@compiled
def cards_seen(table: Table) -> int:
    """Return the set of cards that have been looked at, and not yet moved."""
    cards, first = 0, _first_seen(table)
    for place in range(first, first + table._seen_count):
        cards |= bit(_seen_at(table, place))
    return cards


@compiled
def _move_one(game: LiveGame, request: EffectRequest) -> int:
    """Move the card that the player picks, and return it; or NO_CARD."""
    table, source, target = game.table, request.source, request.target
    if _has_full_top(table):
        return TOO_MANY_ON_TOP
    if source == DECK:
        _begin_search(game)
    allowed = request.among
    if source == HAND and target == DISCARDS and allowed & ~STUCK:
        allowed &= ~STUCK  # a Dead End is never discarded alone, unless the card is about them
    card = _pick(game, request, allowed, False)
    if source == DECK:  # a catcher may be freed first, so that the card is in some zone meanwhile
        game.sought = 0 if card == NO_CARD else bit(card)
        moments.after_search(game)
        game.sought = 0
    if card != NO_CARD:
        _take(game, card, source)
    if source == DECK:  # before a card that was found goes on top
        _shuffle(game)
    if card != NO_CARD:
        _put(game, card, target)
        if target == DECK:
            _shuffle(game)
    return card


@compiled
def _move_all(game: LiveGame, request: EffectRequest) -> int:
    """Move every card that can be moved, and return how many."""
    source, target, moved = request.source, request.target, 0
    if source == DECK:
        _begin_search(game)
    while True:
        if _has_full_top(game.table):
            return TOO_MANY_ON_TOP
        # The order under the deck is not worth a question in each of a look-ahead's deals.
        is_any_order = game.is_sampling if target == BOTTOM else target not in (TOP, HAND)
        card = _pick(game, request, request.among, is_any_order)
        if card == NO_CARD:
            break
        _take(game, card, source)
        _put(game, card, target)
        moved += 1
    if source == DECK:
        moments.after_search(game)
    if source == DECK or (target == DECK and moved):
        _shuffle(game)
    return moved


@inlined
def _has_full_top(table: Table) -> bool:
    return table.moving_to == TOP and len(table.top) >= MOST_KNOWN_ON_TOP


@inlined
def _begin_search(game: LiveGame) -> None:
    game.table._seen_count = 0
    moments.before_search(game)


@compiled
def _pick(game: LiveGame, request: EffectRequest, allowed: int, is_any_order: bool) -> int:
    """Return the next card of a set to move, or NO_CARD."""
    table = game.table
    if request.target == HAND:
        allowed &= holdable(table) if effects.has_room(game) else 0
    options = _cards_in(table, request.source) & allowed
    if not options:
        return NO_CARD
    if is_any_order:
        return lowest_bit(options)
    table._searched = allowed if request.source == DECK else 0
    card = ask(game, MOVE_CARD, options | request.is_optional << PASS)
    table._searched = 0
    return NO_CARD if card == PASS else card


@inlined
def _cards_in(table: Table, place: int) -> int:
    if place in (HAND, LIMBO):
        return table.held if place == HAND else table._in_limbo
    if place == SEEN:
        return cards_seen(table)
    if place == DISCARDS:
        return zones.kinds_in(table.discards) & ~VITAL  # whose loss has lost the game
    return zones.kinds_in(table.deck) if place == DECK else zones.doors_held(table.doors)


@compiled
def _take(game: LiveGame, card: int, source: int) -> None:
    table = game.table
    if source == HAND:
        moments.choose_held_copy(game, card)
        moves.take_from_hand(table, card)
    elif source == SEEN:
        place = _first_seen(table)
        while _seen_at(table, place) != card:
            place += 1
        _ = table.bottom.pop(place) if table._looks_below else table.top.pop(place)
        table._seen_count -= 1
        zones.leave_deck(table, card)
    elif source == DECK:
        deck.take_out(game, card)
    elif source == DISCARDS:
        table.discards[card] -= 1
    else:
        if source == GAINED:
            effects.give_up_door(game, table.doors, card)  # by way of Limbo
        table.limbo[card] -= 1
        table._in_limbo ^= (table.limbo[card] == 0) << card
    log_event(game, MOVED, card, source * PLACE_COUNT + table.moving_to)


@compiled
def _put(game: LiveGame, card: int, target: int) -> None:
    table = game.table
    if target == HAND:
        moves.add_to_hand(table, card)
    elif target == DISCARDS:
        table.discards[card] += 1
    elif target == LIMBO:
        zones.send_to_limbo(table, card)
    elif target == DECK:
        deck.put_in(game, card, 1)
    else:
        table.deck[card] += 1
        table.deck_size += 1
        table._seen_behind += table._looks_below == (target == BOTTOM)
        if target == TOP:
            table.top.insert(0, card | table._secret)
        else:
            table.bottom.append(card | table._secret)


@compiled
def _shuffle(game: LiveGame) -> None:
    game.table._seen_count = 0
    deck.shuffle(game)
