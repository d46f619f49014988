"""The report's numbers against independent runs, and awkward pages."""

import re
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import sim
from sim.balance import job, plan, study
from sim.balance.sections import cards, decisions, quality
from sim.balance.sections.difficulty import interaction
from sim.balance.wording import is_largest
from sim.game.box import PRESETS
from sim.jobs.tables import NOTE, Measured
from sim.output.text import rows_of
from sim.runner.progress import Progress
from tests.support import ROOT
from tests.support.command import csvs, onirim, refusal

pytestmark = pytest.mark.slow

SEED, GAMES = 5, 600
BEGINNER, PRACTISED = "fallible:skill=0.38", "fallible:skill=0.72"
NAMES = ["<b>x</b>", "=1+1", r"$\x$"]


def report(*strategies, games=GAMES, **options):
    return sim.report(*strategies, games=games, seed=SEED, progress=False, **options)


def alone(strategy="basic", games=GAMES, **settings):
    """Return each game of a run made apart from any report."""
    options = {"seed": SEED, "per_game": True, "progress": False}
    return sim.run(strategy, games=games, rules=settings, **options).games


def row(table, **wanted):
    (found,) = rows_of(table[(table[list(wanted)] == pd.Series(wanted)).all(axis=1)])
    return found


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.ids, self.text = set(), [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]
        self.ids |= {value for name, value in attrs if name == "id"}

    def handle_data(self, data):
        self.text += data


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


def test_no_card_is_dead_beside_an_interval_that_excludes_zero():
    rows = pd.DataFrame({"card": ["a", "b"], "ci_low": [-0.01, 0.001], "ci_high": 0.03})
    rows = rows.assign(family="spell", difference=0.01, is_clear=False)
    rows = rows.assign(games_watched=500, used=0.01, comes_up=1.0)
    assert [cards._mark(one, rows) for one in rows_of(rows)] == ["dead", ""]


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


def test_a_report_on_every_expansion(monkeypatch):
    monkeypatch.setattr(decisions, "QUICK_GRID_POLICIES", 0)  # each would be compiled again
    result = report(games=20, quick=True, rules="all")
    assert not {"difficulty", "expansion_pairs"} & set(result.tables)
    assert set(result.sensitivity_by_skill.strategy) == {BEGINNER, PRACTISED, "learned"}
    assert "Near-best (learned)" in result.html()
    assert {"tower", "spell", "catcher"} < set(result.slots.slot)
    subject = row(result.summary, strategy="expert")
    assert result.near_misses.games.sum() == subject.games - subject.wins
    text = Page(result.html()).text
    assert "Standing of these rules: provisional" in text
    assert "It takes 13 Doors and a row of four Towers" in text
    assert "by Incantation" in text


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


def judged(differences, unlisted=0, games=1000):
    """Judge rows whose 95% intervals reach 0.01 each way."""
    rows = pd.DataFrame({"difference": differences, "games": games, NOTE: ""})
    rows = rows.assign(ci_low=rows.difference - 0.01, ci_high=rows.difference + 0.01)
    study.judge({"rows": rows}, unlisted)
    return rows


def test_a_claim_must_allow_for_the_others():
    assert list(judged([0.012, np.nan]).is_clear) == [True, False]
    assert list(judged([0.012, -0.03], unlisted=100).is_clear) == [False, True]
    assert not judged([0.5], games=study.FEWEST_GAMES - 1).is_clear.any()


def test_the_largest_effect_must_clear_the_rest():
    for rival, expected in ((-0.09, False), (0.05, True)):
        rows = judged([0.1, rival, np.nan])
        assert is_largest(rows_of(rows)[0], rows) is expected


def test_the_headlines_lead_the_page_the_terminal_and_the_json(basic):
    said = basic.to_json()["headlines"]
    assert all(one in " ".join(str(basic).split()) for one in said)
    assert "Suns" not in "".join(said)  # too few games to show that they matter, or do not
    page = Page(basic.html()).text
    assert page.index(said[-1]) < page.index("Pair") < page.index("How its games go")


def test_learned_as_the_subject_appears_once(monkeypatch):
    monkeypatch.setattr(decisions, "QUICK_GRID_POLICIES", 0)
    result = report("learned", games=5, quick=True)
    assert list(result.summary.strategy) == list(job.RUNGS)
    assert set(result.sensitivity.strategy) == {"learned"}


@pytest.mark.parametrize("games", [1, 20])
def test_a_few_games_support_no_finding(games):
    result = report("basic", games=games, quick=True)
    assert result.to_json()["findings"] == []
    assert "support no finding" in str(result)


def test_the_page_of_a_strategy_that_never_wins():
    result = report("random", games=100, quick=True)
    said = [one for one in result.to_json()["findings"] if "random" in one]
    assert said[0].startswith("random won none of 100 games")
    assert not [one for one in said[1:] if re.search("costs|gains|wins|won", one)]
    text = Page(result.html()).text
    assert not re.search(r"\b(nan|inf|None%)\b", text)
    assert "every game was lost" in text


def test_a_variant_without_nightmares_is_set_beside_the_base_game():
    result = report("expert", games=200, quick=True, rules={"nightmares": 0})
    found = row(result.variant, strategy="expert")
    rates = [alone("expert", 200, nightmares=count).won.mean() for count in (0, 10)]
    assert [found.win_rate, found.base_win_rate] == rates
    first = result.to_json()["headlines"][0]
    assert re.match(r"The variant .*gains a practised player [\d.]+ points†", first)
    assert "points less than in the base game" in "".join(result.to_json()["headlines"])
    gaps = row(result.variant, strategy="learned").difference - result.variant.difference[2]
    assert result.variant_skill.difference[0] == pytest.approx(gaps)
    assert not {"penalties", "nightmare_timing", "nightmare_toll"} & set(result.tables)
    assert "Left out of sensitivity (nightmares, one fewer)" in str(result)
    assert "† This player was made for other rules" in str(result)
    for name, table in result.tables.items():
        if name not in ("omitted", "skill", "variant_skill", "skill_curve", "policy_gains"):
            assert table.tuned_for_other_rules.str.contains("base").any(), name


def test_impossible_trials_are_left_out_and_named(monkeypatch):
    monkeypatch.setattr(
        plan, "obstacle", lambda cell: "too large a hand" * (cell.rules["hand_size"] > 5)
    )
    result = report("basic", games=1, quick=True, rules={"penalties": "key+hand", "suns": 7})
    reasons = dict(zip(result.omitted.trial, result.omitted.reason, strict=True))
    assert reasons.pop("hand_size, one more") == "too large a hand"
    assert "could pay no penalty" in reasons.pop("hand, forbidden")
    assert list(result.penalties.penalty) == ["as is", "key", "key", "hand"]
    assert list(result.colour_changes.change) == ["as is"]


def test_a_guest_with_a_rungs_name_is_still_the_subject():
    result = report(sim.strategy("first-fit").named("basic"), games=50, quick=True)
    assert set(result.colours.strategy) == {"basic (2)"}
    assert result.summary.strategy.is_unique


def test_names_stay_text_and_the_page_needs_no_network():
    guests = [sim.strategy("basic").named(name) for name in NAMES]
    result = report(*guests, games=100, quick=True, out="out")
    html = Path("out/report.html").read_text(encoding="utf-8")
    page = Page(html)
    assert html == result.html()
    assert all(name in page.text for name in NAMES)
    assert f"sim.report(sim.strategy('basic').named({NAMES[0]!r}), " in page.text
    assert "Standing of these rules: printed" in page.text
    assert not page.tags & {"b", "script", "iframe"}
    assert not re.search(r"https?:|url\(|@import", html)
    images = [address for address in page.addresses if address.startswith("data:image/png")]
    links = {address[1:] for address in page.addresses if not address.startswith("data:")}
    assert len(images) == len(list(Path("out").glob("*.png"))) == len(result.plots)
    assert links <= page.ids
    labels = [label.get_text() for label in result.plot("ladder").axes[0].get_yticklabels()]
    assert set(NAMES) <= set(labels)
    assert all(b",=1+1" not in csv and b"\n=1+1" not in csv for csv in csvs("out").values())
    assert b"\n'=1+1," in csvs("out")["ladder.csv"]


def test_the_pages_command_makes_the_same_page():
    line = "report --quick --strategy basic --set hand_size=6 -n 40 --workers 2 --out a --json"
    first = onirim(line).json
    assert first["subject"] == "basic"
    assert first["tables"]["variant"][0]["rules"] == "hand_size=6"
    html = Path("a/report.html").read_text(encoding="utf-8")
    (command,) = re.findall("<pre>onirim (.*)</pre>", html)
    assert onirim(f"{command} --workers 1 --out b").status == 0
    assert csvs("a") == csvs("b")
    assert Path("b/report.html").read_text(encoding="utf-8") == html


def test_the_bar_counts_time_and_ends_full(monkeypatch):
    bars, begin = [], Progress.begin_stage
    monkeypatch.setattr("sim.runner.session.TIMED_FROM", 1)
    monkeypatch.setattr(Progress, "begin_stage", lambda bar, *a: (bars.append(bar), begin(bar, *a)))
    result = sim.report("basic", games=10, quick=True)
    assert bars[0]._done == bars[0]._planned > result.manifest["timings"]["games"]


def test_bad_input_is_refused_before_a_folder_is_made():
    assert "did you mean 'expert'" in refusal("report --strategy exprt --out out")
    assert "games" in refusal("report -n 0 --out out")
    assert not Path("out").exists()
