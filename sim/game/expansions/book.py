"""The Book of Steps Lost and Found: Doors come in the order of the Goals, and spells help."""

from sim.compiler import compiled, expansion, inlined, lowest_bit
from sim.game import deck, hand, zones
from sim.game.asking import ask
from sim.game.cards import COLOURS, PASS, WILD, bit, colour_of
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
from sim.game.pieces.goals import cost, discard_count, goals_of, next_goal, open_goals
from sim.game.state import LiveGame, log_event, stop_if_blind
from sim.game.table import AT_DOOR, AT_NIGHTMARE, BEFORE_REFILL, PARADOX_DUE, Table


@compiled
def lay_out_goals(game: LiveGame) -> None:
    """Deal the row of Goals in a random order, one for each Door needed to win."""
    table = game.table
    for goal in range(table.rules.doors_to_win if table.rules.book else 0):
        is_extra = goal == len(COLOURS) * table.rules.doors_per_colour
        table.goals.insert(game.rng.below(goal + 1), WILD if is_extra else goal % len(COLOURS))
    for colour in table.goals:
        log_event(game, GOAL, colour, 0)


@expansion
def log_reopening(game: LiveGame, door: int) -> None:
    """Tell a replay which Goal is about to move."""
    if game.table.rules.book:
        log_event(game, CHOICE, lowest_bit(goals_of(game.table, colour_of(door))), REOPEN_GOAL)


@inlined
def _castable(table: Table, occasion: int) -> int:
    """The set of spells that the player can pay for and use on this occasion."""
    purse, others = discard_count(table), open_goals(table) & ~goals_of(table, next_goal(table))
    can_look = (table.deck_size > 0) & (purse >= cost(table, PARADOX))
    can_swap = (others != 0) & (purse >= cost(table, PLANNING))
    can_punish = (occasion == AT_NIGHTMARE) & (purse >= cost(table, PUNISHMENT))
    return can_look << PARADOX | can_swap << PLANNING | can_punish << PUNISHMENT


@compiled
def offer_spells(game: LiveGame, occasion: int) -> bool:
    """Cast spells until the player passes. True if one of them banished the drawn Nightmare."""
    table, door = game.table, game.table.subject
    while table.rules.book:
        table.occasion, table.subject = occasion, door
        spell = ask(game, CAST_SPELL, _castable(table, occasion) | bit(PASS))
        if spell == PASS:
            break
        _pay(game, cost(table, spell))
        if spell == PUNISHMENT:
            zones.discard_drawn(table)
            return True
        if spell == PARADOX:
            _paradoxical_prophecy(game)
        else:
            _parallel_planning(game)
    return False


@expansion
def offer_spells_before_refill(game: LiveGame) -> None:
    """Give a chance to cast, if a card is about to be drawn."""
    if game.table.rules.book and hand.has_room(game):
        offer_spells(game, BEFORE_REFILL)


@expansion
def offer_spells_for_door(game: LiveGame, door: int) -> None:
    """Give a chance to cast just before a Door is held against the Goals."""
    game.table.subject = door
    if game.table.rules.book:
        offer_spells(game, AT_DOOR)


@expansion
def offer_punishment(game: LiveGame) -> bool:
    """Offer spells against the drawn Nightmare, and say whether one banished it."""
    return game.table.rules.book > 0 and offer_spells(game, AT_NIGHTMARE)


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
def _paradoxical_prophecy(game: LiveGame) -> None:
    """See the bottom cards, put one on top of the deck, and the rest back under."""
    stop_if_blind(game, PARADOX_DUE)
    log_event(game, LOOK, 0, 0)
    deck.look_at_bottom(game, looks.USUAL_LOOK)
    game.table._rest_go_under = True
    looks.put_one_on_top(game)
    game.table._rest_go_under, game.table.placed = False, 0
    looks.put_under(game)


@compiled
def _parallel_planning(game: LiveGame) -> None:
    """Swap two open Goals of different colours."""
    table, goals = game.table, game.table.goals.items
    first = table.first_goal = ask(game, SWAP_GOAL, open_goals(table))
    second = ask(game, SWAP_GOAL_WITH, open_goals(table) & ~goals_of(table, goals[first]))
    goals[first], goals[second] = goals[second], goals[first]
