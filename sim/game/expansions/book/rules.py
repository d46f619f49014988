"""Doors held to the order of the Goals, and the casting of spells."""

from sim.compiler import cold, compiled, inlined, lowest_bit
from sim.game import effects, moments, zones
from sim.game.asking import ask, ask_what_showed
from sim.game.box import Table
from sim.game.cards import COLOURS, DOOR, PASS, WILD, bit, card_of, colour_of, is_in, name
from sim.game.events import CHOICE
from sim.game.expansions.book import (
    AT_DOOR,
    AT_NIGHTMARE,
    BEFORE_ACTION,
    BEFORE_REFILL,
    CAST_SPELL,
    DOOR_MISSED,
    GOAL_LAID,
    GOAL_REOPENED,
    GOAL_SHOWN,
    MODULE,
    PARADOX,
    PARADOX_DUE,
    PAY_FOR_SPELL,
    PLANNING,
    PUNISHMENT,
    SPELLS,
    SWAP_GOAL,
    SWAP_GOAL_WITH,
    UNPAYABLE,
)
from sim.game.moments import Parts
from sim.game.state import LiveGame, log_event


@MODULE.at(moments.lay_out)
@compiled
def _lay_out_goals(game: LiveGame) -> None:
    """Deal the row of Goals in a random order, one for each Door needed to win."""
    table = game.table
    for goal in range(table.rules.doors_to_win):
        is_extra = goal == len(COLOURS) * table.rules.doors_per_colour
        table.goals.insert(game.rng.below(goal + 1), WILD if is_extra else goal % len(COLOURS))
    if game.is_real:
        _name_goals(game)
    for colour in table.goals:
        log_event(game, GOAL_LAID, colour, 0)


@cold
def _name_goals(game: LiveGame) -> None:
    """Have the player name the real row of Goals, as Doors."""
    goals = game.table.goals
    for left in range(len(goals), 0, -1):
        doors = 0
        for place in range(left):
            doors |= bit(card_of(goals.items[place], DOOR))
        colour = colour_of(ask_what_showed(game, GOAL_SHOWN, doors))
        goals.append(goals.pop(goals.index(colour)))


MODULE.at(moments.may_decline_door)(moments.always)


@MODULE.at(moments.refuses_door)
def _meet_goal(table: Table, door: int) -> bool:
    if colour_of(door) != table.next_goal:
        return True
    table.goals_met |= bit(lowest_bit(table.open_goals))
    return False


@MODULE.at(moments.after_refusing_door)
def _log_missed_door(game: LiveGame, door: int, source: int) -> None:
    log_event(game, DOOR_MISSED, door, source)


@MODULE.at(moments.before_losing_door)
def _log_reopening(game: LiveGame, door: int) -> None:
    log_event(game, CHOICE, lowest_bit(game.table._goals_of(colour_of(door))), GOAL_REOPENED)


@MODULE.at(moments.after_losing_door)
def _reopen_goal(table: Table, door: int) -> None:
    """Move the Door's Goal to the front of the open ones."""
    colour = table.goals.pop(lowest_bit(table._goals_of(colour_of(door))))
    table.goals.insert(table.door_count, colour)
    table.goals_met >>= 1


@MODULE.at(moments.before_action)
def _cast_before_action(game: LiveGame) -> None:
    _offer_spells(game, BEFORE_ACTION)


@MODULE.at(moments.before_refill)
def _cast_before_refill(game: LiveGame) -> None:
    if effects.has_room(game):
        _offer_spells(game, BEFORE_REFILL)


@MODULE.at(moments.before_door)
def _cast_at_door(game: LiveGame, door: int) -> None:
    game.table.subject = door
    _offer_spells(game, AT_DOOR)


@MODULE.at(moments.avoid_nightmare)
def _cast_at_nightmare(game: LiveGame) -> bool:
    return _offer_spells(game, AT_NIGHTMARE)


@inlined
def _castable(table: Table, occasion: int) -> int:
    """Return the set of spells that the player can pay for and use on this occasion."""
    cards, others = table.discard_count, table.open_goals & ~table._goals_of(table.next_goal)
    can_look = (table.deck_size > 0) & (cards >= table.spell_cost(PARADOX))
    can_swap = (others != 0) & (cards >= table.spell_cost(PLANNING))
    can_punish = (occasion == AT_NIGHTMARE) & (cards >= table.spell_cost(PUNISHMENT))
    return can_look << PARADOX | can_swap << PLANNING | can_punish << PUNISHMENT


@compiled
def _offer_spells(game: LiveGame, occasion: int) -> bool:
    """Cast spells until the player passes, and say whether one banished the drawn Nightmare."""
    table, door = game.table, game.table.subject
    while True:
        table.occasion, table.subject = occasion, door
        spell = ask(game, CAST_SPELL, _castable(table, occasion) | bit(PASS))
        if spell == PASS:
            return False
        _pay(game, table.spell_cost(spell))
        if spell == PUNISHMENT:
            zones.discard_drawn(table)
            return True
        if spell == PARADOX:
            effects.look_at_bottom(game, effects.USUAL_LOOK, PARADOX_DUE)
            effects.put_one_on_top(game)
        else:
            _swap_goals(game)


@compiled
def _pay(game: LiveGame, cards: int) -> None:
    """Remove so many discarded cards from the game, as a spell's price."""
    table = game.table
    can_matter = table.rules.oniverse or table.rules.premonitions  # as `also_needs` has it
    options = zones.kinds_in(table.discards)
    for _ in range(cards):
        card = ask(game, PAY_FOR_SPELL, options) if can_matter else lowest_bit(options)
        table.discards[card] -= 1
        table.removed[card] += 1
        options ^= (table.discards[card] == 0) << card


@compiled
def _swap_goals(game: LiveGame) -> None:
    """Have the player swap two open Goals of different colours."""
    table, goals = game.table, game.table.goals.items
    first = table.first_goal = ask(game, SWAP_GOAL, table.open_goals)
    second = ask(game, SWAP_GOAL_WITH, table.open_goals & ~table._goals_of(goals[first]))
    goals[first], goals[second] = goals[second], goals[first]


@MODULE.at(moments.describe)
def _describe(table: Table, parts: Parts) -> None:
    parts["goals"] = [
        name(card_of(colour, DOOR)) + (" (met)" if is_in(place, table.goals_met) else "")
        for place, colour in enumerate(table.goals)
    ]


@MODULE.at(moments.describe_counts)
def _describe_spells(table: Table, parts: Parts) -> None:
    prices = {word: table.spell_cost(spell) for spell, word in enumerate(SPELLS)}
    costs = (f"{word} {price}" for word, price in prices.items() if price != UNPAYABLE)
    parts["spells"] = [f"{table.discard_count} discards to pay with", *costs]
