"""Gaining Doors, by a series or with a Key."""

from sim.game import deck, moves
from sim.game.cards import DOOR, PASS, bit, card_of
from sim.game.decisions import OPEN_DOOR
from sim.game.events import DOOR_GAINED, KEY_SPENT
from sim.game.outcome import BY_KEY, BY_SERIES, WON
from sim.game.state import Game, ask, end, note
from sim.game.tally import count_door_change
from sim.native import compiled, inlined


@compiled
def claim_for_series(game: Game) -> None:
    table = game.table
    door = card_of(table.run_colour, DOOR)
    if table.deck[door]:
        deck.take_out(game, door)
        gain(game, door, BY_SERIES)
        deck.shuffle(game)
    elif table.rules.shuffle_after_failed_search:
        deck.shuffle(game)


@inlined
def resolve_drawn(game: Game) -> None:
    table = game.table
    key = ask(game, OPEN_DOOR, moves.keys_that_open(table, table.drawn) | bit(PASS))
    door = moves.take_drawn(table)
    if key == PASS:
        moves.send_to_limbo(table, door)
    else:
        moves.discard_from_hand(table, key)
        note(game, KEY_SPENT, key, 0)
        gain(game, door, BY_KEY)


@inlined
def gain(game: Game, door: int, source: int) -> None:
    table = game.table
    moves.add_door(table, door)
    note(game, DOOR_GAINED, door, source)
    game.outcome.doors_by_source[source] += 1
    count_door_change(game.tally, table.turn, table.door_count - 1, table.door_count)
    if table.won:
        end(game, WON)


@inlined
def give_up(game: Game, door: int) -> None:
    table = game.table
    moves.give_up_door(table, door)
    count_door_change(game.tally, table.turn, table.door_count + 1, table.door_count)
