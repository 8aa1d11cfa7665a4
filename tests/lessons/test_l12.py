"""Lesson 12: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching.lessons.l12 import MSE_INTERVAL
from tests.lessons.harness import reruns, run


def mse_interval(y, predicted):
    margin = 2 * np.sqrt(np.var((predicted - y) ** 2) / len(y))
    return cl.mse(y, predicted) + np.array([-margin, margin])


def paired(y, a, b):
    (of_a, shared), (_, of_b) = np.cov((y - a) ** 2, (y - b) ** 2, ddof=0)
    return [cl.mse(y, a) - cl.mse(y, b), np.sqrt((of_a + of_b - 2 * shared) / len(y))]


OTHER_ANSWERS = {
    "mse_interval": mse_interval,
    "paired": paired,
    "decisions": {"west": "Stay", "south": "more_rows", "east": "stay", "north": "SWITCH"},
}


@pytest.fixture(scope="module")
def bakeries():
    """For each number of predictors: the estimates, their standard errors and the true errors."""
    return run(12, "bakeries", seed=1).bakeries


def test_an_interval_from_test_rows_covers_well_with_hundreds_and_less_well_with_dozens():
    rng, interval = np.random.default_rng(0), MSE_INTERVAL.reference

    def covered(n):
        low, high = np.transpose([interval(y, 0 * y) for y in rng.normal(size=(2000, n))])
        return np.mean((low <= 1) & (high >= 1))

    assert covered(24) < 0.92 < 0.935 < covered(300) < 0.965


def test_cross_validation_follows_the_expected_error_and_not_the_true_error(bakeries):
    estimates, _, true_errors = bakeries[20]
    assert estimates.mean() == pytest.approx(true_errors.mean(), rel=0.06)
    assert abs(np.corrcoef(estimates, true_errors)[0, 1]) < 0.15


def test_the_estimate_sees_the_noise_in_the_rows_and_not_the_slope_that_they_suggest():
    rng = np.random.default_rng(0)
    X, noises = rng.normal(size=(100, 20)), rng.normal(size=(40, 100))
    estimates = [cl.cross_validate(cl.Linear(), X, noise, cl.KFold(10)).mse for noise in noises]
    assert np.corrcoef(estimates, noises.var(axis=1))[0, 1] > 0.6
    misleading = noises[0] + 3 * X[:, 0]
    blind = cl.cross_validate(cl.Linear(), X, misleading, cl.KFold(10)).mse
    assert blind == pytest.approx(estimates[0])


def test_the_folds_understate_the_spread_and_more_so_for_a_large_model(bakeries):
    small, medium, large = (se.mean() / estimates.std() for estimates, se, _ in bakeries.values())
    assert large < medium < small < 1.03
    assert large < 0.75


def test_plain_intervals_miss_too_often_and_widened_ones_come_close(bakeries):
    lesson = run(12, "plain widened", bakeries=bakeries)
    plain, widened = (
        dict(zip(bakeries, lesson.every(coverage), strict=True))
        for coverage in ("plain", "widened")
    )
    assert 0.8 < plain[40] < 0.9
    assert widened[40] > 0.93
    assert widened[2] > 0.96


def test_pairing_separates_the_line_from_the_quadratic_but_not_that_from_degree_seven():
    for lesson in reruns(12, "differences first second", 20):
        line, curve = lesson.line_losses, lesson.curve_losses
        assert line.mean() - 2 * line.sem() < curve.mean() + 2 * curve.sem()
        assert 1.2 < 2 * lesson.differences.sem() < 3 < 2 * curve.sem()
        assert lesson.first.winner is lesson.curve
        assert lesson.second.winner is None


def test_compare_is_wider_than_the_plain_interval_because_of_the_order_of_the_cars():
    lesson = run(12, "differences first")
    plain = 4 * lesson.differences.sem()
    assert 1.15 * plain < np.ptp(lesson.first.interval) < 1.45 * plain
    for seed in range(5):
        cars = lesson.cars.sample(frac=1, random_state=seed)
        shuffled = cl.compare(
            lesson.line, lesson.curve, cars["horsepower"], cars["mpg"], cl.KFold(10)
        )
        assert np.ptp(shuffled.interval) == pytest.approx(plain, rel=0.07)
