"""`report` as users meet it: awkward subjects, rules and names, its command and its progress."""

import re
from pathlib import Path

import pytest

import sim
from sim.balance import job, plan
from sim.balance.sections import decisions
from sim.runner.progress import Progress
from tests.balance.reports import BEGINNER, PRACTISED, Page, alone, report, row
from tests.support.command import csvs, onirim, refusal

pytestmark = pytest.mark.slow

NAMES = ["<b>x</b>", "=1+1", r"$\x$"]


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
