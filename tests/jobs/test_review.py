"""`replay --review`. Nothing here rests on which games the shipped weights win."""

import io
import json
import re

import pandas as pd
import pytest

import sim
from sim.coach.questions import address, is_pass, moves_from
from sim.compiler import each
from sim.game.base import PLAY_CARD
from sim.game.cards import PASS, counted_cards
from sim.runner.recording import record
from tests.support import ROOT
from tests.support.command import onirim, refusal
from tests.support.scenario import player


def test_learned_finds_nothing_wrong_with_its_own_games():
    table = sim.review("learned", seed=1, game="0..2")
    assert len(table) > 100
    assert (table.cost == 0).all()
    assert (table.choice == table.best).all()
    assert "No decision cost" in onirim("replay learned --review --seed 1").out


@pytest.mark.parametrize("strategy", ["random", "first-fit"])
def test_each_action_is_judged_once_whether_it_plays_or_discards(strategy):
    rules = {"hand_size": 2}  # so that some passes lead to a forced discard
    table = sim.review(strategy, seed=1, game="0..9", rules=rules)
    events = sim.replay(strategy, seed=1, game="0..9", rules=rules)
    made = {
        (event.game, event.turn): f"{event.event} {event.card}"
        for event in events[events.event.isin(["play", "discard"])].itertuples()
    }
    actions = table[table.kind == "action"]
    assert not actions.duplicated(["game", "turn"]).any()
    assert len(actions) > 0.8 * len(made)
    assert all(row.choice == made[row.game, row.turn] for row in actions.itertuples())


def test_an_untried_row_has_the_networks_chance_and_a_pass_is_worth_its_best_discard():
    weights = sim.strategy("learned").networks.nearest(sim.rules())
    network = weights.network(False)
    first = record(player("learned", sim.Rules()), 1, 0).decisions[0].view
    assert first.decision == PLAY_CARD
    passed = first.after(PASS)
    laters = [first.after(card) for card in each(first.choices) if card != PASS]
    laters += [passed.after(card) for card in each(passed.choices)]
    chances = [network.win_chance(later) for later in laters]
    row = sim.review("learned", seed=1).iloc[0]
    assert row.best_chance == pytest.approx(max(chances))
    assert sorted(json.loads(row["values"]).values()) == pytest.approx(sorted(chances), abs=1e-5)


def test_the_costliest_few_of_the_clear_errors_are_ranked():
    table = sim.review("basic", seed=2, game="0..9")
    for _, game in table.groupby("game"):
        marked = game.dropna().sort_values("cost_rank")
        clear = game[(game.cost > 3.2 * game.cost_error) | (game.win_chance == 0)]
        assert list(marked.cost) == [cost for cost in clear.cost.nlargest(5) if cost >= 0.01]
    assert list(table.cost) == pytest.approx(list(table.best_chance - table.win_chance))
    assert table["cost_rank"].max() == 5  # some game has its full share of marks


@pytest.mark.slow
def test_marks_follow_their_moves_and_leave_the_other_events_alone():
    events = onirim("replay random --review --seed 1 --game 0..39 --json").events
    plain = onirim("replay random --seed 1 --game 0..39 --json").events
    assert [event for event in events if event["event"] != "review"] == plain
    kinds, before = set(), None
    for event in events:
        if event["event"] != "review":
            before = event
            continue
        kinds.add(event["kind"])
        assert (before["game"], before["turn"]) == (event["game"], event["turn"])
        if event["kind"] == "action":
            assert event["choice"] == f"{before['event']} {before['card']}"
        elif event["choice"] == "leave it shut":
            assert (before["event"], before["card"][-4:]) == ("draw", "door")
        else:
            assert before["event"] == event["kind"]
    assert kinds == {"action", "prophecy", "nightmare", "door"}


def test_the_story_marks_and_lists_them_and_its_command_finds_the_worst():
    out = onirim("replay basic --review --seed 2 --game 1 --set nightmares=8").out
    marked = sim.review("basic", seed=2, game=1, rules={"nightmares": 8}).dropna()
    assert out.count("  ?? ") == len(marked) > 0
    worst = marked.sort_values("cost_rank").iloc[0]
    (command,) = re.findall(r"Check the first: onirim (.*)", out)
    position = onirim(f"{command} -n 2 --json").json["position"]
    assert (position["turn"], position["decision"]) == (worst.turn, worst.kind)


def test_a_judge_that_is_not_adapted_to_the_rules_gets_a_note():
    line = "replay --review --seed 1 --set nightmares=22"
    own = f"learned:weights={ROOT / 'strategies/learned/solo.npz'}"
    assert "trained for other rules" in onirim(f"{line} --judge {own}").err
    assert "trained for other rules" not in onirim(line).err
    assert "trained for other rules" not in onirim("replay --review --seed 1").err


def test_a_row_holds_the_position_every_choices_value_and_the_outcome():
    table, game = sim.review("basic", seed=3, game=2), sim.Game(seed=3, game=2)
    for row in table.itertuples():
        view, values = game.view, json.loads(row.values)
        assert row.hand.split(", ") == counted_cards(view.hand)
        assert (row.run, row.doors, row.deck) == (view.run, view.door_count, view.deck_size)
        assert row.nightmares_left == view.nightmares_left
        assert set(values) == set(map(str, moves_from(view)))
        assert (values[row.choice], max(values.values())) == pytest.approx(
            (row.win_chance, row.best_chance), abs=1e-5
        )
        game.step(choice := game.suggest("basic"))
        if is_pass(view, choice) and game.slot == "discard" and game.view.turn == view.turn:
            game.step(game.suggest("basic"))
    assert game.over
    assert set(table.won) == {game.won}


def test_the_command_prints_the_same_table_with_one_heading(monkeypatch):
    monkeypatch.setattr("sim.coach.review.BLOCK_GAMES", 2)
    printed = pd.read_csv(io.StringIO(onirim("replay basic --csv --seed 1 --game 0..4").out))
    table = sim.review("basic", seed=1, game="0..4")
    assert list(printed.columns) == list(table.columns)
    assert list(printed.cost) == pytest.approx(list(table.cost))


def test_no_games_give_an_empty_table_with_every_column():
    empty, full = (sim.review("basic", seed=1, game=games) for games in ([], 0))
    assert empty.empty
    assert list(empty.columns) == list(full.columns)


@pytest.mark.parametrize("rules", ["all+coop", "incubus-apprentice"])
def test_every_decision_of_an_expansion_is_reviewed_and_can_be_advised_on(rules):
    table = sim.review("random", seed=1, game="0..2", rules=rules)
    assert (table.cost >= 0).all()
    kinds = table.drop_duplicates("kind")
    assert len(kinds) > (12 if "all" in rules else 3)
    for row in kinds.itertuples():
        where = {"game": row.game, "turn": row.turn, "decision": address(row.decision, row.step)}
        advice = sim.advise(**where, played_by="random", seed=1, rules=rules, games=1)
        assert set(advice.choices.choice) == set(json.loads(row.values))
    assert "?? " in onirim(f"replay random --review --seed 1 --rules {rules}").out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--review --against basic", "keep one"),
        ("--judge learned", "add --review"),
        ("--review --judge basic", "basic holds no network"),
        ("--csv --json", "keep one"),
    ],
)
def test_bad_input(options, cause):
    assert cause in refusal(f"replay --seed 1 {options}")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "rules"), [("basic", "base"), ("expert", "coop")])
def test_a_weak_players_costs_leave_no_luck_on_average(name, rules):
    by_game = sim.review(name, seed=2027, game=range(400), rules=rules).groupby("game")
    luck = by_game.won.first().astype(float) - by_game.best_chance.first() + by_game.cost.sum()
    assert luck.sem() < 0.03
    assert abs(luck.mean()) < 0.01 + 2.5 * luck.sem()


def test_a_spell_that_the_network_never_tries_is_not_called_the_best_move():
    decisions = sim.review("expert", rules="book", seed=1, game=range(12))
    at_nightmares = decisions[(decisions.kind == "spell") & (decisions.drawn == "nightmare")]
    assert at_nightmares["values"].str.contains("paradoxical").sum() > 10
    assert not at_nightmares.best.str.contains("paradoxical").any()
