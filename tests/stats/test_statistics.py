"""The statistics against known answers, on seeded samples from known rates."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from sim.experiments.compare.grid import grid_tables
from sim.experiments.verdicts import PairwiseTest
from sim.stats import intervals, paired, sequential
from sim.stats.paired import Pair

# The chances of both, only a, only b and neither.
TABLES = [(0.6, 0.12, 0.08, 0.2), (0.1, 0.02, 0.02, 0.86), (0.0, 0.004, 0.001, 0.995)]


def slack(trials, rate=0.05):
    return 3 * math.sqrt(rate * (1 - rate) / trials)


def samples(chances, games, trials):
    draws = np.random.default_rng(1).multinomial(games, chances, trials)
    return [Pair(*map(int, draw)) for draw in draws]


def totals_of(won):
    won = won.astype(np.int64)
    return SimpleNamespace(games=won.shape[1], wins=won.sum(axis=1), both_won=won @ won.T)


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (0, 50), (81, 263), (999, 1000)])
def test_wilson_matches_scipy(wins, games):
    known = stats.binomtest(wins, games).proportion_ci(method="wilson")
    assert intervals.wilson(wins, games)[1:] == pytest.approx((known.low, known.high))


@pytest.mark.parametrize(("a", "b"), [(0, 5), (12, 25), (9, 9), (900, 1000), (5200, 5000)])
def test_mcnemar_matches_the_exact_binomial(a, b):
    assert paired.mcnemar(Pair(7, a, b, 7)) == pytest.approx(stats.binomtest(a, a + b).pvalue, 1e-3)


def test_the_gap_between_separate_samples_matches_newcombes_example():
    found = intervals.gap(intervals.wilson(56, 70), intervals.wilson(48, 80))
    assert found == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_holm_on_a_worked_example():
    assert paired.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize("chances", TABLES)
def test_paired_intervals_cover_at_their_stated_rate(chances):
    truth, trials = chances[1] - chances[2], 4000
    estimates = map(paired.difference, samples(chances, 10_000, trials))
    covered = np.mean([low <= truth <= high for _, low, high in estimates])
    assert abs(covered - 0.95) < slack(trials)


def test_contrast_intervals_cover_at_their_stated_rate():
    random, trials = np.random.default_rng(2), 2000
    rates, weights = np.array([0.3, 0.4, 0.5, 0.7]), np.array([0.25, -0.25, -0.25, 0.25])
    covered = 0
    for _ in range(trials):
        luck = np.where(
            random.random((4, 1000)) < 0.7, random.random(1000), random.random((4, 1000))
        )
        _, low, high = paired.contrast(totals_of(luck < rates[:, None]), weights)
        covered += low <= weights @ rates <= high
    assert abs(covered / trials - 0.95) < slack(trials)


def test_among_many_equals_any_false_finding_is_rare():
    random, trials, found = np.random.default_rng(3), 1000, 0
    for _ in range(trials):
        totals = totals_of(random.random((5, 300)) < 0.5)
        pairs = [Pair.of(totals, a, b) for a in range(5) for b in range(a)]
        found += min(paired.holm([paired.mcnemar(pair) for pair in pairs])) < 0.05
    assert 0 < found / trials < 0.05 + slack(trials)


def growing(chances, trials, looks=60, step=300):
    steps = np.random.default_rng(4).multinomial(step, chances, (trials, looks))
    return [[Pair(*map(int, look)) for look in trial] for trial in steps.cumsum(axis=1)]


@pytest.mark.slow
def test_peeking_fools_the_ordinary_test_but_not_the_anytime_one():
    trials = growing((0.5, 0.1, 0.1, 0.3), 400)

    def ever_fooled(p_value):
        return np.mean([any(p_value(pair) < 0.05 for pair in trial) for trial in trials])

    assert ever_fooled(sequential.p_value) < 0.05 + slack(400)
    assert (
        ever_fooled(lambda pair: 0 if paired.excludes_zero(paired.difference(pair), 1) else 1) > 0.2
    )


@pytest.mark.slow
def test_anytime_intervals_cover_when_stopped_at_the_first_finding():
    covered = []
    for trial in growing((0.5, 0.11, 0.09, 0.3), 300):
        stop = next((pair for pair in trial if sequential.p_value(pair) < 0.05), None)
        if stop:
            _, low, high = sequential.difference(stop)
            covered.append(low <= 0.02 <= high)
    assert len(covered) > 280  # it has power
    assert np.mean(covered) > 0.95 - slack(300)


@pytest.mark.slow
def test_a_difference_as_large_as_the_margin_is_rarely_called_equal():
    judge = PairwiseTest(2, margin=0.02, anytime=True)

    def ever_equal(chances):
        return np.mean([any(map(judge.is_equal, trial)) for trial in growing(chances, 200)])

    assert ever_equal((0.5, 0.11, 0.09, 0.3)) < 0.05
    assert ever_equal((0.5, 0.1, 0.1, 0.3)) > 0.9


def chance_of_verdict(judge, seen):
    """Return how often new samples like the one seen, of the size said to settle it, do so."""
    pairs = samples(np.array(seen) / seen.games, judge.games_to_settle(seen), 1000)
    p_value = sequential.p_value if judge.anytime else paired.mcnemar
    return np.mean([p_value(pair) < judge.alpha or judge.is_equal(pair) for pair in pairs])


@pytest.mark.parametrize("anytime", [False, True])
@pytest.mark.parametrize(
    ("seen", "margin", "contenders"),
    [
        (Pair(600, 100, 100, 200), 0.005, 2),
        (Pair(600, 100, 100, 200), 0.005, 10),
        (Pair(600, 100, 100, 200), 1e-5, 2),
        (Pair(600, 105, 95, 200), 0.001, 2),
        (Pair(600, 90, 110, 200), 0.005, 10),
        (Pair(6000, 1012, 987, 2001), 0.005, 2),  # half the margin, so either verdict may come
    ],
)
def test_the_games_said_to_settle_it_give_an_80_percent_chance(seen, margin, contenders, anytime):
    chance = chance_of_verdict(PairwiseTest(contenders, margin, anytime), seen)
    assert 0.8 - slack(1000, 0.8) < chance < 0.88  # the games are rounded up


@pytest.mark.parametrize("anytime", [False, True])
@pytest.mark.parametrize("seen", [Pair(0, 5, 0, 15), Pair(900, 1, 1, 98), Pair(10, 6, 4, 10)])
def test_few_differing_games_give_no_lower_chance(seen, anytime):
    assert chance_of_verdict(PairwiseTest(2, 0.005, anytime), seen) > 0.8 - slack(1000, 0.8)


@pytest.mark.parametrize(
    ("games", "ratio"), [(10**3, 1.8), (10**5, 1.8), (10**8, 1.8), (10**9, 2), (10**11, 2)]
)
def test_anytime_intervals_are_as_much_wider_as_the_manual_says(games, ratio):
    for pair in samples(TABLES[0], games, 3):
        anytime, fixed = sequential.difference(pair), paired.difference(pair)
        width = anytime.ci_high - anytime.ci_low
        assert width / (fixed.ci_high - fixed.ci_low) == pytest.approx(ratio, abs=0.07)
        foreseen = 2 * sequential.half_width(pair.variance, games, 0.05)
        assert foreseen == pytest.approx(width, rel=0.03)


@pytest.mark.parametrize("differing", [0.2, 1.0])
def test_the_smallest_margin_can_be_met_and_so_small_a_difference_found(differing):
    def pairs(gap):
        return samples((1 - differing, (differing + gap) / 2, (differing - gap) / 2, 0), 10**12, 50)

    judge = PairwiseTest(2, margin=1e-5, anytime=True)
    assert all(map(judge.is_equal, pairs(0)))
    assert not any(map(judge.is_equal, pairs(1e-5)))
    assert max(map(sequential.p_value, pairs(1e-5))) < 0.05


@pytest.mark.parametrize("rate", [0.0005, 0.002, 0.005, 2])
def test_the_interval_of_a_mean_covers_however_rare_the_event(rate):
    counts = np.random.default_rng(5).poisson(rate, (1000, 1000))
    estimates = [intervals.mean(row.sum(), row @ row, len(row)) for row in counts]
    assert np.mean([0 <= low <= rate <= high for _, low, high in estimates]) > 0.95 - slack(1000)


@pytest.mark.parametrize(("rate", "precision"), [(0.77, 0.03), (0.02, 0.01), (0.002, 0.002)])
def test_stopping_at_a_precision_keeps_the_coverage(rate, precision):
    covered = []
    for wins in np.random.default_rng(6).binomial(100, rate, (500, 100)).cumsum(axis=1):
        looks = zip(wins, range(100, 10_001, 100), strict=True)
        stop = next(look for look in looks if intervals.is_precise(*look, precision))
        _, low, high = intervals.wilson(*stop)
        covered.append(low <= rate <= high)
    assert abs(np.mean(covered) - 0.95) < slack(500)


def test_ordinary_intervals_cover_about_90_percent_after_an_early_stop():
    judge, covered = PairwiseTest(2, margin=0.04, anytime=True), []
    for trial in growing((0.5, 0.11, 0.09, 0.3), 400):
        stop = next(one for one in trial if sequential.p_value(one) < 0.05 or judge.is_equal(one))
        _, low, high = paired.difference(stop)
        covered.append(low <= 0.02 <= high)
    assert abs(np.mean(covered) - 0.9) < slack(400, 0.9)


def clear_levels(won):
    """Return whether each level of a grid of one factor has a clear effect."""
    totals, rate = totals_of(won), intervals.wilson(0, 1)
    cells = [
        SimpleNamespace(index=i, totals=totals, win_rate=rate, labels={}) for i in range(len(won))
    ]
    return list(grid_tables({"slot": "abc"[: len(won)]}, cells)["effects"].is_clear)


def test_a_few_games_make_no_effect_clear():
    assert clear_levels(np.array([[1] * 4, [0] * 4])) == [False, False]  # by chance, once in 8
    assert clear_levels(np.array([[1] * 10, [0] * 10])) == [True, True]


@pytest.mark.parametrize("games", [5, 20, 200])
def test_among_equal_levels_any_clear_effect_is_rare(games):
    levels = np.vstack([np.repeat(np.eye(4), 4, axis=1), np.tile(np.eye(4), 4)]) / 4 - 1 / 16
    trials = map(totals_of, np.random.default_rng(7).random((500, 16, games)) < 0.5)
    found = [any(paired.is_clear(one, weights, 8) for weights in levels) for one in trials]
    assert np.mean(found) < 0.05 + slack(500)
