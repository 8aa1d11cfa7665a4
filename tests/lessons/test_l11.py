"""Lesson 11: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from tests.lessons.harness import reruns, run


def honest_mse(X, y, keep, splits):
    pipeline = make_pipeline(SelectKBest(f_regression, k=keep), LinearRegression())
    return np.mean((y - cross_val_predict(pipeline, X, y, cv=splits)) ** 2)


def leaked_share(groups, splits):
    seen = [group in set(groups[train]) for train, out in splits for group in groups[out]]
    return sum(seen) / len(seen)


OTHER_ANSWERS = {
    "honest_mse": honest_mse,
    "leaked_share": leaked_share,
    "hold_out": {"budget": "Latest weeks", "rival": "whole_shops", "gaps": "random rows"},
}


def test_picking_before_the_folds_beats_the_noise_floor_and_picking_inside_does_not():
    lessons = reruns(11, "three_scores laboratories", 3)
    searches = [[lesson.three_scores(*lab) for lab in lesson.laboratories] for lesson in lessons]
    leaky, proper, true = np.concatenate(searches).T
    assert (leaky < 0.9).all()
    assert proper.mean() == pytest.approx(true.mean(), rel=0.15)

    three_scores, laboratories = lessons[0].three_scores, lessons[0].laboratories
    assert leaky.mean() + 0.2 < np.mean([three_scores(X[:, :30], y)[0] for X, y in laboratories])
    X, y = laboratories[0]
    before, inside, _ = three_scores(X[:, :10], y)
    assert before == pytest.approx(inside)


def test_the_two_kinds_of_rider_add_up_to_the_target():
    lesson = run(11, "extra result")
    assert (lesson.bikes[lesson.extra].sum(axis=1) == lesson.bikes["bikers"]).all()
    assert lesson.result.rmse == pytest.approx(0, abs=1e-6)


def test_shuffled_folds_pick_the_wrong_model_for_new_patients():
    # With a generator of its own, the clinic need not wait for the laboratories' draws.
    held = [
        [np.argmin(lesson.every(score)) for score in ("shuffled", "grouped", "on_new")] == [1, 0, 0]
        for lesson in reruns(11, "on_new", 25, rng=np.random.default_rng(0))
    ]
    assert np.mean(held) >= 0.9


def test_grouping_by_recipe_takes_away_the_neighbours_lead():
    for lesson in reruns(11, "recipe neighbours shuffled grouped", 4):
        shuffled, grouped = lesson.every("shuffled"), lesson.every("grouped")
        assert shuffled[0] - shuffled[1] > 1
        assert grouped[0] - grouped[1] < 0.4
        assert grouped[0] == pytest.approx(shuffled[0], abs=0.3)


def test_folds_of_ordinary_cars_prefer_the_curve_that_extrapolates_worst():
    for lesson in reruns(11, "inside outside", 20):
        assert np.argmin(lesson.every("inside")) == 2
        assert np.ptp(lesson.every("inside")) < 0.4
        line, quadratic, cubic = lesson.every("outside")
        assert 2 * quadratic < line < cubic / 2
