import numpy as np
import pytest
from scipy import stats

import course_lib as cl
from benchmarks import verdicts
from course_lib.stats.validation.interval import blocked_interval

WORLD = cl.Population(lambda x: x + 0.7 * x**2, 1, (-1, 1))
LINE, CUBIC = cl.Polynomial(1), cl.Polynomial(3)


@pytest.mark.parametrize(("count", "level", "t"), [(2, 0.95, 12.706), (10, 0.99, 3.250)])
def test_equal_blocks_give_the_tabled_t_interval_of_their_means(count, level, t):
    values = np.random.default_rng(0).normal(size=(count // 2, 4))
    values = np.vstack([values, -values]) + 0.1  # no skew
    error, (low, high) = blocked_interval(values.ravel(), np.arange(count).repeat(4), level)
    assert error == pytest.approx(stats.sem(values.mean(axis=1)))
    assert (high - values.mean(), values.mean() - low) == pytest.approx([t * error] * 2, rel=1e-4)


def test_a_single_split_gives_at_least_the_paired_t_interval():
    result = cl.compare(LINE, CUBIC, *WORLD.sample(50), cl.HoldOut())
    expected = stats.ttest_rel(result.a.residuals**2, result.b.residuals**2).confidence_interval()
    low, high = result.interval
    assert low - 1e-9 <= expected.low < expected.high <= high + 1e-9
    assert high - low < 1.5 * (expected.high - expected.low)


def test_the_interval_covers_the_expected_difference():
    line, cubic = cl.decompose([LINE, CUBIC], WORLD, n=90, repeats=3000).total
    results = [cl.compare(LINE, CUBIC, *WORLD.sample(100, seed), level=0.9) for seed in range(400)]
    coverage = np.mean([r.interval[0] < line - cubic < r.interval[1] for r in results])
    assert 0.85 < coverage < 0.99


def test_copies_of_rows_in_a_group_add_no_certainty():
    x, y = WORLD.sample(40)
    once = cl.compare(LINE, CUBIC, x, y, groups=np.arange(40))
    copied = cl.compare(LINE, CUBIC, x.repeat(5), y.repeat(5), groups=np.arange(40).repeat(5))
    assert copied.interval == pytest.approx(once.interval)


def test_errors_that_drift_together_in_time_widen_the_interval():
    walk = np.random.default_rng(0).normal(size=400).cumsum()
    result = cl.compare(cl.SameAsToday(), cl.Autoregression(0), walk)
    assert result.standard_error > 2 * stats.sem(result.differences)


def test_a_clear_gap_has_a_winner_and_rounding_error_has_none():
    x, y = WORLD.sample(300)
    assert cl.compare(cl.Polynomial(0), LINE, x, y).winner is LINE
    assert "cannot tell them apart" in repr(cl.compare(cl.Linear(), LINE, x, y))


def test_equal_models_seldom_get_a_winner_anywhere_on_the_grid():
    small = [setting for name, setting in verdicts.grid().items() if "000 rows" not in name]
    rates = [verdicts.rates(setting, 8).any_winner for setting in small]
    assert 0.01 < np.mean(rates) < 0.08


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [
        ("10 folds, 100 rows, normal", 0.02, 0.09),
        ("Hold-out, 333 rows, one-sided spikes", 0, 0.08),
        ("Rolling, 200 rows, autocorrelation 0.95", 0, 0.08),
        ("10 folds, 400 rows, autocorrelation 0.5", 0.01, 0.07),
        ("10 folds, 200 rows, 5% yes, costs", 0.01, 0.09),
    ],
)
def test_false_winners_are_neither_common_nor_ruled_out_by_timidity(name, least, most):
    assert least <= verdicts.rates(verdicts.grid()[name], 120).any_winner <= most


def test_one_dominant_group_gives_no_verdict_and_says_why():
    result = verdicts.grouped([208] + [5] * 40, 0.8)(np.random.default_rng(0), 3)
    assert result.winner is None
    assert "No verdict: the test rows come from too few groups" in repr(result)
