"""One evaluator answers for `hint`, the coach, `why`, `advise` and the review."""

import re
import shutil

import numpy as np
import pytest

import sim
from sim.coach import menu
from sim.coach.evaluation import points_text
from sim.coach.review import Judge
from sim.game.starts import Start
from sim.stats import blending
from sim.stats.intervals import Estimate
from tests.support import FIXTURES

RUN_OF_TWO = {"hand": "rs gs blm gm brs", "labyrinth": "rs rm"}
LAST_KEY = {
    "hand": "gk rk rs bls",
    "doors": "red red blue blue brown brown",
    "discards": "2gk 3gm 2rk 3blk 3brk 4rm 4blm 4brm 7n 2rs",
    "drawn": "n",
}


def typed(*lines, file=None, **position):
    shown, left = [], iter([*lines, "quit"])
    sim.play(file, real=not file, show=shown.append, ask=lambda _: next(left), **position)
    return "\n".join(shown)


def told(*lines, **position):
    return " ".join(typed(*lines, **position).split())


def hinted(shown):
    rows = re.findall(r"^ +\d+  (\S.*?) +([\d.]+)%(?: ± ([\d.]+))?", shown, re.M)
    return {choice: (float(chance), float(margin or 0)) for choice, chance, margin in rows}


def position(name):
    return shutil.copyfile(FIXTURES / "positions" / f"{name}.json", "mine.json")


def test_a_hint_is_advises_answer_and_agrees_with_long_roll_outs(full_effort):
    hint = hinted(typed("hint", file=position("late-nightmare")))
    advice = sim.advise(played_by="mine.json").choices
    long = sim.advise(played_by="mine.json", games=10_000, seed=None, progress=False).choices
    assert list(hint) == list(advice.choice)
    for row in advice.itertuples():
        assert hint[row.choice][0] == pytest.approx(100 * row.win_rate, abs=0.051)
    for row in long.itertuples():
        assert hint[row.choice][0] == pytest.approx(100 * row.win_rate, abs=2)
    assert advice.games.iloc[0] > 100 * advice.games.iloc[-1]  # no effort goes to a lost move


def test_the_coach_is_silent_between_equals_and_names_a_certain_loss(full_effort):
    position("late-nightmare")
    for door in ("blue", "brown"):
        assert "Coach" not in typed(f"pay {door} door", "undo", file="mine.json", coach=True)
    assert "'pay with hand' loses for certain" in typed("hand", file="mine.json", coach=True)


@pytest.mark.slow
def test_a_review_does_not_fault_the_best_move_and_its_table_is_sim_reviews(full_effort):
    review = sim.play(position("lost-game"), show=len).review
    assert 27 not in [error["turn"] for error in review.facts["errors"]]
    assert review.decisions.reset_index(drop=True).equals(sim.review("mine.json"))
    for error in review.facts["errors"][:2]:
        where = {"turn": error["turn"], "decision": error["decision"], "games": 3000}
        long = sim.advise(played_by="mine.json", progress=False, **where).choices
        rates = long.set_index("choice").win_rate
        assert rates[error["best"]] - rates[error["choice"]] == pytest.approx(
            error["cost"], abs=0.04
        )
        assert error["cost_low"] > 0
    for part in ("run: ", "Doors: ", "deck: "):
        assert part in str(review)


@pytest.mark.parametrize("rules", ["base", "towers+book"])
def test_the_answer_is_the_same_on_any_cores_and_for_any_hidden_cards(rules):
    game = sim.Game(rules, seed=1)
    while game.view.turn < 8:
        game.step(game.suggest("expert"))
    one = sim.advise(game, workers=1).choices
    assert one.equals(sim.advise(game, workers=2).choices)
    assert one.equals(sim.advise(game.resample(5), seed=1).choices)


def test_less_effort_gives_wider_intervals_that_hold_the_answer(full_effort):
    game = sim.Game(**RUN_OF_TWO, rules={"nightmares": 14}, seed=1)
    start, moves = Start.at(game._position), menu.whole_moves(game)
    with Judge("learned").evaluator(game.rules, 1) as evaluator:
        rough, fine = (evaluator.evaluate(start, moves, effort=one) for one in (0.02, 1))
    for move in range(len(moves)):
        _, low, high = rough.chance(move)
        assert high - low > 1.3 * (fine.chance(move).ci_high - fine.chance(move).ci_low)
        assert low - 0.02 < fine.chances[move] < high + 0.02


@pytest.mark.parametrize(
    ("estimate", "words"),
    [
        (Estimate(0.5432, 0.535, 0.551), "54.3 ± 0.9"),
        (Estimate(0.5432, 0.50, 0.58), "54 ± 5"),
        (Estimate(0.031, 0.005, 0.057), "3.1 ± 2.6"),
        (Estimate(0.0, 0.0, 0.0), "0.0"),
    ],
)
def test_a_figure_shows_no_more_precision_than_it_has(estimate, words):
    assert points_text(estimate) == words


def test_a_blend_covers_the_truth_and_beats_both_of_its_parts():
    dice, truth, errors, held = np.random.default_rng(1), np.array([0.6, 0.58, 0.4]), [], []
    for _ in range(400):
        prior = blending.Belief(truth + dice.normal(0, 0.02, 3), np.eye(3) * 0.02**2)
        luck = dice.random(600)
        seen = blending.observed(
            [luck[:n] < p for n, p in zip((600, 600, 200), truth, strict=True)]
        )
        blend = blending.blended(prior, seen)
        errors.append([((one.means - truth) ** 2).sum() for one in (blend, prior, seen)])
        held += list(abs(blend.means - truth) < 1.96 * blend.errors())
    of_blend, *of_parts = np.mean(errors, axis=0)
    assert of_blend < 0.7 * min(of_parts)
    assert 0.93 < np.mean(held) < 0.99


def test_roll_outs_overrule_a_prior_that_they_refute():
    prior = blending.Belief(np.array([0.9]), np.array([[0.01**2]]))
    seen = blending.observed([np.arange(1000) < 500])
    assert blending.blended(prior, seen).means[0] == pytest.approx(0.5, abs=0.02)


def test_why_leads_with_what_can_be_counted(full_effort):
    why = told("why gk", **LAST_KEY)
    assert "'pay with green key' loses for certain: green needs 2 Doors" in why
    assert "has no Key, 1 Moon and 7 Suns left" in why
    why = told("why gk", **LAST_KEY | {"doors": LAST_KEY["doors"] + " green"})
    assert "'pay with green key' gives up the last green Key: green needs 1 Door" in why
    assert "Red has all its Doors" in why
    worse, better = re.search(
        r"green ends a Door short in (\d+)% of games, against (\d+)%", why
    ).groups()
    assert int(worse) > int(better)


def test_why_tells_only_what_favours_the_better_move(full_effort):
    why = told("p gs", "why", **RUN_OF_TWO, rules={"nightmares": 13})
    assert (
        "'play red sun' completes your series for a red Door, and 'play green sun' breaks it off"
        in why
    )
    assert re.search(r"'play red sun' is ahead by [\d.]+ ± [\d.]+ points", why)


def test_why_gives_no_reason_where_there_is_no_clear_gap():
    why = typed("why", file=position("late-nightmare")).split("pay with hand")[-1]
    assert "too close to call" in why
    assert "Nightmare" not in why


def test_why_is_about_the_move_that_the_coach_faulted_or_that_is_named(full_effort):
    joined = {"hand": "rm rs rk gs bls", "labyrinth": "gm rs", "discards": "3rm 2rk 4n"}
    why = told("d rm n rk", "why", coach=True, **joined).split("About your last move:")[1]
    assert "'discard red moon'" in why
    assert "'discard blue moon'" in told("p rs", "why d blm", **RUN_OF_TWO).split("About your")[1]


def test_neither_the_coach_nor_why_tells_of_a_closed_hand():
    shown, left = [], iter([*["1"] * 6, *["1", "why"] * 6, "quit"])
    rules = sim.rules("coop", open_hands=False)
    sim.play(seed=3, rules=rules, coach=True, show=shown.append, ask=lambda _: next(left))
    assert any("made with a closed hand" in text for text in shown)
    assert any(text.startswith("Coach: that move cost") for text in shown)


def test_a_move_that_wins_at_once_is_called_that():
    doors = "red 2blue 2green 2brown"
    shown = typed("hint", "why", **RUN_OF_TWO, doors=doors.replace("2", "2 "))
    assert re.search(r"play red sun +100.0% +best +wins at once", shown)
    assert "'play red sun' wins at once." in shown
