"""Lesson 11: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

import course_lib as cl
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
    lessons = reruns(11, "three_errors laboratories", 3)
    searches = [[lesson.three_errors(*lab) for lab in lesson.laboratories] for lesson in lessons]
    leaky, proper, true = np.concatenate(searches).T
    assert (leaky < 0.9).all()
    assert true.mean() > 1.15  # the baseline's is 1 + 1/50
    assert proper.mean() == pytest.approx(true.mean(), rel=0.15)

    three_errors, laboratories = lessons[0].three_errors, lessons[0].laboratories
    assert leaky.mean() + 0.2 < np.mean([three_errors(X[:, :30], y)[0] for X, y in laboratories])
    X, y = laboratories[0]
    before, inside, _ = three_errors(X[:, :10], y)
    assert before == pytest.approx(inside)


def test_the_two_kinds_of_rider_add_up_to_the_target():
    lesson = run(11, "extra result")
    assert (lesson.bikes[lesson.extra].sum(axis=1) == lesson.bikes["bikers"]).all()
    assert round(lesson.bikes["bikers"].std()) == 134
    assert lesson.result.rmse == pytest.approx(0, abs=1e-6)


def test_shuffled_folds_pick_the_wrong_model_for_new_patients():
    # With a generator of its own, the clinic need not wait for the laboratory's draws.
    lessons = reruns(11, "new", 20, rng=np.random.default_rng(0))
    errors = np.array([[each.every(n) for n in ("shuffled", "grouped", "new")] for each in lessons])
    assert np.mean((errors.argmin(axis=2) == [1, 0, 0]).all(axis=1)) >= 0.9
    line_shuffled, line_grouped, _ = errors[:, :, 0].mean(axis=0)
    assert line_shuffled == pytest.approx(line_grouped, rel=0.07)


def test_equal_recipes_end_the_neighbours_lead_and_near_duplicates_reverse_it():
    lesson = run(11, "pair X y ingredients")
    amounts = lesson.ingredients.to_numpy()
    _, near = connected_components(squareform(pdist(amounts, "chebyshev") <= 1))
    _, equal = np.unique(amounts, axis=0, return_inverse=True)
    assert (equal.max() + 1, near.max() + 1) == (427, 315)
    assert equal[833] != equal[990]
    assert lesson.concrete.iloc[[833, 990], [0, 1, 2, 3, 7, 8]].to_numpy().tolist() == [
        [152.0, 178.0, 139.0, 168.0, 28, 36.35],
        [151.8, 178.1, 138.7, 167.5, 28, 36.35],
    ]
    X, y = lesson.X.to_numpy(), lesson.y.to_numpy()
    for seed in range(3):
        folds = cl.GroupKFold(10, seed=seed)
        curves = [
            cl.error_curve(lesson.pair, X, y, folds, groups=g) for g in (range(1030), equal, near)
        ]
        linear, neighbours = np.sqrt([curve.cv_mse for curve in curves]).T
        shuffled_lead, equal_lead, near_lead = linear - neighbours
        assert near_lead < -0.1 < 1 < shuffled_lead
        assert abs(equal_lead) < 0.3
        assert np.ptp(linear) < 0.3
    low, high = cl.compare(*lesson.pair, X, y, cl.GroupKFold(10), groups=near).interval
    assert low < 0 < high  # the reversal could be luck


def test_folds_of_ordinary_cars_prefer_the_curve_that_extrapolates_worst():
    for lesson in reruns(11, "inside outside", 20):
        assert np.argmin(lesson.every("inside")) == 2
        assert np.ptp(lesson.every("inside")) < 0.4
        line, quadratic, cubic = lesson.every("outside")
        assert 2 * quadratic < line < cubic / 2
