"""Lesson 06: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from tests.lessons.harness import reruns, run


def batch_errors(y, predicted, size):
    squares = (y - predicted) ** 2
    return squares[: len(y) - len(y) % size].reshape(-1, size).mean(axis=1)


OTHER_ANSWERS = {
    "reducible_share": lambda true_rmse, noise_sd: 1 - (noise_sd / true_rmse) ** 2,
    "batch_errors": batch_errors,
    "shrinks": {
        "audit": "Test data variation",
        "archive": "reducible",
        "scan": "Irreducible",
        "units": "reducible",
    },
}


def test_each_repair_helps_the_model_most_and_more_rows_least():
    lessons = reruns(6, "stages floor", 100)
    gains = -np.diff([[*lesson.stages.values()] for lesson in lessons])
    assert np.mean((gains[:, :3] > 0).all(axis=1)) >= 0.9
    assert np.mean(gains.argmax(axis=1) == 0) >= 0.9
    assert np.mean(gains[:, 3] < 0.1 * lessons[0].floor) >= 0.9


def test_neither_cleaning_alone_nor_more_faulty_rows_reach_the_floor():
    for lesson in reruns(6, "true_error x_logged y_logged faulty x_more y_more floor", 20):
        cleaned = lesson.x_logged[~lesson.faulty], lesson.y_logged[~lesson.faulty]
        assert lesson.true_error(1, *cleaned) > 3 * lesson.floor
        assert lesson.true_error(2, lesson.x_more, lesson.y_more) > 1.5 * lesson.floor


def test_a_new_predictor_lowers_the_floor_and_flexibility_does_not():
    for lesson in reruns(6, "attempt_mse floor", 10):
        expected = [lesson.floor, lesson.floor, 576]
        assert lesson.every("attempt_mse") == pytest.approx(expected, rel=0.05)


def test_six_reports_differ_far_more_than_the_six_true_errors():
    lessons = reruns(6, "reported", 60)
    reported = np.array([lesson.every("reported") for lesson in lessons])
    true = np.array([[*map(each.office.true_mse, each.every("model"))] for each in lessons])
    assert np.mean(np.ptp(reported, axis=1) > 2 * np.ptp(true, axis=1)) >= 0.9
    assert np.median(reported.max(axis=1) / reported.min(axis=1)) > 1.5
    assert reported[0].max() > 1.5 * reported[0].min() and true[0].max() < 1.025 * true[0].min()


@pytest.mark.parametrize("seed", range(5))
def test_reports_centre_on_the_true_error_and_fourfold_rows_halve_their_spread(seed):
    lesson = run(6, "explore_test_rows", seed=seed)
    true, sizes = lesson.its_true_error, lesson.explore_test_rows.values[-3:]
    frame = lesson.explore_test_rows(test_rows=sizes[-1])
    few, more = (lesson.explore_test_rows(test_rows=size).reports for size in sizes[:2])
    many = frame.reports
    assert few.mean() == pytest.approx(true, rel=0.02)
    assert [few.std() / more.std(), more.std() / many.std()] == pytest.approx([2, 2], rel=0.1)
    assert np.mean(abs(few / true - 1) < 0.1) == pytest.approx(0.3, abs=0.04)
    assert frame.close == pytest.approx(0.88, abs=0.04)
    assert 0.4 < np.mean(few < lesson.floor) < 0.6


def test_the_last_cars_give_twice_the_error_of_random_ones():
    doubled = []
    for lesson in reruns(6, "cars_mse", 100, cars=run(6, "cars").cars):
        errors = dict(zip(lesson.every("name"), lesson.every("cars_mse"), strict=True))
        doubled.append(2 * errors["random 30%"] < errors["last 30%"])
    assert np.mean(doubled) >= 0.95


def test_scikit_learn_without_a_shuffle_tests_on_the_last_rows():
    splits = {name: rows for name, *rows in run(6, "six_splits").six_splits(392)}
    theirs = train_test_split(np.arange(392), test_size=0.3, shuffle=False)
    assert [sorted(rows) for rows in splits["last 30%"]] == [list(rows) for rows in theirs]
