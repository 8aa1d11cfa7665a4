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
    for lesson in reruns(1, "line", 100):
        km, minutes = lesson.km, lesson.minutes
        assert cl.rss(minutes, lesson.line.predict(km)) < cl.rss(minutes, lesson.usual_time(km))


def test_a_line_in_horsepower_fits_three_fifths_and_passes_under_the_most_powerful_cars():
    lesson = run(1, "by_power")
    fitted = lesson.by_power.predict(lesson.power)
    assert round(cl.r2(lesson.mpg, fitted), 2) == 0.61
    assert (lesson.mpg > fitted)[lesson.power >= 200].mean() > 0.9


def test_random_columns_raise_r2_and_leave_adjusted_r2_roughly_alone():
    gains = []
    for lesson in reruns(1, "y_hat", 40, cars=run(1, "cars").cars):
        _, unpadded, padded = (
            [cl.r2(lesson.mpg, y_hat), cl.adjusted_r2(lesson.mpg, y_hat, k)]
            for y_hat, k in zip(lesson.every("y_hat"), lesson.every("k"), strict=True)
        )
        gains.append(np.subtract(padded, unpadded))
    plain, adjusted = np.transpose(gains)
    assert (plain > 0.03).all()
    assert np.mean(abs(adjusted) < 0.02) >= 0.9
    assert abs(adjusted.mean()) < 0.005


def test_year_leads_per_unit_and_weight_per_sd_or_per_ton():
    lesson = run(1, "standardised")
    per_unit = dict(zip(lesson.names, abs(lesson.model.coef_), strict=True))
    assert 2000 * per_unit["weight"] > per_unit["year"] > 100 * per_unit["weight"]
    assert lesson.names[np.argmax(abs(lesson.standardised))] == "weight"


@pytest.mark.parametrize("seed", range(5))
def test_weight_and_year_are_significant_and_horsepower_is_not(seed):
    lesson = run(1, "low high", seed=seed)
    significant = dict(zip(lesson.names, lesson.low * lesson.high > 0, strict=True))
    assert significant == {"horsepower": False, "weight": True, "year": True}
