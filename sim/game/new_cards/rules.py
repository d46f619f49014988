"""When a designer's functions act: a card as it is drawn or discarded, a trigger at its moment.

Triggers that meet act in the order of their owners, after the modules of the box. One that an
effect sets off acts at once, and the function that asked for that effect then goes on.
"""

from sim.compiler import call, cold, compiled, count_bits, each, inlined, lowest_bit, temporary
from sim.game import moments, moves, secrets, zones
from sim.game.box import DECISIONS, Table
from sim.game.cards import NO_CARD, bit, is_in, is_location, name, owner_name
from sim.game.moments import Parts
from sim.game.new_cards import (
    ACTION,
    AS_A_CARD,
    CARD_DISCARDED,
    CARD_PLAYED,
    DOOR_GAINED,
    MODULE,
    MOVE_CARD,
    NIGHTMARE_DRAWN,
    OFFER_ACTION,
    PENALTY,
    SET_UP,
    SLOT,
    TURN_BEGINS,
    TURN_ENDS,
    place_name,
)
from sim.game.new_cards.card_set import set_of
from sim.game.new_cards.request import EffectRequest, tell
from sim.game.outcome import GOAL_MISSED, POLICY_FAILED
from sim.game.state import GameOver, LiveGame, end, stop_before_chance
from sim.game.zones import NOTHING

new_request = temporary(EffectRequest)
REPLACEABLE = bit(ACTION) | bit(NIGHTMARE_DRAWN) | bit(PENALTY)


@MODULE.at(moments.resolve_dream)
def _resolve_dream(game: LiveGame) -> bool:
    table = game.table
    if not is_in(table.drawn, table._code.cards):
        return False
    _run(game, table._code.of_card[table.drawn], table.drawn)
    if table.drawn != NO_CARD:  # unless it has stayed, or has been resolved as a Nightmare
        zones.discard_drawn(table)
    return True


@MODULE.at(moments.after_discarding)
def _after_discarding(game: LiveGame, card: int) -> None:
    if is_in(card, game.table._code.cards):
        _run(game, game.table._code.of_card[card], card)
    _fire(game, CARD_DISCARDED, card)


@MODULE.at(moments.after_set_up)
def _after_set_up(game: LiveGame) -> None:
    _fire(game, SET_UP, NO_CARD)


@MODULE.at(moments.start_turn)
def _start_turn(game: LiveGame) -> None:
    table, cards = game.table, game.table.cards_in_hand + game.table.deck_size
    table._has_stalled |= 0 < table._cards_before_turn <= cards
    table._cards_before_turn, table._effects_before_turn = cards, table._effects
    _fire(game, TURN_BEGINS, NO_CARD)


@MODULE.at(moments.other_action)
def _offer_actions(game: LiveGame) -> bool:
    """Offer the designer's actions. A hand that a trigger has emptied has no action at all."""
    table = game.table
    return _fire(game, ACTION, NO_CARD) or not (table.cards_in_hand or moves.usable(table))


@MODULE.at(moments.after_playing)
def _after_playing(game: LiveGame, card: int) -> None:
    _fire(game, CARD_PLAYED, card)


@MODULE.at(moments.avoid_nightmare)
def _offer_cancelling(game: LiveGame) -> bool:
    if not _fire(game, NIGHTMARE_DRAWN, game.table.drawn):
        return False
    zones.discard_drawn(game.table)
    return True


@MODULE.at(moments.other_penalty)
def _offer_penalties(game: LiveGame) -> bool:
    return _fire(game, PENALTY, game.table.drawn)


@MODULE.at(moments.note_door)
def _note_door(table: Table, door: int) -> None:
    table._door_gained = door


@MODULE.at(moments.after_door)
def _after_door(game: LiveGame) -> None:
    door, game.table._door_gained = game.table._door_gained, 0
    if door:  # and not if it was refused
        _fire(game, DOOR_GAINED, door)


@MODULE.at(moments.end_turn)
def _end_turn(game: LiveGame) -> None:
    if game.table._code.at_moment[TURN_ENDS]:
        _fire(game, TURN_ENDS, NO_CARD)
        stop_before_chance(game, NOTHING)  # a line that began in a trigger ends with the turn


@inlined
def _fire(game: LiveGame, moment: int, card: int) -> bool:
    """Run a moment's triggers, and return whether one has replaced what usually follows."""
    return game.table._code.at_moment[moment] != 0 and _run_triggers(game, moment, card)


@compiled
def _run_triggers(game: LiveGame, moment: int, card: int) -> bool:
    table = game.table
    for function in each(table._code.at_moment[moment]):
        is_live = moment == SET_UP or is_in(table._code.functions[function].owner, table._in_force)
        if is_live and _run(game, function, card) and is_in(moment, REPLACEABLE):
            return True
    return False


@compiled
def _run(game: LiveGame, function: int, card: int) -> bool:
    if not is_in(game.table._code.functions[function].owner, game.table._in_play):
        return False
    return _run_within(game, function, card) if game.table.acting else _call(game, function, card)


@cold
def _run_within(game: LiveGame, function: int, card: int) -> bool:
    """Run a function in the middle of another's effect, and then put back where that one was."""
    table = game.table
    acting = table.acting, table._function, table._owner, table._steps, table._last_choice
    move = table.moving_from, table.moving_to, table._moves_all
    look = table._seen_count, table._seen_behind, table._looks_below
    table._steps = table._last_choice = table._seen_count = 0
    table._moves_all, table._depth = False, table._depth + 1
    is_instead = _call(game, function, card)
    table._depth -= 1
    table.acting, table._function, table._owner, table._steps, table._last_choice = acting
    table.moving_from, table.moving_to, table._moves_all = move
    table._seen_count, table._seen_behind, table._looks_below = look
    return is_instead


@compiled
def _call(game: LiveGame, function: int, card: int) -> bool:
    """Call a function, and stop the game if one of its effects has, or if it fails.

    The function runs behind `call`, through which no exception passes. An effect that ends or
    pauses the game sets `is_stopped` and unwinds the function, and GameOver is raised again here.
    Return whether the function took the place of what usually follows.
    """
    table, request = game.table, new_request(game)
    entry = table._code.functions[function]
    is_card = entry.moment == AS_A_CARD
    table.acting = card if is_card else table._code.owners[entry.owner].number
    table._function, table._owner = function, entry.owner
    request.game, request.moment, request.card = game, entry.moment, card
    request.is_stopped = request.is_told = request.has_stayed = request.is_instead = False
    for place in range(entry.parameter_count):
        request.parameters[place] = table._parameters[entry.parameters[place]]
    request.has_secrets = bool(moments.has_secrets(table))
    request.view = secrets.copy_view(game, request.shown) if request.has_secrets else table
    if is_card and not is_location(card):
        tell(game, request)
    has_failed = call(entry.code, request, request)
    if request.is_stopped:
        raise GameOver
    if has_failed:
        call(table._code.on_failure, request, request)
        end(game, POLICY_FAILED)
    table.acting = table._function = table._steps = table._last_choice = table._seen_count = 0
    return request.is_instead


@inlined
def open_goals(table: Table) -> int:
    """Return the set of owners that must still be completed."""
    return table._code.goals & table._in_play & ~table.completed


@MODULE.at(moments.blocks_win)
def _lacks_a_goal(table: Table) -> bool:
    return open_goals(table) != 0


@MODULE.at(moments.missed_goal)
def _first_open_goal(table: Table) -> int:
    return GOAL_MISSED + lowest_bit(open_goals(table)) if open_goals(table) else 0


@MODULE.at(moments.goal_steps)
def _goals(table: Table) -> int:
    return count_bits(table._code.goals & table._in_play)


@MODULE.at(moments.goal_steps_done)
def _goals_met(table: Table) -> int:
    return count_bits(table._code.goals & table.completed)


@MODULE.at(moments.describe)
def _describe(table: Table, parts: Parts) -> None:
    for owner in each(table._has_state | open_goals(table)):
        piled = zip(table.piled, table.piled_under, strict=True)
        facts = [name(card) for card, under in piled if under == owner]
        if table.on_table[owner]:
            facts.append(f"{table.on_table[owner]} on the table")
        if table.counters[owner]:
            facts.append(f"counts {table.counters[owner]}")
        if is_in(owner, table.completed | open_goals(table)):
            facts.append("complete" if is_in(owner, table.completed) else "needed to win")
        parts[owner_name(owner)] = facts
    if table.acting and table.decision != OFFER_ACTION:
        parts["acting"] = [name(table.acting)]
    if table.decision == MOVE_CARD:
        source, target = (
            place_name(one, table._owner) for one in (table.moving_from, table.moving_to)
        )
        parts["moving"] = [f"from {source} to {target}"]


@MODULE.at(moments.describe_counts)
def _describe_text(table: Table, parts: Parts) -> None:
    if table.acting and DECISIONS[table.decision].slot == SLOT and table.decision != OFFER_ACTION:
        parts["it says"] = list(filter(None, [set_of(table).cards[table._owner].behaviour.about]))
