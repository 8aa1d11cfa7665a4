"""Lesson 08: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching.judging import Outcome, check
from course_lib.teaching.lessons.l08 import LINE_LOO_MSE, LOO_MSE
from tests.lessons.harness import run


def loo_mse(model, x, y):
    total = 0
    for train, test in cl.LeaveOneOut().split(x):
        total += (model.fit(x[train], y[train]).predict(x[test]) - y[test]) ** 2
    return total / len(y)


def leverages(x, degree):
    powers = np.vander((x - x.mean()) / x.std(), degree + 1)
    return np.diag(powers @ np.linalg.pinv(powers))


def line_loo_mse(x, y):
    misses = (np.polyval(np.polyfit(x, y, 1), x) - y) / (1 - leverages(x, 1))
    return misses @ misses / len(y)


OTHER_ANSWERS = {
    "loo_mse": loo_mse,
    "line_loo_mse": line_loo_mse,
    "plan": {"survey": "Loop", "photos": "too_slow", "clinic": "loop", "sensors": "identity"},
}


def test_the_one_fit_exercise_objects_to_refitting_and_not_to_loops():
    def refits(x, y):
        lines = [np.polyfit(x[x != at], y[x != at], 1) for at in x]
        return cl.mse(y, [np.polyval(line, at) for line, at in zip(lines, x, strict=True)])

    def loops_over_one_fit(x, y):
        line, h = cl.Linear().fit(x, y), leverages(x, 1)
        return np.mean([((y[i] - line.predict(x)[i]) / (1 - h[i])) ** 2 for i in range(len(y))])

    assert check(LINE_LOO_MSE, refits).mistake == "refitted_for_each_row"
    assert check(LINE_LOO_MSE, loops_over_one_fit).outcome is Outcome.RIGHT


def test_the_last_two_columns_agree_and_the_largest_flat_has_most_leverage_and_miss():
    lesson = run(8, "residuals h looped")
    misses, leverage = lesson.looped.residuals, np.array(lesson.every("h"))
    assert leverage == pytest.approx(leverages(lesson.area, 1))
    assert lesson.residuals / (1 - leverage) == pytest.approx(misses)
    assert leverage.argmax() == abs(misses).argmax() == len(misses) - 1
    assert round(leverage[-1], 2) == 0.8
    assert lesson.area[abs(lesson.residuals).argmax()] == 64


@pytest.mark.parametrize("degree", [1, 4])
def test_each_miss_is_its_residual_enlarged_by_a_leverage_that_averages_p_over_n(degree):
    greenhouse = run(8, "greenhouse").greenhouse
    for seed in range(15):
        x, y = greenhouse.sample(20, seed)
        model, h = cl.Polynomial(degree), leverages(x, degree)
        misses = cl.cross_validate(model, x, y, cl.LeaveOneOut(), shortcut=False).residuals
        assert misses * (1 - h) == pytest.approx(y - model.fit(x, y).predict(x))
        assert ((h > 0) & (h < 1)).all()
        assert h.mean() == pytest.approx((degree + 1) / len(x))


def test_on_the_cars_degree_seven_is_lowest_by_two_per_cent():
    curve = run(8, "curve").curve
    assert curve.best.degree == 7
    assert round(1 - curve.cv_mse.min() / curve.cv_mse[1], 2) == 0.02


def test_leave_one_out_is_centred_and_tighter_than_a_split_but_noisy_until_rows_are_added():
    lesson = run(8, "ratio", seed=1)
    split, loo = lesson.every("ratio")
    assert loo.mean() == pytest.approx(1, abs=0.05)
    assert loo.std() < 0.75 * split.std()
    assert np.mean(abs(loo - 1) > 0.1) > 0.55

    tenfold = [
        lesson.greenhouse.sample(10 * len(x), seed) for seed, (x, _) in enumerate(lesson.growers)
    ]
    assert run(8, "ratio", growers=tenfold).every("ratio")[-1].std() < loo.std() / 2


def test_errors_kept_in_an_array_of_integers_are_caught():
    def answer(model, x, y):
        errors = np.zeros_like(y)
        for row in range(len(y)):
            errors[row] = y[row] - model.fit(np.delete(x, row), np.delete(y, row)).predict(x)[row]
        return np.mean(errors**2)

    assert "should give 18.75." in check(LOO_MSE, answer).message
