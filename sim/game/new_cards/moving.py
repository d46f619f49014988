"""A function's moves of cards from one place to another. None loses a card, or makes one."""

from sim.compiler import compiled, each, inlined, lowest_bit
from sim.game import deck, effects, moments, moves, zones
from sim.game.asking import ask
from sim.game.box import STUCK, VITAL, Table, holdable
from sim.game.cards import DOORS, NO_CARD, PASS, bit, colour_of, is_in
from sim.game.new_cards import (
    BOTTOM,
    DECK,
    DISCARDS,
    GAINED,
    HAND,
    LABYRINTH,
    LIMBO,
    MAX_PILED,
    MOVE_CARD,
    MOVED,
    PILE,
    PLACE_BITS,
    SEEN,
    TOP,
    looking,
)
from sim.game.new_cards.request import (
    MOST_KNOWN_ON_TOP,
    TOO_MANY_ON_TOP,
    TOO_MANY_PILED,
    EffectRequest,
)
from sim.game.outcome import BY_EFFECT
from sim.game.state import LiveGame, log_event


@compiled
def move_one(game: LiveGame, request: EffectRequest) -> int:
    """Move the card that the player picks, and return it; or NO_CARD."""
    table, source, target = game.table, request.source, request.target
    if _limit_met(table):
        return _limit_met(table)
    if source == DECK:
        _begin_search(game)
    allowed = request.among
    if source == HAND and target == DISCARDS and allowed & ~STUCK:
        allowed &= ~STUCK  # a Dead End is never discarded alone, unless the card is about them
    card = _pick(game, request, allowed, False)
    if target == GAINED and card != NO_CARD:
        _gain(game, card, source)
        return card
    if source == DECK:  # a catcher may be freed first, so that the card is in some zone meanwhile
        game.sought = 0 if card == NO_CARD else bit(card)
        moments.after_search(game)
        game.sought = 0
    if card != NO_CARD:
        _take(game, card, source)
    if source == DECK:  # before a card that was found goes on top
        shuffle(game)
    if card != NO_CARD:
        _put(game, card, target)
        if target == DECK:
            shuffle(game)
    return card


@compiled
def move_all(game: LiveGame, request: EffectRequest) -> int:
    """Move every card that can be moved, and return how many."""
    table, source, target, moved = game.table, request.source, request.target, 0
    if source == DECK:
        _begin_search(game)
    # A Door that is refused goes to Limbo, from where it must not be taken for ever.
    for _ in range(count_in(table, source, request.among)):
        if _limit_met(table):
            return _limit_met(table)
        # The order under the deck is not worth a question in each of a look-ahead's deals.
        is_any_order = game.is_sampling if target == BOTTOM else target not in (TOP, HAND, GAINED)
        card = _pick(game, request, request.among, is_any_order)
        if card == NO_CARD:
            break
        moved += 1
        if target == GAINED:
            _gain(game, card, source)
        else:
            _take(game, card, source)
            _put(game, card, target)
    is_searched = source == DECK and not (target == GAINED and moved)  # each Door had its own end
    if is_searched:
        moments.after_search(game)
    if is_searched or (target == DECK and moved):
        shuffle(game)
    return moved


@compiled
def _gain(game: LiveGame, door: int, source: int) -> None:
    """Gain a Door as a series does, with all that the modules and the triggers make of one."""
    table = game.table
    if source == SEEN:  # it waits in Limbo, since a spell may now move the cards that were seen
        _take(game, door, source)
        zones.send_to_limbo(table, door)
        source = LIMBO
    before = len(table.top), len(table.bottom), table.deck_size
    moments.before_door(game, door)
    _take(game, door, source)
    effects.gain_door(game, door, BY_EFFECT)
    if source == DECK:
        moments.after_search(game)
        shuffle(game)
    moments.after_door(game)
    if before != (len(table.top), len(table.bottom), table.deck_size):
        table._seen_count = 0


@inlined
def _limit_met(table: Table) -> int:
    if table.moving_to == TOP and len(table.top) >= MOST_KNOWN_ON_TOP:
        return TOO_MANY_ON_TOP
    return TOO_MANY_PILED if table.moving_to == PILE and len(table.piled) == MAX_PILED else 0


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
    elif request.target == GAINED:
        allowed &= DOORS & ~moments.barred_doors(table)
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
        return looking.cards_seen(table)
    if place == PILE:
        cards = 0
        for index in range(len(table.piled)):
            if table.piled_under.items[index] == table._owner:
                cards |= bit(table.piled.items[index])
        return cards
    if place == LABYRINTH:
        return bit(table.labyrinth.items[len(table.labyrinth) - 1]) if len(table.labyrinth) else 0
    if place == DISCARDS:
        return zones.kinds_in(table.discards) & ~VITAL  # whose loss has lost the game
    return zones.kinds_in(table.deck) if place == DECK else zones.doors_held(table.doors)


@compiled
def count_in(table: Table, place: int, cards: int) -> int:
    """Count the cards of a set in a place. A pile is that of the owner who is acting."""
    count = 0
    if place == HAND:
        count = zones.count_of(table.hand, cards & table.held)
    elif place == PILE:
        for index in range(len(table.piled)):
            is_own = table.piled_under.items[index] == table._owner
            count += is_own and is_in(table.piled.items[index], cards)
    elif place == LABYRINTH:
        for card in table.labyrinth:
            count += is_in(card, cards)
    elif place == SEEN:
        count = looking.count_seen(table, cards)
    elif place == GAINED:
        for door in each(cards & DOORS):
            count += table.doors[colour_of(door)]
    else:
        counts = table.deck if place == DECK else table.limbo if place == LIMBO else table.discards
        count = zones.count_of(counts, cards & zones.kinds_in(counts))
    return count


@compiled
def _take(game: LiveGame, card: int, source: int) -> None:
    table = game.table
    if source == HAND:
        moments.choose_held_copy(game, card)
        moves.take_from_hand(table, card)
    elif source == SEEN:
        looking.take_seen(table, card)
        zones.leave_deck(table, card)
    elif source == DECK:
        deck.take_out(game, card)
    elif source == DISCARDS:
        table.discards[card] -= 1
    elif source == PILE:
        index = 0
        while table.piled.items[index] != card or table.piled_under.items[index] != table._owner:
            index += 1
        table.piled.pop(index)
        table.piled_under.pop(index)
    elif source == LABYRINTH:
        moments.take_back_last(table)
    else:
        if source == GAINED:
            effects.give_up_door(game, table.doors, card)  # by way of Limbo
        table.limbo[card] -= 1
        table._in_limbo ^= (table.limbo[card] == 0) << card
    if table.moving_to != GAINED:  # which is told as any other Door is
        way = (table._owner << PLACE_BITS | source) << PLACE_BITS | table.moving_to
        log_event(game, MOVED, card, way)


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
    elif target == PILE:
        table.piled.append(card)
        table.piled_under.append(table._owner)
        table._has_state |= bit(table._owner)
    else:
        table.deck[card] += 1
        table.deck_size += 1
        table._seen_behind += table._looks_below == (target == BOTTOM)
        if target == TOP:
            table.top.insert(0, card | table._secret)
        else:
            table.bottom.append(card | table._secret)


@compiled
def shuffle(game: LiveGame) -> None:
    """Shuffle the deck, which ends a look."""
    game.table._seen_count = 0
    deck.shuffle(game)
