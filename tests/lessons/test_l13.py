"""Lesson 13: right answers written another way, and the prose's claims."""

import numpy as np
import pytest

import course_lib as cl
from tests.lessons.harness import reruns, run


def forecast(intercept, coef, history, steps):
    path = np.r_[history, np.zeros(steps)]
    for t in range(len(history), len(path)):
        path[t] = intercept + sum(b * path[t - lag] for lag, b in enumerate(coef, start=1))
    return path[-steps:]


OTHER_ANSWERS = {
    "lags_before": lambda series, t, memory: [series[t - k] for k in range(1, memory + 1)],
    "forecast": forecast,
    "keep": {"reservoir": "Baseline", "bank": "baseline", "bakery": "Model"},
}

HORIZONS = [1, 5, 11]


def test_shuffled_folds_favour_joining_the_points_and_the_future_does_not():
    lessons = reruns(13, "joined fitted", 20)
    joined, future_joined = np.transpose([lesson.every("joined") for lesson in lessons])
    line, future_line = np.transpose([lesson.every("fitted") for lesson in lessons])
    assert (future_joined > 1.3 * future_line).all()
    assert np.mean(joined < line) >= 0.95
    assert line == pytest.approx(future_line, rel=0.1)


def test_on_a_random_walk_r_squared_is_high_and_the_baseline_is_not_beaten():
    lessons = reruns(13, "result forecast_change actual_change", 40)
    ratios = [each.result.rmse / np.sqrt(np.mean(each.actual_change**2)) for each in lessons]
    right = [np.mean(each.forecast_change * each.actual_change > 0) for each in lessons]
    assert np.mean([lesson.result.r2 > 0.85 for lesson in lessons]) >= 0.9
    assert min(ratios) > 0.98
    assert np.mean(ratios) > 1
    assert right == pytest.approx([0.5] * 40, abs=0.1)


@pytest.fixture(scope="module")
def whole():
    """The lesson at three of its horizons. `scored` has the RMSEs of each call of `score`."""
    scored = []

    def record(models, series, cv=None):
        scored.append([cl.cross_validate(model, series, cv=cv).rmse for model in models])

    assert {*HORIZONS} <= {*run(13, "horizons").horizons}
    lesson = run(13, score=record, horizons=HORIZONS)
    lesson.scored = dict(zip(["price", "co2", "nile", "investment", "spots"], scored, strict=True))
    return lesson


def test_the_second_lag_matters_most_and_a_long_memory_overfits(whole):
    errors = np.sqrt(whole.curve.cv_mse)
    assert whole.curve.models[np.diff(errors).argmin() + 1].memory == 2
    assert whole.curve.best.memory == 9
    assert errors[-1] > 1.1 * errors.min()


def test_error_grows_with_the_horizon_and_the_best_baseline_changes(whole):
    near, middle, far = whole.by_horizon[9]
    assert 1.5 * near < middle < far < 1.15 * middle
    today, mean, memory_1 = (whole.by_horizon[name] for name in ("today", 0, 1))
    assert mean[1] < memory_1[1] < today[1]
    assert today[2] == pytest.approx(far, rel=0.02)


def test_long_forecasts_fade_from_every_origin(whole):
    for memory in whole.explore_memory.values:
        for origin in whole.explore_origin.values:
            ahead = whole.explore_memory(memory=memory, origin=origin).ahead
            assert np.ptp(ahead[-15:]) < np.ptp(ahead[:15])


def test_a_seasonal_baseline_leaves_the_model_a_small_gain(whole):
    today, lags, trend, full = whole.scored["co2"]
    seasonal = cl.rmse(whole.co2[whole.t], whole.last_year + whole.rise)
    assert lags > today > trend > seasonal > full
    assert [full, 1 - full / seasonal, 1 - full / today] == pytest.approx(
        [0.60, 0.12, 0.86], abs=0.005
    )


def test_the_latest_value_plus_the_usual_change_is_a_little_better_than_the_model(whole):
    co2, t = whole.co2, whole.t
    changes = [co2[t - 12 * years] - co2[t - 12 * years - 6] for years in range(1, 11)]
    errors = {n: cl.rmse(co2[t], co2[t - 6] + np.mean(changes[:n], axis=0)) for n in range(3, 11)}
    assert errors[5] == pytest.approx(0.56, abs=0.005)
    assert max(errors.values()) < whole.scored["co2"][-1]  # five years is no lucky choice


def test_each_optional_extension_lowers_the_error_on_its_series(whole):
    *without, new_mean, with_lag = whole.scored["nile"]
    assert 0.97 * new_mean < with_lag < new_mean < min(without)
    line, quadratic = whole.scored["spots"]
    assert quadratic < line
    pair = [cl.Autoregression(9), cl.Autoregression(9, model=cl.Polynomial(2))]
    comparison = cl.compare(*pair, whole.spots, cv=whole.rolling)
    assert (comparison.winner, comparison.no_verdict) == (None, None)
    mean, alone = whole.scored["investment"]
    assert 0.95 * mean < alone < mean
    assert whole.both.rmse < 0.9 * alone
    assert np.sqrt(-whole.scores.mean()) == pytest.approx(whole.fitted)


def test_sunspots_spend_longer_falling_than_rising(whole):
    assert np.mean(np.diff(whole.spots) < 0) > 0.55
