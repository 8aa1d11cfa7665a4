"""Lesson 13: right answers written another way, and the prose's claims."""

import numpy as np
import pytest

import course_lib as cl
from tests.lessons.harness import reruns, reseeded, run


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


def test_shuffled_folds_favour_joining_the_dots_and_the_future_does_not():
    scores = []
    for seed in range(40):
        lesson = run(13, "fitted join_the_dots_rmse", seed=seed)
        shuffled, rolling = lesson.every("cv")
        line, future_line = lesson.every("fitted")
        with reseeded(seed):
            scores.append([lesson.join_the_dots_rmse(lesson.following, shuffled), line])
    dots, line = np.transpose(scores)
    assert lesson.join_the_dots_rmse(lesson.following, rolling) > 1.3 * future_line
    assert np.mean(dots < line) >= 0.95
    assert line == pytest.approx(future_line, rel=0.1)


def test_on_a_random_walk_r_squared_is_high_and_the_baseline_is_not_beaten():
    lessons = reruns(13, "result baseline model", 40)
    ratios = [
        lesson.every("model")[0].rmse / lesson.every("baseline")[0].rmse for lesson in lessons
    ]
    assert np.mean([lesson.result.r2 > 0.85 for lesson in lessons]) >= 0.9
    assert min(ratios) > 0.98
    assert np.mean(ratios) > 1


@pytest.fixture(scope="module")
def whole():
    """The whole lesson at three of its horizons, with the RMSEs that `score` prints in `rmse`."""
    rmse = {}

    def record(candidates, series, cv):
        curve = cl.error_curve(candidates.values(), series, cv=cv)
        rmse.update(zip(candidates, np.sqrt(curve.cv_mse), strict=True))

    assert {*HORIZONS} <= {*run(13, "horizons").horizons}
    lesson = run(13, score=record, horizons=HORIZONS)
    lesson.rmse = rmse
    return lesson


def test_the_second_lag_matters_most_and_a_long_memory_overfits(whole):
    errors = np.sqrt(whole.curve.cv_mse)
    assert whole.memories[np.diff(errors).argmin() + 1] == 2
    assert whole.curve.best.memory == 9
    assert errors[-1] > 1.1 * errors.min()


def test_error_grows_with_the_horizon_and_the_baseline_recovers_after_a_cycle(whole):
    near, middle, far = whole.by_horizon[9]
    assert 1.5 * near < middle < far < 1.15 * middle
    _, middle, far = whole.by_horizon["same as today"]
    assert far < 0.6 * middle


def test_long_forecasts_fade_from_every_origin(whole):
    for memory in whole.explore_memory.values:
        for origin in whole.explore_origin.values:
            ahead = whole.explore_memory(memory=memory, origin=origin).ahead
            assert np.ptp(ahead[-15:]) < np.ptp(ahead[:15])


def test_each_extension_helps_on_its_series(whole):
    rmse = whole.rmse
    assert rmse["memory 2"] > rmse["memory 2, trend"] > rmse["memory 2, trend and season"]
    assert rmse["memory 1"] > rmse["memory 1, jump"]
    assert rmse["memory 9, line"] > rmse["memory 9, quadratic"]
    assert 0.95 * whole.mean.rmse < whole.alone.rmse < whole.mean.rmse
    assert whole.both.rmse < 0.9 * whole.alone.rmse


def test_sunspots_spend_longer_sinking_than_climbing(whole):
    assert np.mean(np.diff(whole.spots) < 0) > 0.55
