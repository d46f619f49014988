"""A game is a set-up, and then turns of three phases until something ends it."""

from sim.compiler import cold, compiled, each, expansion, inlined
from sim.game import deck, effects, moments, moves, zones
from sim.game.asking import ask
from sim.game.base import CLAIM_DOOR, DISCARD_CARD, OPEN_DOOR, PLAY_CARD
from sim.game.box import holdable
from sim.game.cards import KEY, NIGHTMARE, PASS, bit, is_in, symbol_of
from sim.game.events import DISCARD, IN_HAND, KEY_SPENT, PLAY, SPENT, TURN
from sim.game.outcome import BY_KEY, BY_SERIES, OUT_IN_REFILL
from sim.game.state import AT_ACTION, LiveGame, log_event, record_start, stop_before_chance
from sim.game.zones import ACTION_DUE, NOTHING


@inlined
def set_up(game: LiveGame) -> None:
    """Lay out the expansions, deal the first hand, and shuffle back what may not stay in it."""
    moments.lay_out(game)
    deck.shuffle(game)
    if not moments.deal_hands(game):
        effects.take_fresh_hand(game)
    deck.shuffle_limbo_in(game)
    moments.after_set_up(game)


@compiled
def play_turns(game: LiveGame) -> None:
    """Play on from a turn's action or its refill."""
    while True:
        if game.phase == AT_ACTION and not _act_otherwise(game):
            _act(game)
        moments.before_refill(game)
        _refill(game)
        moments.end_turn(game)
        if not moments.clear_limbo(game):
            deck.shuffle_limbo_in(game)
        moments.after_turn(game)
        begin_turn(game)


@inlined
def begin_turn(game: LiveGame) -> None:
    """Count a new turn, and stand before its action."""
    game.table.turn += 1
    game.phase = AT_ACTION
    if game.is_tracked:
        _track_turn(game)


@cold
def _track_turn(game: LiveGame) -> None:
    """Restart the game's position, and log how things stand as the turn begins."""
    table = game.table
    if game.position:
        record_start(game)
    if game.log:
        log_event(game, TURN, table.door_count, table.deck_size)
        for card in each(table.held):
            for _ in range(table.hand[card]):
                log_event(game, IN_HAND, card, 0)
        moments.log_turn(game)


@expansion
def _act_otherwise(game: LiveGame) -> bool:
    """Offer what comes before the action, and then the actions that replace a play or a discard."""
    moments.start_turn(game)
    while True:
        moments.before_action(game)
        if not moments.extra_action(game):
            break
    stop_before_chance(game, ACTION_DUE)
    return moments.other_action(game)


@inlined
def _act(game: LiveGame) -> None:
    """Have the player play a card, or else discard one. This is phase 1."""
    card = ask(game, PLAY_CARD, moves.playable(game.table) | bit(PASS))
    if card == PASS:
        _discard(game)
    else:
        _play(game, card)


@inlined
def _play(game: LiveGame, card: int) -> None:
    """Lay a card in the Labyrinth, and claim a Door if it completes a series."""
    moments.choose_copy(game, card)
    moves.take_from_hand(game.table, card)
    log_event(game, PLAY, card, 0)
    _log_spent(game, moves.pay_for_play(game.table, card))
    if moves.extend_labyrinth(game.table, card):
        _claim_door(game)
    moments.after_playing(game, card)


@inlined
def _discard(game: LiveGame) -> None:
    """Have the player pick a card to throw, and carry out what that sets off."""
    card = ask(game, DISCARD_CARD, moves.usable(game.table))
    effects.discard(game, card)
    log_event(game, DISCARD, card, 0)
    moments.after_discarding(game, card)
    if symbol_of(card) == KEY:
        effects.prophesy(game)


@compiled
def _claim_door(game: LiveGame) -> None:
    """Let the series just completed take a Door."""
    table = game.table
    door = ask(game, CLAIM_DOOR, moves.claims(table))
    if door == PASS:
        if not moves.search_succeeds(table) and (
            moments.after_failed_search(game) or table.rules.shuffle_after_failed_search
        ):
            deck.shuffle(game)
        return
    _log_spent(game, moves.pay_for_claim(table, door))
    moments.before_door(game, door)
    if moments.take_door_elsewhere(game, door):
        effects.gain_door(game, door, BY_SERIES)
    else:
        deck.take_out(game, door)
        effects.gain_door(game, door, BY_SERIES)
        moments.after_search(game)
        deck.shuffle(game)
    moments.after_door(game)


@inlined
def _refill(game: LiveGame) -> None:
    """Draw until the hand is full, resolving Doors and Dreams as they come. This is phase 2."""
    stop_before_chance(game, NOTHING)
    while effects.has_room(game):
        card = effects.draw(game, OUT_IN_REFILL)
        if is_in(card, holdable(game.table)):
            moves.add_to_hand(game.table, card)
            continue
        game.table.drawn = card
        if card == NIGHTMARE:
            effects.resolve_nightmare(game)
        elif not moments.resolve_dream(game):
            _resolve_door(game)
        stop_before_chance(game, NOTHING)


@inlined
def _resolve_door(game: LiveGame) -> None:
    """Open the drawn Door with a Key, or send it to Limbo."""
    table = game.table
    key = ask(game, OPEN_DOOR, moves.keys_that_open(table, table.drawn) | bit(PASS))
    if key == PASS:
        zones.send_to_limbo(table, zones.take_drawn(table))
        return
    effects.discard(game, key)
    _log_spent(game, moves.pay_for_opening(table, key))
    moments.before_door(game, table.drawn)
    log_event(game, KEY_SPENT, key, 0)
    effects.gain_door(game, zones.take_drawn(table), BY_KEY)
    moments.after_door(game)


@expansion
def _log_spent(game: LiveGame, card: int) -> None:
    if card:
        log_event(game, SPENT, card, 0)
