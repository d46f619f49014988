"""Any game can be stopped at any decision, dealt afresh and taken up again."""

import random
from collections import Counter
from itertools import permutations

import pytest
from scipy.stats import chisquare

import sim
from sim.compiler import each
from sim.game.box import ASKS_WHAT_SHOWED, DECISIONS, PRESETS, Table
from sim.game.cards import NO_CARD, name
from sim.game.driver import new_driver
from sim.game.events import DRAW, entries_of, new_log
from sim.game.expansions.book import GOAL_REOPENED
from sim.game.expansions.dreamcatchers import FREE_CATCHER
from sim.game.expansions.oniverse import DENIZENS
from sim.game.expansions.premonitions import FETCH_CARD, FORFEIT_KEY
from sim.game.outcome import PAUSED
from sim.game.starts import Start, opening, position_after, redeal_script
from sim.game.state import Position
from sim.runner.recording import record
from tests.support import EXAMPLE_CARDS
from tests.support.scenario import cards, numbers, player, position
from tests.support.snapshots import every_card, of_table
from tests.support.watching import start_from, watched

CLOSED = sim.rules("all+coop", open_hands=False)
RULE_SETS = [*map(sim.rules, PRESETS), sim.rules("all+coop"), CLOSED]
RULE_SETS.append(sim.rules(cards=EXAMPLE_CARDS / "cave_in.py"))


def as_bytes(view):
    table = Table.copy_of(view)
    table._scratch = None
    return table.to_bytes()


def redealt(stopped, seed):
    twin = Position.copy_of(stopped)
    twin.add_redeal(seed, NO_CARD)
    return twin


def wander(rules, games, seed=1):
    """The positions of some games of random choices, each redealt now and then."""
    rng = random.Random(seed)
    for game in range(games):
        stopped = opening(rules).reach(seed, game)
        while stopped.ending == PAUSED:
            yield stopped
            if rng.random() < 0.3:
                stopped = redealt(stopped, rng.getrandbits(63))
            stopped = position_after(stopped, rng.choice([*each(stopped.view._options)]))


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
@pytest.mark.parametrize("strategy", ["random", "expert"])
def test_a_game_resumed_at_each_decision_is_the_uninterrupted_game(strategy, rules):
    for game in range(4):
        seen = []

        def watch(view, option, seen=seen):
            seen.append((as_bytes(view), option))
            return option

        whole = watched(player(strategy, rules), watch).play(1, range(game, game + 1))
        decisions = record(player(strategy, rules), 1, game).decisions
        assert [(as_bytes(one.view), one.option) for one in decisions] == seen
        for recorded in decisions if strategy == "expert" else ():  # it has no random stream
            rest = player(strategy, rules).play(9, range(1), Start.at(recorded.position))
            assert rest.outcomes.tobytes() == whole.outcomes.tobytes()
            assert as_bytes(rest.last_table) == as_bytes(whole.last_table)


def test_the_games_above_reach_every_decision():
    met = {
        one.view.decision
        for rules in RULE_SETS
        for strategy in ("random", "expert")
        for game in range(4)
        for one in record(player(strategy, rules), 1, game).decisions
    }
    assert met == set(range(len(DECISIONS))) - {GOAL_REOPENED, *each(ASKS_WHAT_SHOWED)}


def true_table(stopped, rules):
    """The engine's own table at a position, secrets included."""
    return player("first-fit", rules).play(1, range(1), Start.at(stopped), decisions=0).last_table


@pytest.mark.parametrize("rules", [sim.Rules(), sim.rules("all"), CLOSED], ids=str)
def test_a_redeal_keeps_the_view_and_every_card(rules):
    for number, stopped in enumerate(wander(rules, 12)):
        again = Start.at(redealt(stopped, number)).reach(1, 0)
        assert as_bytes(again.view) == as_bytes(stopped.view)
        if number % 5 == 0:
            before, after = (
                every_card(of_table(true_table(one, rules), is_view=False))
                for one in (stopped, again)
            )
            assert before.total() == after.total()
            assert not set(before - after) - set(map(name, each(DENIZENS)))


def test_a_redeal_agrees_with_what_a_search_of_the_deck_showed():
    rules = sim.rules("coop+premonitions+oniverse+dreamcatchers", open_hands=False, nightmares=2)
    met = Counter()
    for stopped in wander(rules, 150):
        decision = stopped.view.decision
        if decision not in (FETCH_CARD, FORFEIT_KEY):
            continue
        for seed, card in enumerate(each(stopped.view._options)):
            deck = true_table(redealt(stopped, seed), rules).deck
            kinds = sum(1 << kind for kind, copies in enumerate(deck) if copies)
            assert kinds & DECISIONS[decision].searches == stopped.view._options
            later = position_after(stopped, card)
            if later.view.decision == FREE_CATCHER and decision == FETCH_CARD:
                met["sought"] += 1
                assert true_table(redealt(later, seed), rules).deck[card]
    assert met["sought"] > 20


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
def test_a_redeal_leaves_no_trace_of_the_cards_that_it_replaces(rules):
    """The engine replays a position's own deal first, and only then the new one."""
    differing = 0
    for number, stopped in enumerate(wander(rules, 3)):
        script = redeal_script(0)
        twins = [Start.at(redealt(stopped, 2 * number + other)) for other in range(2)]
        apart, alike = (
            [as_bytes(player("first-fit", rules).play(1, range(1), one).last_table) for one in pair]
            for pair in (twins, [twin.then(script) for twin in twins])
        )
        differing += apart[0] != apart[1]
        assert alike[0] == alike[1]
    assert differing > 50


def test_a_redeal_is_uniform_and_keeps_the_known_cards():
    rules, deck = sim.Rules(hand_size=2, series_length=8), "red moon, blue moon, green moon"
    table = position(rules, hand="red sun, blue sun", known="brown moon", deck=deck)
    start, drawn = start_from(table, numbers(deck)).redealt(), Counter()
    for game in range(600):
        log = new_log()
        player("first-fit", rules).play(1, range(game, game + 1), start, log)
        drawn[tuple(name(card) for kind, card, _ in entries_of(log) if kind == DRAW)] += 1
    assert set(drawn) == {("brown moon", *order) for order in permutations(cards(deck))}
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_a_redeal_changes_each_kind_of_secret():
    def secrets(start):
        start.load(driver := new_driver(True), 0)
        driver.play(0, 1, 0)
        game = driver.game
        parts = game.reserve, game.unused_denizens, game.table.partner.hand, game.table.top.items
        return [bytes(part) for part in parts]

    stopped = next(one for one in wander(CLOSED, 9) if NO_CARD in list(one.view.top))
    dealt = [secrets(Start.at(redealt(stopped, seed))) for seed in range(20)]
    assert [len(set(kind)) > 3 for kind in zip(*dealt, strict=True)] == [True] * 4
