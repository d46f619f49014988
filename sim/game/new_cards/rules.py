"""These rules have a designer's card act: a Dream when it is drawn, a held one when discarded."""

from sim.compiler import call, compiled, temporary
from sim.game import moments, secrets, zones
from sim.game.box import DECISIONS, Table
from sim.game.cards import EVERY_NEW_CARD, NO_CARD, is_in, name
from sim.game.moments import Parts
from sim.game.new_cards import ACTED, MODULE, MOVE_CARD, PLACES, SLOT
from sim.game.new_cards.card_set import set_of
from sim.game.new_cards.effects import EffectRequest
from sim.game.outcome import POLICY_FAILED
from sim.game.state import GameOver, LiveGame, end, log_event

new_request = temporary(EffectRequest)


@MODULE.at(moments.resolve_dream)
def _resolve_dream(game: LiveGame) -> bool:
    if not is_in(game.table.drawn, EVERY_NEW_CARD):
        return False
    _act(game, game.table.drawn)
    if game.table.drawn != NO_CARD:  # resolved as a Nightmare, it has gone already
        zones.discard_drawn(game.table)
    return True


@MODULE.at(moments.after_discarding)
def _act_when_discarded(game: LiveGame, card: int) -> None:
    if is_in(card, EVERY_NEW_CARD):
        _act(game, card)


@compiled
def _act(game: LiveGame, card: int) -> None:
    """Run a card's function, and stop the game if one of its effects has, or if it fails."""
    table, request = game.table, new_request(game)
    table.acting, request.game, request.is_stopped = card, game, False
    log_event(game, ACTED, card, 0)
    secrets.copy_view(game, request.view)
    has_failed = call(table._code.entries[card].code, request, request)
    if request.is_stopped:
        raise GameOver
    if has_failed:
        call(table._code.on_failure, request, request)
        end(game, POLICY_FAILED)
    table.acting = table._steps = table._last_choice = table._seen_count = 0


@MODULE.at(moments.describe)
def _describe(table: Table, parts: Parts) -> None:
    parts["acting"] = [name(table.acting)] if table.acting else []
    if table.decision == MOVE_CARD:
        parts["moving"] = [f"from {PLACES[table.moving_from]} to {PLACES[table.moving_to]}"]


@MODULE.at(moments.describe_counts)
def _describe_text(table: Table, parts: Parts) -> None:
    if table.acting and DECISIONS[table.decision].slot == SLOT:
        parts["it says"] = list(filter(None, [set_of(table).cards[table.acting].about]))
