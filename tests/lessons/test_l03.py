"""Lesson 03: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching.judging import Outcome, check
from course_lib.teaching.lessons.l03 import PULL
from tests.lessons.harness import reruns, run


def two_errors(degree, x_train, y_train, x_test, y_test):
    curve = np.poly1d(np.polyfit(x_train, y_train, degree))
    return [np.mean((curve(x) - y) ** 2) for x, y in [(x_train, y_train), (x_test, y_test)]]


def pull(degree, x, y, row):
    powers = np.vander(x - x.mean(), degree + 1)
    return (powers @ np.linalg.pinv(powers))[row, [row]]


OTHER_ANSWERS = {
    "two_errors": two_errors,
    "pull": pull,
    "advice": {"west": "Leave it", "south": "more rows", "north": "more_flexibility"},
}


@pytest.fixture(scope="module")
def few():
    """Training and true error, each as seeds × degrees."""
    lessons = reruns(3, "models training", 100)
    true = [[each.greenhouse.true_mse(model) for model in each.models] for each in lessons]
    return np.array([each.training for each in lessons]), np.array(true)


def test_training_error_never_rises_and_sinks_below_the_floor(few):
    training, true = few
    assert (np.diff(training) <= 1e-9).all()
    assert np.mean(training[:, -1] < 4) >= 0.95
    assert (true >= 4).all()


def test_test_error_falls_then_rises(few):
    lesson = run(3, "fits degrees")
    line, smooth, wiggly = few[1][:, np.isin(lesson.degrees, [*lesson.fits])].T
    assert np.mean((smooth < line) & (smooth < wiggly)) >= 0.95


def test_flexible_fits_follow_an_outlier_further():
    for lesson in reruns(3, "after", 30):
        hour = lesson.x_train[[lesson.row]]
        line, smooth, wiggly = (
            after.predict(hour) - before.predict(hour)
            for before, after in zip(lesson.fits.values(), lesson.every("after"), strict=True)
        )
        assert 0 < line < smooth < wiggly


def test_degree_twelve_comes_last_and_moves_most_to_the_right_of_the_outlier():
    lesson = run(3, "test_mse after test")
    assert lesson.test_mse[4] < lesson.test_mse[1] < lesson.test_mse[12]
    assert max(lesson.test[3:6]) < 1.25 * min(lesson.test[3:6])
    hour = lesson.x_train[lesson.row]
    gap = np.linspace(hour, lesson.x_train[lesson.x_train > hour].min())
    moved = lesson.after.predict(gap) - lesson.fits[12].predict(gap)
    assert moved.max() > 1.2 * moved[0]


def test_more_rows_cure_overfitting_only_and_raise_the_best_degree():
    for lesson in reruns(3, "true_errors", 2):
        errors = np.array(lesson.every("true_errors"))
        assert errors[-1, -1] < 4.3 and errors[-1, 0] > 4 * 4
        small, large = errors.argmin(axis=1)
        assert small < large


@pytest.fixture(scope="module")
def car_splits():
    return reruns(3, "test_rmse", 100, cars=run(3, "cars").cars)


def by_degree(lesson, name):
    return dict(zip(lesson.every("degree"), lesson.every(name), strict=True))


def test_on_thirty_cars_a_gentle_curve_beats_the_baseline_and_degree_ten_does_not(car_splits):
    errors = [by_degree(lesson, "test_rmse") for lesson in car_splits]
    assert np.mean([error[2] < error[0] < error[10] for error in errors]) >= 0.9


def test_degree_ten_does_its_damage_on_the_cars_outside_the_training_range(car_splits):
    counts, shares = [], []
    for lesson in car_splits:
        seen = lesson.train_cars["horsepower"].to_numpy()
        x, y = lesson.test_cars[["horsepower", "mpg"]].to_numpy().T
        squares = (y - by_degree(lesson, "model")[10].predict(x)) ** 2
        outside = (x < seen.min()) | (x > seen.max())
        counts.append(outside.sum())
        shares.append(squares[outside].sum() / squares.sum())
    assert counts[0] == 5 and shares[0] > 0.95  # the lesson's split
    assert np.median(shares) > 0.9  # on other splits, gaps inside the range can do it too


def test_a_pull_that_puts_the_reading_back_is_right():
    def answer(degree, x, y, row):
        before = cl.Polynomial(degree).fit(x, y).predict(x)[row]
        y[row] += 1
        after = cl.Polynomial(degree).fit(x, y).predict(x)[row]
        y[row] -= 1
        return after - before

    assert {check(PULL, answer, seed).outcome for seed in range(10)} == {Outcome.RIGHT}
