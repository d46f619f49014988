"""A report gives each quantity one value, and its headlines say only what its tables support."""

import re
from collections import defaultdict
from functools import cache
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import sim
from sim.balance import job, levels, plan, study, wording
from sim.balance.sections import cards, decisions
from sim.jobs.tables import NOTE, Measured
from sim.output.text import ends, rows_of, rules_labelled
from tests.support import FIXTURES, ROOT

pytestmark = pytest.mark.slow

REPORTS = {
    "full": {"strategy": "basic", "games": 330},
    "one from the base game": {"strategy": "basic", "rules": {"nightmares": 11}, "games": 3000},
    "expansion": {"strategy": "basic", "rules": "towers", "games": 130},
    "slow subject": {"strategy": "learned", "games": 37},
}
PLAYED = [pytest.param(name, marks=pytest.mark.slow) for name in REPORTS]
STORED = {"first": FIXTURES / "format-1" / "report", "published": ROOT / "results" / "balance"}
OF_GROUPS = {"opening_keys", "opening_series", "nightmare_timing"}  # parts of one cell's games


@pytest.fixture(scope="module")
def made():
    """Return a function that gives a report by its name, and plays each only once."""

    @cache
    def report(name):
        if name in STORED:
            return sim.load(STORED[name])
        options = REPORTS[name] | {"quick": name != "full", "seed": 5, "progress": False}
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(decisions, "QUICK_GRID_POLICIES", 1)
            patch.setattr(decisions, "GRID_POLICIES", 1)
            return sim.report(options.pop("strategy"), **options)

    return report


def quoted_rates(tables):
    """Return every (games, rate, interval) that any table gives, by the player and the rules."""
    found = defaultdict(set)
    for name in tables.keys() - OF_GROUPS:
        for row in rows_of(tables[name]) if "win_rate" in tables[name] else []:
            player = row.strategy
            if name in ("policies", "policy_gains"):  # which name the strategy that hosts a policy
                player += f":{row.slot}={row.policy}"
            found[player, row.rules].add((row.games, row.win_rate, *ends(row, "win_rate")))
    return found


def beginner_under(label):
    return "fallible:skill=0.38" if rules_labelled(label).is_expanded else "basic"


def reference(name, row, rows, rules):
    """Return the player and the rules that the manual says a row is set against."""
    name, first = name.removesuffix("_by_skill"), rows_of(rows)[0]
    if name in ("ladder", "skill"):
        return row.against, row.rules
    if name == "skill_by_rules":
        return beginner_under(row.rules), row.rules
    if name == "policy_gains":
        return f"learned:{row.slot}={row.against}", row.rules
    if name in ("slots", "policy_grid", "give_away"):
        return first.strategy, first.rules
    if name in ("variant", "difficulty", "skill_curve"):
        return row.strategy, "base"
    if name in ("nightmare_count", "nightmare_cost"):
        fewer = row.fewer if name == "nightmare_cost" else row.nightmares - 1
        return row.strategy, str(rules.replace(nightmares=fewer))
    if getattr(row, "change", "") == "poorest against richest":
        return row.strategy, rows.rules[rows.change == "extra to richest"].iloc[0]
    return row.strategy, str(rules)


@pytest.mark.parametrize("name", PLAYED)
def test_a_player_has_one_win_rate_under_one_rule_set(made, name):
    found = quoted_rates(made(name).tables)
    assert {cell: its for cell, its in found.items() if len(its) > 1} == {}
    assert len({games for ((games, *_),) in found.values()}) > 1
    for row in rows_of(made(name).summary):
        doors = made(name).doors[made(name).doors.strategy == row.strategy]
        assert doors.games.sum() == row.games
    subject = made(name).summary.set_index("strategy").loc[REPORTS[name]["strategy"]]
    assert made(name).near_misses.games.sum() == subject.games - subject.wins
    for groups in (made(name).tables[one] for one in OF_GROUPS):
        assert groups.games @ groups.win_rate == pytest.approx(subject.wins)


@pytest.mark.parametrize("name", PLAYED)
def test_every_difference_is_that_of_the_two_win_rates(made, name):
    tables, rules = made(name).tables, sim.rules(REPORTS[name].get("rules", "base"))
    found = {cell: next(iter(its))[:2] for cell, its in quoted_rates(tables).items()}
    for row in rows_of(tables["variant"]) if "variant" in tables else []:
        _, rate = found.setdefault((row.strategy, "base"), (row.shared_games, row.base_win_rate))
        assert rate == row.base_win_rate
    checked = 0
    for table, rows in tables.items():
        if table == "cards":
            assert list(rows.difference) == pytest.approx(rows.win_rate - rows.win_rate_without)
        if table in (*OF_GROUPS, "cards") or not {"win_rate", "difference"} <= set(rows):
            continue
        for row in rows_of(rows.dropna(subset="difference")):
            games, rate = found[reference(table, row, rows, rules)]
            steps = row.more - row.fewer if getattr(row, "cost", "") == "each" else 1
            assert row.difference * steps == pytest.approx(row.win_rate - rate), table
            assert row.shared_games == min(games, row.games), table
            assert row.ci_low < row.difference < row.ci_high or abs(row.difference) > 0.9, table
            checked += 1
    assert checked > 100
    for row in rows_of(tables["variant_skill"]) if "variant" in tables else []:
        weak = beginner_under(row.rules)
        leads = [found["learned", its][1] - found[weak, its][1] for its in (row.rules, "base")]
        assert [row.gap, row.base_gap, row.difference] == pytest.approx(
            [*leads, -np.diff(leads)[0]]
        )


def test_a_cell_under_another_name_has_the_same_sample():
    rules = sim.rules("base")
    basic, renamed = sim.strategy("basic"), sim.strategy("basic:play=basic")
    assert basic.name != renamed.name
    assert plan.identity(basic, rules) == plan.identity(renamed, rules)
    for other in ("basic:play=expert", "basic:prophecy=random"):
        assert plan.identity(basic, rules) != plan.identity(sim.strategy(other), rules)


@pytest.mark.parametrize("alike", [0, 0.6, 1])
@pytest.mark.parametrize(("rate", "other"), [(0.5, 0.45), (0.99, 0.83), (0.94, 0.94)])
def test_the_interval_between_a_short_and_a_long_sample_covers(rate, other, alike):
    def measured(won, index):
        totals = SimpleNamespace(games=won.shape[1], wins=won.sum(axis=1), both_won=won @ won.T)
        return Measured(None, totals, index)

    rng, covered = np.random.default_rng(1), 0
    for _ in range(1000):
        luck = np.where(rng.random(850) < alike, rng.random(850), rng.random((2, 850)))
        won = (luck < [[rate], [other]]).astype(int)
        short, shared = measured(won[:, :250], 0), measured(won[:, :250], 1)
        found = study.difference(
            study.CellSample(None, short.totals, 0, short),
            study.CellSample(None, measured(won, 1).totals, 1, shared),
        )
        covered += found.ci_low < rate - other < found.ci_high
    assert 0.93 < covered / 1000 < 0.98


class PageTables(HTMLParser):
    """Reads each exhibit's table as rows of cells, each a list of its texts."""

    def __init__(self, html):
        super().__init__()
        self.tables, self.rows, self.cell = {}, [], None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        if tag == "article":
            self.rows = self.tables[dict(attrs).get("id")] = []
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append(cell := [])
            self.cell = cell

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self.cell = None

    def handle_data(self, data):
        if self.cell is not None and data.strip():
            self.cell.append(data.strip())


def number(text):
    """Return the figure that a text begins with."""
    return float(re.match(r"[-+]?[\d.]+", text)[0])


def shown_changes(header, rows):
    """Yield each difference in a table, after its rate and before those that it may be from."""
    for at, (heading,) in enumerate(header):
        column = [row[at] for row in rows]
        for row, cell in zip(rows, column, strict=True):
            if cell in ([], ["–"]):
                continue
            if "%" in cell[0] and re.match("[-+]", cell[-1]):
                yield cell[0], cell[1], [one[at][0] for one in rows]
            elif heading.startswith("Points") and at > 1:
                beside = [one[at - 1][0] for one in rows]
                yield row[at - 1][0], cell[0], row[1][:1] if header[1] == ["Base game"] else beside
            elif heading == "Lost − won":
                yield row[at - 1][0], cell[0], row[at - 2][:1]


@pytest.mark.parametrize("name", [*PLAYED, *STORED])
def test_the_pages_tables_add_up_as_shown_and_their_rows_differ(made, name):
    html, checked = job.page(made(name).tables, made(name).manifest, images={}), 0
    for exhibit, table in PageTables(html).tables.items():
        header, *rows = table or [[]]
        labels = [row[0][0] for row in rows]
        assert len(set(labels)) == len(labels), exhibit
        if all(re.fullmatch(r"\d+%?( \(as is\))?", one) for one in labels):
            assert labels == sorted(labels, key=number), exhibit
        for rate, change, others in shown_changes(header, rows) if exhibit != "cards" else ():
            rates = {number(one) for one in others if one != "–"}
            assert round(number(rate) - number(change), 2) in rates, (exhibit, rate, change)
            checked += 1
    assert checked > 40


@pytest.mark.parametrize("name", [*PLAYED, *STORED])
def test_a_headline_is_a_short_claim_with_one_figure(made, name):
    said = made(name).to_json()["headlines"]
    assert 3 <= len(said) <= 7
    for one in said:
        assert len(re.findall(r"\d+(?:\.\d)?", one)) == 1, one
        assert len(one.split()) <= 20, one
        assert re.search("level|beginner|player|Skill", one), one
        assert not re.search("|".join([*job.RUNGS, "Door of each"]), one), one
    assert any(one.startswith("A game lasts about") for one in said)
    assert said[0].startswith("The variant") == ("variant" in made(name).tables)


def test_the_headlines_figures_are_those_of_runs_made_alone(made):
    def run(strategy, nightmares):
        rules = {"nightmares": nightmares}
        return rows_of(sim.run(strategy, games=3000, seed=5, rules=rules, progress=False).summary)[
            0
        ]

    base, own, more = (round(100 * run("tabletop", count).win_rate, 1) for count in (10, 11, 12))
    lead = round(100 * run("learned", 11).win_rate, 1) - round(100 * run("basic", 11).win_rate, 1)
    variant, odds, nightmare, skill, length = made("one from the base game").to_json()["headlines"][
        :5
    ]
    assert f"costs a practised player {base - own:.1f} points†" in variant
    assert f"wins {own:.1f}%† of games" in odds
    assert f"costs a practised player {own - more:.1f} points†" in nightmare
    assert f"is {lead:.1f} points ahead of a beginner" in skill
    assert f"about {run('tabletop', 11).mean_turns:.0f} turns" in length


def test_the_lead_of_skill_has_one_value_and_one_interval(made):
    tables = made("full").tables
    (base,) = rows_of(tables["skill_by_rules"].query("preset == 'base'"))
    (said,) = [one for one in made("full").to_json()["findings"] if one.startswith("Skill pays")]
    points, interval = wording.size(base), wording.evidence(base)
    assert said.endswith(f"is {points} ahead of a beginner ({interval}).")


def level(strategy, difference, margin=0.02):
    limits = {"low": difference - margin, "high": difference + margin}
    row = {f"{kind}_{end}": value for kind in ("ci", "joint") for end, value in limits.items()}
    row |= {"strategy": strategy, "rules": "base", "win_rate": 0.5, "difference": difference}
    return rows_of(pd.DataFrame([row | {"is_clear": abs(difference) > margin}]))[0]


@pytest.mark.parametrize(
    ("best", "expected"),
    [
        (-0.05, "It hurts at every level: it costs a near-best player 5.0 points"),
        (-0.01, "It costs a beginner 10.0 points; for a near-best player it is unclear"),
        (0.05, "It gains a near-best player 5.0 points, but hurts a beginner"),
    ],
)
def test_a_claim_says_for_whom_it_holds(best, expected):
    group = [level("basic", -0.1), level("learned", best)]
    assert levels.claim("It", group).sentence == expected


def test_no_effect_is_claimed_only_within_the_widest_interval():
    group = [level("basic", 0.001), level("learned", -0.015)]
    assert levels.claim("It", group) is None
    assert levels.bound("It", group).sentence.endswith("by more than 4 points")


def test_a_report_with_one_level_of_skill_makes_no_claim_for_the_others():
    report = sim.load(STORED["first"])
    tables = {name: rows[rows.strategy != "learned"] for name, rows in report.tables.items()}
    said = job.summary(tables | {"skill": report.skill}, report.manifest["facts"])
    assert "a beginner" in said
    assert not re.search("Skill|every level", said)


@pytest.mark.parametrize("name", STORED)
def test_a_stored_report_gains_todays_columns_and_keeps_its_own(made, name):
    report = made(name)
    for path in STORED[name].glob("*.csv"):
        numbers = pd.read_csv(path).dropna(axis=1, how="all").select_dtypes("number")
        assert np.allclose(
            report.tables[path.stem][list(numbers)].astype(float), numbers, equal_nan=True
        )
    outcomes = report.skill[["both", "only_a", "only_b", "neither"]]
    assert report.skill.shared_games[0] == outcomes.sum(axis=None)
    assert "shared_games" not in report.opening_keys


def test_the_page_of_a_first_release_report_says_how_its_method_differed(made):
    report = made("first")
    pd.testing.assert_frame_equal(report.penalties_by_skill, report.penalties)
    html = job.page(report.tables, report.manifest, images={})
    assert "may throw Doors away" in html
    assert "throws no Door away" not in html


def test_a_report_that_measured_no_interactions_still_shows_its_pairs():
    report = sim.load(STORED["published"])
    tables = {
        name: rows
        for name, rows in report.tables.items()
        if "_by_" not in name or name == "doors_by_turn"
    }
    tables["expansion_pairs"] = report.expansion_pairs.filter(regex="^(?!interact|expected)")
    job.upgrade(tables, {"caveat": ""})
    html = job.page(tables, report.manifest, images={})
    assert 'id="expansion_pairs"' in html
    assert 'id="interactions"' not in html


def test_no_card_is_dead_beside_an_interval_that_excludes_zero():
    rows = pd.DataFrame({"card": ["a", "b"], "ci_low": [-0.01, 0.001], "ci_high": 0.03})
    rows = rows.assign(family="spell", difference=0.01, is_clear=False)
    rows = rows.assign(games_watched=500, used=0.01, comes_up=1.0)
    assert [cards._mark(one, rows) for one in rows_of(rows)] == ["dead", ""]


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
        assert wording.is_largest(rows_of(rows)[0], rows) is expected
