"""Carrying out the effect that a designer's function asks for."""

from sim.compiler import compiled, inlined
from sim.game import effects, secrets
from sim.game.asking import ask
from sim.game.cards import PASS, bit
from sim.game.new_cards import (
    ACTION,
    AS_A_CARD,
    CHOOSE,
    CHOSE,
    HAND_REPLACED,
    MAX_CHOICES,
    OFFER,
    OFFER_ACTION,
    lasting,
    looking,
    moving,
)
from sim.game.new_cards.request import (
    AS_NIGHTMARE,
    CHOOSING,
    INSTEAD,
    LOOK_ABOVE,
    LOOK_BELOW,
    MOVE,
    MOVE_ALL,
    OFFERING,
    PROPHESY,
    REPLACE_HAND,
    SHUFFLE,
    STAY,
    EffectRequest,
    tell,
)
from sim.game.outcome import OUT_IN_REFILL
from sim.game.state import LiveGame, end, log_event


@compiled
def carry_out(request: EffectRequest) -> None:
    """Carry out one effect, and bring the function's view up to date."""
    try:
        request.result = _effect(request.game, request)
    except Exception:  # GameOver, which cannot pass through the designer's own code
        request.is_stopped = True
    if request.has_secrets:
        secrets.copy_view(request.game, request.shown)


@compiled
def _effect(game: LiveGame, request: EffectRequest) -> int:
    table, kind = game.table, request.kind
    if 0 < game.give_up_turn <= table.turn:
        end(game, OUT_IN_REFILL)
    table._effects, table._steps = table._effects + 1, min(table._steps + 1, 100)
    if kind == OFFERING:
        return _offer(game, request)
    tell(game, request)
    if kind == CHOOSING:
        return _note_choice(game, _ask_label(game, request, CHOOSE, 0))
    if kind in (LOOK_ABOVE, LOOK_BELOW):
        return looking.look(game, kind == LOOK_BELOW, request.count)
    if kind in (MOVE, MOVE_ALL):
        table.moving_from, table.moving_to = request.source, request.target
        table._moves_all = kind == MOVE_ALL
        result = (
            moving.move_all(game, request) if kind == MOVE_ALL else moving.move_one(game, request)
        )
        table._moves_all = False
        return result
    if STAY <= kind <= INSTEAD:
        return lasting.carry_out(game, request)
    table._seen_count = 0
    if kind == PROPHESY:
        effects.prophesy(game)
    elif kind == REPLACE_HAND:
        if table.cards_in_hand:
            log_event(game, HAND_REPLACED, 0, 0)
        effects.replace_hand(game)
    elif kind == SHUFFLE:
        moving.shuffle(game)
    elif kind == AS_NIGHTMARE and request.moment == AS_A_CARD and table.drawn == request.card:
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
    """Offer one label. Once an action has been taken, a further offer is just a question."""
    is_action = request.moment == ACTION and not request.is_instead
    if _ask_label(game, request, OFFER_ACTION if is_action else OFFER, bit(PASS)) == PASS:
        return 0
    request.is_instead = True
    tell(game, request)
    _note_choice(game, 0)
    return 1


@compiled
def _ask_label(game: LiveGame, request: EffectRequest, decision: int, others: int) -> int:
    for place in range(MAX_CHOICES):
        game.table._labels[place] = request.labels[place] if place < request.count else 0
    return ask(game, decision, (bit(request.count) - 1) | others)


@inlined
def _note_choice(game: LiveGame, choice: int) -> int:
    log_event(game, CHOSE, 0, game.table._labels[choice])
    game.table._last_choice = choice + 1
    return choice
