"""The report's numbers against independent runs and known answers."""

import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import sim
from sim.balance import plan, study
from sim.balance.sections import quality
from sim.balance.sections.difficulty import interaction
from sim.game.box import PRESETS
from sim.jobs.tables import Measured
from sim.output.text import rows_of
from tests.balance.reports import BEGINNER, GAMES, PRACTISED, SEED, Page, alone, report, row
from tests.support import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def basic():
    return report("basic")


@pytest.mark.parametrize(
    ("table", "labels", "settings"),
    [
        ("penalties", {"penalty": "key", "change": "forbidden"}, {"penalties": "door+reveal+hand"}),
        (
            "penalties",
            {"penalty": "door", "change": "always preferred"},
            {"preferred_penalty": "door"},
        ),
        ("nightmare_count", {"nightmares": 11}, {"nightmares": 11}),
        ("sensitivity", {"setting": "keys", "step": "one fewer"}, {"keys": 2}),
        ("sensitivity", {"setting": "hand_size", "step": "one more"}, {"hand_size": 6}),
        ("sensitivity", {"setting": "any_key_opens_door"}, {"any_key_opens_door": True}),
        ("colour_changes", {"change": "even"}, {"red_suns": 8, "brown_suns": 7}),
        ("colour_changes", {"change": "extra to poorest"}, {"brown_suns": 9}),
        ("colour_changes", {"change": "extra to richest"}, {"red_suns": 12}),
    ],
)
def test_a_rule_change_equals_two_runs_made_alone(basic, table, labels, settings):
    found, changed = row(basic.tables[table], **labels), alone(**settings).won
    gains = changed - alone().won
    assert found.rules == str(sim.rules(settings))
    assert (found.win_rate, found.difference) == pytest.approx((changed.mean(), gains.mean()))
    assert found.ci_high - found.ci_low == pytest.approx(2 * 1.96 * gains.sem(), rel=0.05)


def test_the_cost_of_nightmares(basic):
    rate = {count: alone(nightmares=count).won.mean() for count in (0, 5, 10, 15)}
    each, every = basic.nightmare_cost.difference
    assert (each, every) == pytest.approx(((rate[15] - rate[5]) / 10, rate[10] - rate[0]))


def test_a_policy_change_equals_a_run_made_alone(basic):
    cell = rows_of(basic.policy_grid)[-2]
    mixed = f"basic:discard={cell.discard},prophecy={cell.prophecy}"
    assert cell.win_rate == alone(mixed, GAMES // 4).won.mean()
    assert (
        row(basic.slots, slot="door").win_rate == alone("basic:door=random", GAMES // 4).won.mean()
    )
    given = row(basic.give_away, slot="play")
    gain = alone("learned:play=expert", GAMES // 8).won.mean() - alone("learned").won.mean()
    assert given.difference == pytest.approx(gain)
    single = row(basic.policy_grid, discard="(its own)", prophecy="bury-doors")
    gains = alone("basic:prophecy=bury-doors").won - alone().won
    assert (single.shared_games, single.difference) == pytest.approx((GAMES, gains.mean()))


def test_a_random_prophecy_throws_no_door_away(basic):
    careful = alone("basic:prophecy=random,spares_doors=true", 5000)
    assert "a Door was discarded" in set(alone("basic:prophecy=random").ending)
    assert (careful.ending == "a Door was discarded").mean() < 0.002
    assert row(basic.slots, slot="prophecy").win_rate == careful.won[: GAMES // 4].mean()


@pytest.mark.parametrize(("level", "games"), [("tabletop", GAMES), ("learned", GAMES // 8)])
def test_each_level_of_skill_equals_its_runs_made_alone(basic, level, games):
    def gain(**settings):
        return pytest.approx(alone(level, games, **settings).won.mean() - alone(level).won.mean())

    step = row(basic.sensitivity_by_skill, strategy=level, setting="keys", step="one fewer")
    penalty = row(basic.penalties_by_skill, strategy=level, penalty="hand", change="forbidden")
    every = row(basic.nightmare_cost_by_skill, strategy=level, cost="all")
    assert step.difference == gain(keys=2)
    assert penalty.difference == gain(penalties="key+door+reveal")
    assert -every.difference == gain(nightmares=0)
    assert bool(step.tuned_for_other_rules) == (level == "tabletop")
    assert set(basic.sensitivity.strategy) == {"basic"}


def test_the_ladder_rises_by_its_differences(basic):
    assert list(basic.summary.strategy[:4]) == ["random", "first-fit", "basic", "tabletop"]
    assert list(basic.ladder.difference[1:]) == pytest.approx(
        list(basic.ladder.win_rate.diff()[1:])
    )
    assert row(basic.ladder, strategy="basic").win_rate == alone().won.mean()
    assert basic.skill.difference[0] == pytest.approx(basic.ladder.difference.sum())


def test_learned_is_a_rung_and_borrows_from_expert(basic):
    assert basic.summary.strategy.iloc[-1] == "learned"
    assert set(zip(basic.give_away.strategy.str[:7], basic.give_away.taken_from, strict=True)) == {
        ("learned", "expert")
    }


def test_only_a_slow_subject_or_slow_rules_get_fewer_games():
    cases = [("expert", "base"), ("learned", "base"), ("expert", "towers"), ("expert", "all")]
    found = [plan.slowness(sim.strategy(name), sim.rules(rules)) for name, rules in cases]
    assert found == [1, 8, 6, 15]


def test_one_network_plays_a_pair_and_its_halves(basic):
    box = f"learned:weights={ROOT / 'strategies/learned/box.npz'}"
    runs = alone(box, 20, towers="on"), alone(box, 20, book="on"), alone(box, 20)
    towers, book, base = ((run.won.sum() + 0.5) / ((1 - run.won).sum() + 0.5) for run in runs)
    expected = row(basic.expansion_pairs, first="towers", second="book").expected_win_rate
    assert expected / (1 - expected) == pytest.approx(towers * book / base)


def test_the_difficulty_ladder_equals_runs_made_alone(basic):
    assert set(basic.difficulty.preset) == set(PRESETS)
    assert basic.difficulty.win_rate.is_monotonic_decreasing
    assert set(basic.difficulty.strategy) == {"learned"}
    found = row(basic.difficulty, preset="book-hard")
    won, base = alone("learned", 40, book="hard").won.mean(), alone("learned").won.mean()
    assert (found.win_rate, found.difference) == pytest.approx((won, won - base))
    assert found.standing == "corroborated"
    pair = row(basic.expansion_pairs, first="glyphs", second="oniverse")
    assert pair.win_rate == alone("learned", 20, glyphs=True, oniverse=True).won.mean()
    assert pair.strategy == "learned"
    assert (pair.standing, basic.expansion_pairs.rules.nunique()) == ("provisional", 21)
    grid = basic.plot("expansion_pairs").axes[0].images[0].get_array()
    assert grid[0, 5] == grid[5, 0] == pytest.approx(100 * pair.win_rate)
    assert grid[0, 0] == pytest.approx(100 * row(basic.difficulty, preset="glyphs").win_rate)
    beginner = row(basic.difficulty_by_skill, preset="book-hard", strategy=BEGINNER)
    assert beginner.win_rate == alone(BEGINNER, 40, book="hard").won.mean()
    assert beginner.difference == pytest.approx(beginner.win_rate - alone(BEGINNER, 40).won.mean())
    lead = row(basic.skill_by_rules, preset="book-hard").difference
    assert lead == pytest.approx(found.win_rate - beginner.win_rate)
    assert set(basic.difficulty_by_skill.strategy) == {BEGINNER, PRACTISED, "learned"}


def test_policies_are_measured_in_a_player_who_uses_them(basic):
    found = row(basic.policies, strategy="learned", policy="feed-the-run")
    games = alone("learned:prophecy=feed-the-run", found.games)
    assert found.difference == pytest.approx(games.won.mean() - alone("learned").won.mean())
    assert found.uses_per_game == pytest.approx(games.prophecies.mean(), rel=0.02)
    assert row(basic.policies, strategy="basic", policy="feed-the-run").uses_per_game < 1
    obvious = alone("learned:prophecy=bin-nightmare", found.games).won.mean()
    gain = row(basic.policy_gains, policy="feed-the-run")
    assert gain.difference == pytest.approx(found.win_rate - obvious)
    for slot in ("discard", "prophecy"):
        tried = basic.policies[basic.policies.slot == slot].policy
        assert set(tried) == set(sim.strategies().query(f"slot == '{slot}'").name)
    assert len(basic.plots) <= 20


def test_the_skill_curve_equals_runs_made_alone(basic):
    found = row(basic.skill_curve, rule_set="towers", skill=0.3)
    won = [alone("fallible:skill=0.3", found.games, towers=on).won.mean() for on in ("on", "off")]
    assert (found.win_rate, found.difference) == pytest.approx((won[0], won[0] - won[1]))


def test_the_course_of_one_game():
    chances = np.array([[0.8, 0.7, -1], [0.3, 0.29, 0.1], [0.6, -1, -1], [0.99, 0.5, -1]])
    turns = np.array([1, 2, 5, 9])
    assert quality.course(chances, turns, won=True) == {
        "decisions": 3,
        "decisions_that_matter": 2,
        "last_turn": 9,
        "settled_turn": 5,
        "turned_round": 1,
    }
    lost = quality.course(chances, turns, won=False)
    assert (lost["settled_turn"], lost["turned_round"]) == (9, 0)


@pytest.mark.parametrize("settings", [{"nightmares": 0, "keys": 5}, {"nightmares": 20, "keys": 1}])
def test_a_game_that_is_won_or_lost_from_the_start_is_dull(settings):
    result = report("basic", games=40, quick=True, rules=settings)
    variant, base = rows_of(result.game_quality)
    assert variant.decisions_that_matter_high < 1 < 5 < base.decisions_that_matter_low
    assert variant.settled_turn_high < 5 < 15 < base.settled_turn_low
    assert variant.turned_round == 0


def test_an_interaction_is_what_the_odds_of_each_alone_leave_over():
    rng, covered = np.random.default_rng(1), 0
    odds = np.array([[0.5 * 0.2 * 9], [0.5 * 9], [0.2 * 9], [9]]) * [[np.exp(-0.7)], [1], [1], [1]]
    for _ in range(300):
        luck = np.where(rng.random((4, 800)) < 0.5, rng.random(800), rng.random((4, 800)))
        won = (luck < odds / (1 + odds)).astype(int)
        totals = SimpleNamespace(games=800, wins=won.sum(axis=1), both_won=won @ won.T)
        cells = [Measured(None, totals, index) for index in range(4)]
        found = interaction([study.CellSample(None, totals, one.index, one) for one in cells])
        covered += found["interaction_low"] < -0.7 < found["interaction_high"]
    assert 0.92 < covered / 300 < 0.985
    assert found["expected_win_rate"] == pytest.approx(0.9 / 1.9, abs=0.1)


def test_the_course_of_games_matches_their_rows(basic):
    games = alone()
    lost = games[games.won == 0]
    assert row(basic.near_misses, doors_short=1).share_of_losses == (lost.doors == 7).mean()
    assert row(basic.door_sources, source="key").doors == games.doors_by_key.sum()
    end = rows_of(basic.doors_by_turn)[-1]
    assert (end.mean_doors, end.sd_doors) == pytest.approx((games.doors.mean(), games.doors.std()))
    toll = row(basic.nightmare_toll, taken="doors")
    assert [toll.in_lost, toll.in_won] == pytest.approx(list(games.groupby("won").paid_door.mean()))


def test_groups_of_games_match_their_replays(basic):
    events = sim.replay("basic", seed=SEED, game=range(GAMES))
    seen = []
    for _, game in events.groupby("game"):
        draws = list(game.card[game.event == "draw"])
        hand = [place for place, card in enumerate(draws) if re.search("sun|moon|key", card)][:5]
        seen.append(
            {
                "keys_held": sum(draws[place].endswith("key") for place in hand),
                "early_nightmares": draws[hand[-1] + 1 :][:10].count("nightmare"),
                "won": bool(game.won.iloc[-1]),
            }
        )
    for table in (basic.opening_keys, basic.nightmare_timing):
        groups = pd.DataFrame(seen).groupby(table.columns[2]).won
        assert list(table.games) == list(groups.size())
        assert list(table.win_rate) == pytest.approx(list(groups.mean()))
    doors = events.card[events.event == "door"]
    given_up = events.card[(events.event == "nightmare") & (events.penalty == "door")]
    held = (doors == "brown door").sum() - (given_up == "brown door").sum()
    assert row(basic.colours, colour="brown").mean_doors == pytest.approx(held / GAMES)


def test_the_headlines_lead_the_page_the_terminal_and_the_json(basic):
    said = basic.to_json()["headlines"]
    assert all(one in " ".join(str(basic).split()) for one in said)
    assert "Suns" not in "".join(said)  # too few games to show that they matter, or do not
    page = Page(basic.html()).text
    assert page.index(said[-1]) < page.index("Pair") < page.index("How its games go")
