"""Lesson 01: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest

import course_lib as cl
from tests.lessons.harness import reruns, run

OTHER_ANSWERS = {
    "line_rss": lambda intercept, slope, x, y: np.linalg.norm(slope * x + intercept - y) ** 2,
    "fit_line": lambda x, y: np.polyfit(x, y, 1)[::-1],
    "tools": {
        "historian": "R²",
        "planner": "Significance",
        "lender": "new rows",
        "builder": "standardized coefficients",
    },
}


def test_the_fitted_line_beats_the_truth_on_its_own_rows():
    for lesson in reruns(1, "line", 40):
        km, minutes = lesson.km, lesson.minutes
        assert cl.rss(minutes, lesson.line.predict(km)) < cl.rss(minutes, lesson.town.truth(km))


def test_a_line_in_horsepower_fits_three_fifths_and_passes_under_the_most_powerful_cars():
    lesson = run(1, "by_power")
    fitted = lesson.by_power.predict(lesson.power)
    assert round(cl.r2(lesson.mpg, fitted), 2) == 0.61
    assert (lesson.mpg > fitted)[lesson.power >= 200].mean() > 0.9


def test_random_columns_raise_r2_and_leave_adjusted_r2_roughly_alone():
    gains = []
    for lesson in reruns(1, "y_hat", 30, cars=run(1, "cars").cars):
        _, unpadded, padded = (
            [cl.r2(lesson.mpg, y_hat), cl.adjusted_r2(lesson.mpg, y_hat, k)]
            for y_hat, k in zip(lesson.every("y_hat"), lesson.every("k"), strict=True)
        )
        gains.append(np.subtract(padded, unpadded))
    plain, adjusted = np.transpose(gains)
    assert (plain > 0.03).all()
    assert np.mean(abs(adjusted) < 0.02) >= 0.9
    assert abs(adjusted.mean()) < 0.005


def test_year_leads_per_unit_and_weight_per_sd_or_per_tonne():
    lesson = run(1, "model scaled")
    _, weight, year = abs(lesson.model.coef_)
    assert 2200 * weight > year > 100 * weight
    assert lesson.scaled.coef_ == pytest.approx(lesson.model.coef_ * lesson.X.std(axis=0))
    assert np.argmax(abs(lesson.scaled.coef_)) == 1


@pytest.mark.parametrize("seed", range(3))
def test_weight_and_year_are_significant_and_horsepower_is_not(seed):
    lesson = run(1, "names low high", seed=seed)
    significant = dict(zip(lesson.names, lesson.low * lesson.high > 0, strict=True))
    assert significant == {"horsepower": False, "weight": True, "year": True}


def test_the_usual_t_test_agrees_and_powerful_cars_are_heavy():
    lesson = run(1, "X mpg")
    X = np.column_stack([np.ones(392), lesson.X])
    coefficients, rss, *_ = np.linalg.lstsq(X, lesson.mpg)
    t = coefficients / np.sqrt(rss / (392 - 4) * np.diag(np.linalg.inv(X.T @ X)))
    assert list(abs(t[1:]) > 1.97) == [False, True, True]
    assert np.corrcoef(lesson.X.T)[0, 1] > 0.85


def test_several_settings_beat_the_truth_and_the_rss_is_given_in_words():
    explorer = run(1, "explore_slope explore_intercept")
    truth = explorer.explore_slope(intercept=4, slope=2.5)
    rivals = [
        explorer.explore_slope(intercept=intercept, slope=slope).rss
        for intercept in explorer.explore_intercept.values
        for slope in explorer.explore_slope.values
    ]
    assert sum(rss < truth.rss for rss in rivals) >= 3
    assert "RSS of 39.0" in truth.caption


def test_a_point_near_4_km_pulls_less_than_one_at_an_end():
    km = run(1, "km").km
    pull = np.diag([np.polyval(np.polyfit(km, unit, 1), km) for unit in np.eye(len(km))])
    assert 2 * pull[np.argmin(abs(km - 4))] < min(pull[km.argmin()], pull[km.argmax()])
