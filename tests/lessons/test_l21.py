"""Lesson 21: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

from course_lib.teaching.lessons import l21
from tests.lessons.harness import reruns, run


def conformal_margin(y, y_hat, percent):
    sizes = abs(y_hat - y)
    return min(size for size in sizes if 100 * sum(sizes <= size) >= percent * (len(y) + 1))


OTHER_ANSWERS = {
    "conformal_margin": conformal_margin,
    "coverage": lambda y, low, high, chosen: sum((y.clip(low, high) == y) & chosen) / sum(chosen),
    "promises": {
        "claims": "Not promised",
        "rents": "not_promised",
        "sales": "promised",
        "repairs": "promised",
    },
}


def test_residuals_cover_about_half_and_held_out_errors_about_nine_tenths():
    lessons = reruns(21, "first_coverage conformal_coverage", 8)
    for lesson in lessons:
        assert lesson.first_coverage == pytest.approx(0.5, abs=0.09)
        assert lesson.margin > 2 * lesson.first_margin
        assert lesson.margin == l21.conformal_margin(
            lesson.y_calibration, lesson.forest.predict(lesson.X_calibration), 90
        )
    assert np.mean([each.conformal_coverage for each in lessons]) == pytest.approx(0.9, abs=0.02)


def test_a_lines_residuals_would_have_been_enough():
    line = {"RandomForestRegressor": lambda *trees, **options: LinearRegression()}
    coverages = [each.first_coverage for each in reruns(21, "first_coverage", 8, **line)]
    assert np.mean(coverages) == pytest.approx(0.9, abs=0.02)


def test_more_rows_steady_the_coverage_and_do_not_shrink_the_margin():
    lesson = run(21, "explore_calibration_rows most se", seed=1)
    slider = lesson.explore_calibration_rows
    covered = [slider(calibration_rows=n).covered for n in slider.values]
    assert np.mean(covered, axis=1) == pytest.approx(90, abs=1.2)
    assert covered[0].min() < 75
    assert np.mean(abs(covered[-1] - 90) < 2) > 0.85
    assert lesson.every("se")[-1] < lesson.every("se")[0] / 7
    assert lesson.every("most")[-1] > 1.645 * 5


def test_the_promise_needs_neither_normal_noise_nor_a_good_model():
    draws = np.random.default_rng(0).lognormal(0, 2, (4000, 20))
    inside = [abs(y[0] - 7) <= l21.conformal_margin(y[1:], np.full(19, 7), 90) for y in draws]
    assert np.mean(inside) == pytest.approx(0.9, abs=0.015)


@pytest.mark.parametrize("seed", range(4))
def test_on_the_bikes_the_average_holds_but_busy_hours_and_june_do_not(seed):
    def split(table, test_size, random_state):
        return train_test_split(table, test_size=test_size, random_state=seed)

    lesson = run(21, "by_kind scaled_by_kind june_coverage", train_test_split=split)
    assert [lesson.inside.mean(), lesson.inside_own.mean()] == pytest.approx([0.9, 0.9], abs=0.025)
    assert lesson.by_kind["quiet"] > 0.98
    assert lesson.by_kind["busy"] < 0.8 < 0.85 < lesson.scaled_by_kind["busy"]
    assert lesson.own_margins.mean() < lesson.bike_margin
    assert 0.55 < lesson.june_coverage < 0.8
