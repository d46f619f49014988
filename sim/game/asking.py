"""Putting a decision to the policy in its slot, unless a script has the answer."""

from sim.compiler import (
    call,
    cold,
    compiled,
    expansion,
    inlined,
    is_expanded,
    lowest_bit,
    read_word,
)
from sim.game import deck, loops, moments, secrets
from sim.game.base import OPEN_DOOR
from sim.game.box import EXPANSION_CARDS, SLOT_OF, Table
from sim.game.cards import NO_CARD, bit
from sim.game.events import ANSWER, CHOICE
from sim.game.outcome import PAUSED, POLICY_FAILED
from sim.game.state import (
    NO_ANSWER,
    REDEAL,
    REDEAL_BYTES,
    LiveGame,
    PolicySlot,
    choice_at,
    end,
    log_event,
)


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
    """Ask as `ask` does, but log an expansion's decision even if it has one option."""
    game.table.decision, game.table._options = decision, options
    if options & (options - 1) == 0:
        if game.log and decision > OPEN_DOOR:  # a replay shows these only as choices
            _log_choice(game, lowest_bit(options))
        return lowest_bit(options)
    if loops.is_watched(game.table):
        return _ask_minding_loops(game)
    if game.is_tracked:
        return _ask_tracked(game)
    game.answering = SLOT_OF[decision]
    if game.slots[game.answering].stand_in or game.table.acting or secrets.has_any(game):
        return _ask_policy(game)
    return _call_policy(game, game.slots[game.answering], game.table)


@compiled
def _ask_minding_loops(game: LiveGame) -> int:
    """Ask without the options that have led back to this position, and remember the answer."""
    mark = loops.mark_of(game.table)
    game.looping = loops.looping_options(game, mark)
    option = _ask_tracked(game) if game.is_tracked else _ask_policy(game)
    game.looping = 0
    loops.remember(game, mark, option)
    return option


@cold
def _ask_tracked(game: LiveGame) -> int:
    """Follow the script while it lasts, and then ask the policy or pause. Keep the records.

    This is the slow way to ask, for any game with a script, a log, a position to keep or a limit on
    its decisions. A script's redeals are carried out first. A shadowed game asks its policy even
    where the script answers, and passes that answer to the observer. Once nothing is left to track,
    `is_tracked` is cleared, and the later decisions take the quick way.
    """
    while game.script_place < game.script_size and game.script[game.script_place] >= REDEAL:
        _follow_redeal(game)
    is_scripted = game.script_place < game.script_size
    if not is_scripted and (game.decisions_left == 0 or 0 < game.pause_turn <= game.table.turn):
        end(game, PAUSED)
    if not is_scripted and game.will_look_ahead:
        _begin_look_ahead(game)

    option = _ask_policy(game) if game.is_shadowed or not is_scripted else NO_ANSWER
    if is_scripted:
        if game.observer:
            call(game.observer, game.notes, option)
        option = game.script[game.script_place]
        game.script_place += 1
    else:
        game.decisions_left -= 1
        game.is_tracked = game.decisions_left >= 0 or bool(game.log) or bool(game.position)
    if not game.table._options & bit(option):
        end(game, POLICY_FAILED)

    if game.position:
        position = game.position
        position.add_answer(option)
        position.decisions, position.last_answer = position.decisions + 1, option
    if game.log:
        log_event(game, ANSWER, option, 0)
        _log_choice(game, option)
    return option


@inlined
def _begin_look_ahead(game: LiveGame) -> None:
    """Leave only the player's view on the table; or, to sample, cut the fresh deal."""
    if is_expanded(game) and game.will_sample:
        if not game.is_sampling:
            deck.cut_stock(game.stock, game.cut)
        game.is_sampling = True
        return
    if secrets.has_any(game):
        moments.hide_secrets(game, game.table)
    game.is_looking_ahead = True


@cold
def ask_what_showed(game: LiveGame, decision: int, options: int) -> int:
    """Return the piece that a person has named at a real table, or pause until they do."""
    game.table.decision, game.table._options = decision, options
    if game.script_place == game.script_size:
        end(game, PAUSED)
    was_shadowed, game.is_shadowed = game.is_shadowed, False
    option = _ask_tracked(game)
    game.is_shadowed = was_shadowed
    return option


@inlined
def _follow_redeal(game: LiveGame) -> None:
    seed, top, size, place = game.redeal_seed, NO_CARD, 1, game.script_place
    if game.script[place] == REDEAL:
        size = REDEAL_BYTES
        seed, top = read_word(game.script, place + 1), game.script[place + size - 1]
    game.script_place += size
    if game.position:
        game.position.add_redeal(seed, top)
    game.rng._state = seed
    secrets.redeal(game, top)


@compiled
def _ask_policy(game: LiveGame) -> int:
    """Return the policy's answer, which is one that leaves a loop if any does."""
    options = game.table._options
    if is_expanded(game) and options & ~game.looping:
        game.table._options = options & ~game.looping
    option = _ask_without_secrets(game)
    game.table._options = options
    return option


@inlined
def _ask_without_secrets(game: LiveGame) -> int:
    """Return the answer of the slot's policy or its stand-in, which is shown no secrets."""
    game.answering = SLOT_OF[game.table.decision]
    own = game.slots[game.answering]
    stand_in, in_effects = own.stand_in, own.in_effects
    if is_expanded(game) and in_effects and game.table.acting:
        game.answering = in_effects
    elif is_expanded(game) and stand_in and _cards_in_view(game.table) & EXPANSION_CARDS:
        game.answering = stand_in
    slot = game.slots[game.answering]
    if not secrets.has_any(game):
        return _call_policy(game, slot, game.table)
    if moments.needs_own_view(game.table):
        return _call_policy(game, slot, secrets.copy_view(game, game.shown))
    moments.hide_secrets(game, game.table)  # which is much cheaper than a copy
    option = call(slot.chooser, game.table, slot)
    moments.restore_secrets(game)
    return _checked(game, option)


@inlined
def _call_policy(game: LiveGame, slot: PolicySlot, shown: Table) -> int:
    """Return the option that a slot's policy takes."""
    return _checked(game, call(slot.chooser, shown, slot))


@inlined
def _checked(game: LiveGame, answer: int) -> int:
    """Return a policy's answer as an option. An illegal one stops the game."""
    option = answer & NO_ANSWER
    if not game.table._options & bit(option):
        end(game, POLICY_FAILED)
    return option


@cold
def _log_choice(game: LiveGame, option: int) -> None:
    log_event(game, CHOICE, choice_at(game.table, option), game.table.decision)


@inlined
def _cards_in_view(table: Table) -> int:
    """Return the set of cards that are in hand, drawn, being looked at or on offer."""
    cards = table.held | bit(table.drawn) | (0 if len(table.seen) else table._options)
    for card in table.seen:
        cards |= bit(card)
    return cards
