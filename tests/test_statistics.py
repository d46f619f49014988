"""The statistics against known answers, on seeded samples from known rates."""

import math

import numpy as np
import pytest
from scipy import stats

from sim.analysis import intervals, paired, sequential
from sim.analysis.paired import Pair
from sim.analysis.verdicts import Judge
from sim.runner.totals import Totals

# The chances of both, only a, only b and neither.
TABLES = [(0.6, 0.12, 0.08, 0.2), (0.1, 0.02, 0.02, 0.86), (0.0, 0.004, 0.001, 0.995)]


def slack(trials, rate=0.05):
    return 3 * math.sqrt(rate * (1 - rate) / trials)


def samples(chances, games, trials):
    draws = np.random.default_rng(1).multinomial(games, chances, trials)
    return [Pair(*map(int, draw)) for draw in draws]


def totals_of(won):
    won = won.astype(np.int64)
    return Totals(won.shape[1], None, won @ won.T, None, None, None)


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (0, 50), (81, 263), (999, 1000)])
def test_wilson_matches_scipy(wins, games):
    known = stats.binomtest(wins, games).proportion_ci(method="wilson")
    assert intervals.wilson(wins, games)[1:] == pytest.approx((known.low, known.high))


@pytest.mark.parametrize(("a", "b"), [(0, 5), (12, 25), (9, 9), (900, 1000), (5200, 5000)])
def test_mcnemar_matches_the_exact_binomial(a, b):
    assert paired.mcnemar(Pair(7, a, b, 7)) == pytest.approx(stats.binomtest(a, a + b).pvalue, 1e-3)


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


def test_peeking_fools_the_ordinary_test_but_not_the_anytime_one():
    trials = growing((0.5, 0.1, 0.1, 0.3), 400)

    def ever_fooled(p_value):
        return np.mean([any(p_value(pair) < 0.05 for pair in trial) for trial in trials])

    assert ever_fooled(sequential.p_value) < 0.05 + slack(400)
    assert (
        ever_fooled(lambda pair: 0 if paired.excludes_zero(paired.difference(pair), 1) else 1) > 0.2
    )


def test_anytime_intervals_cover_when_stopped_at_the_first_finding():
    covered = []
    for trial in growing((0.5, 0.11, 0.09, 0.3), 300):
        stop = next((pair for pair in trial if sequential.p_value(pair) < 0.05), None)
        if stop:
            _, low, high = sequential.difference(stop)
            covered.append(low <= 0.02 <= high)
    assert len(covered) > 280  # it has power
    assert np.mean(covered) > 0.95 - slack(300)


def test_a_difference_as_large_as_the_margin_is_rarely_called_equal():
    judge = Judge(2, margin=0.02, anytime=True)

    def ever_equal(chances):
        return np.mean([any(map(judge.is_equal, trial)) for trial in growing(chances, 200)])

    assert ever_equal((0.5, 0.11, 0.09, 0.3)) < 0.05
    assert ever_equal((0.5, 0.1, 0.1, 0.3)) > 0.9


def test_the_games_said_to_settle_it_usually_do():
    needed = paired.games_to_settle(Pair(600, 105, 95, 200), intervals.Z95, margin=0.001)
    p_values = [paired.mcnemar(pair) for pair in samples((0.6, 0.105, 0.095, 0.2), needed, 500)]
    assert 0.75 < np.mean(np.array(p_values) < 0.05) < 0.9
