"""The Book of Steps Lost and Found: Doors come in the order of the Goals, and spells help."""

from sim.game import deck, hand, moves
from sim.game.asking import ask
from sim.game.cards import COLOURS, NO_COLOUR, PASS, TREASURE_KEEPER, WILD, bit, colour
from sim.game.decisions import (
    CAST_SPELL,
    PARADOX,
    PAY_FOR_SPELL,
    PLANNING,
    PUNISHMENT,
    REOPEN_GOAL,
    SWAP_GOAL,
    SWAP_GOAL_WITH,
)
from sim.game.events import CHOICE, GOAL, LOOK
from sim.game.expansions import looks
from sim.game.state import Game, note
from sim.game.table import AT_DOOR, AT_NIGHTMARE, BEFORE_REFILL, HARD, Table
from sim.native import compiled, expansion, inlined, lowest_bit

COSTS, HARD_COSTS = (5, 7, 10), (6, 9, 12)  # of PARADOX, PLANNING and PUNISHMENT


@compiled
def lay_out_goals(game: Game) -> None:
    table = game.table
    for goal in range(table.rules.doors_to_win if table.rules.book else 0):
        is_extra = goal == len(COLOURS) * table.rules.doors_per_colour
        table.goals.insert(game.rng.below(goal + 1), WILD if is_extra else goal % len(COLOURS))
    for shade in table.goals:
        note(game, GOAL, shade, 0)


@inlined
def open_goals(table: Table) -> int:
    return (bit(len(table.goals)) - 1) & ~table.goals_met


@inlined
def next_goal(table: Table) -> int:
    """The colour of the Door that would be kept now."""
    places = open_goals(table)
    return table.goals.items[lowest_bit(places)] if places else NO_COLOUR


@compiled
def goals_of(table: Table, shade: int) -> int:
    places = 0
    for place in range(len(table.goals)):
        places |= (table.goals.items[place] == shade) << place
    return places


@expansion
def turns_away(table: Table, door: int) -> bool:
    """Whether a Door is out of turn. If it is not, it meets its Goal."""
    if not table.rules.book:
        return False
    if colour(door) != next_goal(table):
        return True
    table.goals_met |= bit(lowest_bit(open_goals(table)))
    return False


@expansion
def reopen_goal(table: Table, door: int) -> None:
    """Move the Goal of a Door just given up to the front of the open ones."""
    if table.rules.book:
        # The met Goals always lead the row, one for each Door held.
        shade = table.goals.pop(lowest_bit(goals_of(table, colour(door))))
        table.goals.insert(table.door_count, shade)
        table.goals_met >>= 1


@expansion
def note_reopening(game: Game, door: int) -> None:
    """Tell a replay which Goal is about to move."""
    if game.table.rules.book:
        note(game, CHOICE, lowest_bit(goals_of(game.table, colour(door))), REOPEN_GOAL)


@inlined
def cost(table: Table, spell: int) -> int:
    return HARD_COSTS[spell] if table.rules.book == HARD else COSTS[spell]


@inlined
def discard_count(table: Table) -> int:
    total = 0
    for card in range(TREASURE_KEEPER + 1):
        total += table.discards[card]
    return total


@inlined
def _castable(table: Table, occasion: int) -> int:
    purse = discard_count(table)
    can_look = table.deck_size > 0 and purse >= cost(table, PARADOX)
    can_swap = purse >= cost(table, PLANNING) and (
        open_goals(table) & ~goals_of(table, next_goal(table)) != 0
    )
    can_punish = occasion == AT_NIGHTMARE and purse >= cost(table, PUNISHMENT)
    return can_look << PARADOX | can_swap << PLANNING | can_punish << PUNISHMENT


@compiled
def offer_spells(game: Game, occasion: int) -> bool:
    """Cast spells until the player passes. True if one of them banished the drawn Nightmare."""
    table, door = game.table, game.table.subject
    while table.rules.book:
        table.occasion, table.subject = occasion, door
        spell = ask(game, CAST_SPELL, _castable(table, occasion) | bit(PASS))
        if spell == PASS:
            break
        _pay(game, cost(table, spell))
        if spell == PUNISHMENT:
            moves.discard_drawn(table)
            return True
        if spell == PARADOX:
            _paradoxical_prophecy(game)
        else:
            _parallel_planning(game)
    return False


@expansion
def offer_spells_before_refill(game: Game) -> None:
    if game.table.rules.book and hand.has_room(game):
        offer_spells(game, BEFORE_REFILL)


@expansion
def offer_spells_for_door(game: Game, door: int) -> None:
    game.table.subject = door
    offer_spells(game, AT_DOOR)


@expansion
def punishes(game: Game) -> bool:
    return offer_spells(game, AT_NIGHTMARE)


@compiled
def _pay(game: Game, cards: int) -> None:
    table = game.table
    # Only a Cyclobot or a Premonition ever takes a card back from the discard pile.
    can_matter = table.rules.oniverse or table.rules.premonitions
    for _ in range(cards):
        options = moves.kinds_in(table.discards)
        card = ask(game, PAY_FOR_SPELL, options) if can_matter else lowest_bit(options)
        table.discards[card] -= 1
        table.removed[card] += 1


@compiled
def _paradoxical_prophecy(game: Game) -> None:
    note(game, LOOK, 0, 0)
    deck.look_at_bottom(game, looks.USUAL_LOOK)
    game.table._rest_go_under = True
    looks.put_one_on_top(game)
    game.table._rest_go_under, game.table.placed = False, 0
    looks.put_under(game)


@compiled
def _parallel_planning(game: Game) -> None:
    table, goals = game.table, game.table.goals.items
    first = table.first_goal = ask(game, SWAP_GOAL, open_goals(table))
    second = ask(game, SWAP_GOAL_WITH, open_goals(table) & ~goals_of(table, goals[first]))
    goals[first], goals[second] = goals[second], goals[first]
