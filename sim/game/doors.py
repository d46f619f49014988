"""Gaining Doors, by a series or with a Key."""

from sim.compiler import compiled, inlined
from sim.game import deck, hand, moves, zones
from sim.game.asking import ask
from sim.game.cards import CHROMATIC_CHAOS, PASS, bit
from sim.game.decisions import CLAIM_DOOR, OPEN_DOOR
from sim.game.events import DOOR_GAINED, DOOR_MISSED, KEY_SPENT, SPENT
from sim.game.expansions import book, dreamcatchers, oniverse, premonitions
from sim.game.outcome import BY_KEY, BY_SERIES
from sim.game.state import LiveGame, end_if_won, log_event
from sim.game.tally import count_door_change


@compiled
def claim_for_series(game: LiveGame) -> None:
    """Let the series just completed take a Door, from the deck or from a catcher."""
    table = game.table
    door = ask(game, CLAIM_DOOR, moves.claims(table))
    if door == PASS:
        if not moves.search_succeeds(table) and (
            dreamcatchers.free_after_failed_search(game) or table.rules.shuffle_after_failed_search
        ):
            deck.shuffle(game)
        return
    if oniverse.spend_chaos_on_series(table, door):
        log_event(game, SPENT, CHROMATIC_CHAOS, 0)
    book.offer_spells_for_door(game, door)
    if dreamcatchers.give_door(game, door):
        gain(game, door, BY_SERIES)
    else:
        deck.take_out(game, door)
        gain(game, door, BY_SERIES)
        dreamcatchers.free_after_search(game)
        deck.shuffle(game)
    premonitions.come_true(game)


@inlined
def resolve_drawn(game: LiveGame) -> None:
    """Open the drawn Door with a Key, or send it to Limbo."""
    table = game.table
    key = ask(game, OPEN_DOOR, moves.keys_that_open(table, table.drawn) | bit(PASS))
    if key == PASS:
        zones.send_to_limbo(table, zones.take_drawn(table))
        return
    hand.discard(game, key)
    if oniverse.spend_chaos_on_key(table, key):
        log_event(game, SPENT, CHROMATIC_CHAOS, 0)
    book.offer_spells_for_door(game, table.drawn)
    log_event(game, KEY_SPENT, key, 0)
    gain(game, zones.take_drawn(table), BY_KEY)
    premonitions.come_true(game)


@inlined
def gain(game: LiveGame, door: int, source: int) -> None:
    """Give the player a Door, unless the Goals turn it away. This may win the game."""
    table = game.table
    if not moves.add_door(table, door):
        log_event(game, DOOR_MISSED, door, source)
        return
    log_event(game, DOOR_GAINED, door, source)
    game.outcome.doors_by_source[source] += 1
    count_door_change(game.tally, table.turn, table.door_count - 1, table.door_count)
    end_if_won(game)
