"""Puts a decision to the policy in its slot, unless a script has the answer."""

from sim.compiler import (
    address_of,
    call,
    cold,
    compiled,
    copy_bytes,
    expansion,
    inlined,
    is_expanded,
    lowest_bit,
    read_byte,
)
from sim.game.cards import EXPANSION_CARDS, bit
from sim.game.decisions import OPEN_DOOR, SLOT_OF
from sim.game.events import ANSWER, CHOICE
from sim.game.expansions import secrets
from sim.game.outcome import PAUSED, POLICY_FAILED
from sim.game.position import REDEAL, REDEAL_BYTES, SEED_BYTES, as_position
from sim.game.redeal import redeal
from sim.game.state import NO_ANSWER, LiveGame, PolicySlot, choice_at, end, log_event
from sim.game.table import Table


@inlined
def ask(game: LiveGame, decision: int, options: int) -> int:
    """Have the player pick one of a set of options. A single option needs no asking."""
    if is_expanded(game):
        return _ask_with_expansions(game, decision, options)
    if options & (options - 1) == 0:
        return lowest_bit(options)
    game.table.decision, game.table._options = decision, options
    if game.is_tracked:
        return _ask_tracked(game)
    return _call_policy(game, game.slots[SLOT_OF[decision]], game.table)


@expansion
def _ask_with_expansions(game: LiveGame, decision: int, options: int) -> int:
    """Like `ask`, but an expansion's decision is logged even if it has one option."""
    game.table.decision, game.table._options = decision, options
    if options & (options - 1) == 0:
        if game.log and decision > OPEN_DOOR:  # a replay shows these only as choices
            _log_choice(game, lowest_bit(options))
        return lowest_bit(options)
    if game.is_tracked:
        return _ask_tracked(game)
    game.answering = SLOT_OF[decision]
    if game.slots[game.answering].stand_in or secrets.has_any(game):
        return _ask_policy(game)
    return _call_policy(game, game.slots[game.answering], game.table)


@cold
def _ask_tracked(game: LiveGame) -> int:
    """Follow the script while it lasts; then ask the policy, or pause. Keep the records."""
    position = as_position(game.position, game)
    while game.script < game.script_end and read_byte(game.script) == REDEAL:
        copy_bytes(game.rng, game.script + 1, SEED_BYTES)
        top = read_byte(game.script + 1 + SEED_BYTES)
        game.script += REDEAL_BYTES
        if game.position:
            position.add_redeal(game.rng, top)
        redeal(game, top)

    is_scripted = game.script < game.script_end
    if not is_scripted and (game.decisions_left == 0 or 0 < game.pause_turn <= game.table.turn):
        end(game, PAUSED)
    if not is_scripted and game.goes_blind:
        secrets.forget(game)
        game.is_blind = True
    option = _ask_policy(game) if game.is_shadowed or not is_scripted else NO_ANSWER
    if is_scripted:
        if game.observer:
            call(game.observer, game.observer_notes, option)
        option = read_byte(game.script)
        game.script += 1
    else:
        game.decisions_left -= 1
        game.is_tracked = game.decisions_left >= 0 or game.log != 0 or game.position != 0
    if not game.table._options & bit(option):
        end(game, POLICY_FAILED)

    if game.position:
        position.add_answer(option)
        position.decisions, position.last_answer = position.decisions + 1, option
    if game.log:
        log_event(game, ANSWER, option, 0)
        _log_choice(game, option)
    return option


@compiled
def _ask_policy(game: LiveGame) -> int:
    """The answer of the slot's policy or its stand-in, which is shown no secrets."""
    table = game.table
    game.answering = SLOT_OF[table.decision]
    stand_in = game.slots[game.answering].stand_in
    if is_expanded(game) and stand_in and _cards_in_view(table) & EXPANSION_CARDS:
        game.answering = stand_in
    shown = game.shown if secrets.hide(game) else table
    option = _call_policy(game, game.slots[game.answering], shown)
    secrets.restore(game)
    return option


@inlined
def _call_policy(game: LiveGame, slot: PolicySlot, shown: Table) -> int:
    """The option that a slot's policy takes. An illegal one stops the game."""
    option = call(slot.chooser, address_of(shown), address_of(slot)) & NO_ANSWER
    if not game.table._options & bit(option):
        end(game, POLICY_FAILED)
    return option


@cold
def _log_choice(game: LiveGame, option: int) -> None:
    log_event(game, CHOICE, choice_at(game.table, option), game.table.decision)


@inlined
def _cards_in_view(table: Table) -> int:
    """The set of cards that are in hand, drawn, being looked at or on offer."""
    cards = table.held | bit(table.drawn) | (0 if len(table.seen) else table._options)
    for card in table.seen:
        cards |= bit(card)
    return cards
