"""The course of a game: set-up, then turns of three phases until something ends it.

Calls into an expansion do nothing, and cost nothing, in a base game.
"""

from sim.compiler import cold, compiled, each, inlined
from sim.game import deck, doors, hand, moves, nightmare, prophecy, zones
from sim.game.asking import ask
from sim.game.cards import KEY, NIGHTMARE, PASS, bit, symbol_of
from sim.game.decisions import DISCARD_CARD, PLAY_CARD
from sim.game.events import DISCARD, IN_HAND, IN_SHARED, PLAY, PLAYER, TURN
from sim.game.expansions import book, coop, copies, dreamcatchers, hooks, oniverse
from sim.game.outcome import OUT_IN_REFILL
from sim.game.position import record_start
from sim.game.state import AT_ACTION, LiveGame, log_event, stop_if_blind
from sim.game.table import NOTHING


@inlined
def set_up(game: LiveGame) -> None:
    """Lay out the expansions, deal the first hand, and shuffle back what may not stay in it."""
    hooks.lay_out(game)
    deck.shuffle(game)
    if not coop.draft(game):
        hand.take_fresh_hand(game)
    deck.shuffle_limbo_in(game)


@compiled
def play_turns(game: LiveGame) -> None:
    """Play on from a turn's action or its refill."""
    while True:
        if game.phase == AT_ACTION and not hooks.act_instead(game):
            act(game)
        end_turn(game)
        begin_turn(game)


@inlined
def begin_turn(game: LiveGame) -> None:
    """Count a new turn, and stand before its action."""
    game.table.turn += 1
    game.phase = AT_ACTION
    if game.is_tracked:
        _track_turn(game)


@inlined
def end_turn(game: LiveGame) -> None:
    """Refill the hand, clear Limbo, and in co-op pass to the other player."""
    book.offer_spells_before_refill(game)
    refill(game)
    if not dreamcatchers.catch_limbo(game):
        deck.shuffle_limbo_in(game)
    coop.change_player(game)


@cold
def _track_turn(game: LiveGame) -> None:
    """Restart the game's position, and log how things stand as the turn begins."""
    table = game.table
    if game.position:
        record_start(game)
    if not game.log:
        return
    log_event(game, TURN, table.door_count, table.deck_size)
    for card in each(table.held):
        for _ in range(table.hand[card]):
            log_event(game, IN_HAND, card, 0)
    if table.rules.coop:
        log_event(game, PLAYER, table.player, 0)
        for card in each(table.held):
            for _ in range(table.shared[card]):
                log_event(game, IN_SHARED, card, 0)


@inlined
def act(game: LiveGame) -> None:
    """Phase 1: have the player play a card, or else discard one."""
    card = ask(game, PLAY_CARD, moves.playable(game.table) | bit(PASS))
    if card == PASS:
        discard(game)
    else:
        play(game, card)


@inlined
def play(game: LiveGame, card: int) -> None:
    """Lay a card in the Labyrinth, and claim a Door if it completes a series."""
    copies.choose(game, card)
    moves.take_from_hand(game.table, card)
    log_event(game, PLAY, card, 0)
    oniverse.log_architect(game, card)
    if moves.extend_labyrinth(game.table, card):
        doors.claim_for_series(game)


@inlined
def discard(game: LiveGame) -> None:
    """Have the player pick a card to throw, and carry out what that sets off."""
    card = ask(game, DISCARD_CARD, moves.usable(game.table))
    hand.discard(game, card)
    log_event(game, DISCARD, card, 0)
    coop.offer_swap(game)
    if symbol_of(card) == KEY:
        prophecy.prophesy(game)
    hooks.after_discard(game, card)


@inlined
def refill(game: LiveGame) -> None:
    """Phase 2: draw until the hand is full, resolving Doors and Dreams as they come."""
    stop_if_blind(game, NOTHING)
    while hand.has_room(game):
        card = hand.draw(game, OUT_IN_REFILL)
        if zones.stays_in_hand(card):
            moves.add_to_hand(game.table, card)
        else:
            game.table.drawn = card
            resolve_drawn(game)
            stop_if_blind(game, NOTHING)


@inlined
def resolve_drawn(game: LiveGame) -> None:
    """Deal with a drawn card that cannot stay in the hand: a Door or a Dream."""
    if game.table.drawn == NIGHTMARE:
        nightmare.resolve_drawn(game)
    elif not hooks.resolve_dream(game):
        doors.resolve_drawn(game)
