"""No view and no decision depends on the order of cards that have not been turned up.

A position is played twice, from stacked decks that agree only at the top. For as long as the
same cards have turned up in both games, every byte of the view and every answer must agree.
"""

import random
from collections import Counter
from typing import NamedTuple

import pytest

from sim.coach.typed_input import start_of
from sim.compiler import each
from sim.game import events, starts
from sim.game.box import BASE_SLOTS, DECISIONS, Table
from sim.game.cards import NIGHTMARE
from sim.game.events import entries_of, new_log
from sim.game.rules import Rules
from sim.plugins.catalogue import strategy_names
from sim.policy import View
from tests.support.scenario import chaos, player
from tests.support.watching import stacked, watched

TURNING_UP = (events.DRAW, events.SEEN, events.REVEALED)


class Moment(NamedTuple):
    turned_up: list
    slot: str
    view: bytes
    answer: int


def positions(rng, count):
    """This many tables for each slot, from all stages of some games."""
    tables = {slot: [] for slot in BASE_SLOTS}

    def watch(view, picked):
        if view.deck_size > 25:
            tables[DECISIONS[view.decision].slot].append(Table.copy_of(view))
        return chaos(rng, 0.3)(view, picked)

    watched(player("first-fit", Rules()), watch).play(1, range(200))
    return [table for some in tables.values() for table in rng.sample(some, count)]


def moments(strategy, table, stock, seed, cheat):
    start = stacked(start_of(View.copy_of(table)), stock, seed)
    log, asked = new_log(), []

    def watch(view, picked):
        answer = cheat(view, stock) if cheat else picked
        view = Table.copy_of(view)
        view._scratch = None
        asked.append((log.size, DECISIONS[view.decision].slot, view.to_bytes(), answer))
        return answer

    watched(player(strategy, Rules()), watch).play(seed, range(1), start, log)
    entries = entries_of(log)
    for size, *rest in asked:
        yield Moment([entry for entry in entries[:size] if entry.kind in TURNING_UP], *rest)


def twin_moments(strategy, cheat=None):
    """Pairs of decisions which look the same to an honest player, over different decks."""
    rng = random.Random(1)
    for seed, table in enumerate(positions(rng, 60)):
        stock = starts.unseen_cards(table)
        rng.shuffle(stock)
        shared = rng.randrange(12)
        other = stock[:shared] + rng.sample(stock[shared:], len(stock) - shared)
        assert other != stock
        games = (moments(strategy, table, deck, seed, cheat) for deck in (stock, other))
        for first, second in zip(*games, strict=False):
            if first.turned_up != second.turned_up:
                break
            yield first, second


@pytest.mark.slow
@pytest.mark.parametrize("strategy", strategy_names())
def test_unseen_cards_change_no_view_and_no_decision(strategy):
    compared = Counter()
    for first, second in twin_moments("master:effort=0.5" if strategy == "master" else strategy):
        assert first == second
        compared[first.slot] += 1
    assert min(compared[slot] for slot in BASE_SLOTS) >= 30


def test_a_player_who_peeks_one_card_ahead_is_caught():
    def peek(view, stock):
        options = list(each(view._options))
        return options[-1] if stock[0] == NIGHTMARE else options[0]

    assert any(first.answer != second.answer for first, second in twin_moments("first-fit", peek))
