"""Lesson 15: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest

import course_lib as cl
from tests.lessons.harness import reruns, reseeded, run


def bagged(x, y, samples, x_new):
    trees = [cl.RegressionTree().fit(x[rows], y[rows]) for rows in samples]
    return sum(tree.predict(x_new) for tree in trees) / len(trees)


def best_weight(y, a, b):
    return min(range(101), key=lambda k: np.sum((y - b - k / 100 * (a - b)) ** 2)) / 100


OTHER_ANSWERS = {
    "blend": {"slope": 1, "intercept": 15},
    "bagged": bagged,
    "out_of_bag": 47,
    "best_weight": best_weight,
}


def test_more_members_beat_one_tree_and_level_off_above_the_floor():
    counts = [25, 100]
    assert {*counts} <= {*run(15, "counts").counts}
    lessons = reruns(15, "one_tree errors", 20, counts=counts)
    one, some, many = np.transpose([[lesson.one_tree, *lesson.errors] for lesson in lessons])
    assert (many < one).all()
    assert (many > 4.5).all()
    assert 0.95 < many.mean() / some.mean() < 1


def test_a_reading_keeps_most_of_its_pull_on_deep_trees_and_larger_leaves_help():
    lessons = reruns(15, "one many", 10)
    deep, larger = np.transpose([lesson.every("many") for lesson in lessons])
    single = np.array([lesson.one for lesson in lessons])
    assert (larger < np.minimum(deep, single)).all()
    assert single.mean() == pytest.approx(deep.mean(), rel=0.1)

    x, y = lessons[0].x, lessons[0].y
    bag = cl.Bagging(cl.RegressionTree(), 50)
    before = bag.fit(x, y).predict(x)
    pulls = [bag.fit(x, y + np.eye(60)[row]).predict(x)[row] - before[row] for row in range(20)]
    assert np.mean(pulls) == pytest.approx(0.63, abs=0.04)


@pytest.mark.parametrize("seed", range(2))
def test_bagging_halves_a_trees_variance_and_does_nothing_for_a_line(seed):
    parts = run(15, "parts", seed=seed).parts
    assert 0.4 < parts.variance[1] / parts.variance[0] < 0.6
    assert parts.bias_squared[1] < 0.3
    assert parts.variance[3] > 0.95 * parts.variance[2]
    assert parts.total[3] == pytest.approx(parts.total[2], rel=0.02)


def test_bagging_usually_harms_a_polynomial_of_degree_twelve():
    models = [cl.Polynomial(12), cl.Bagging(cl.Polynomial(12), 25)]
    errors = [
        [each.greenhouse.true_mse(model.fit(each.x, each.y)) for model in models]
        for each in reruns(15, "greenhouse x y", 15)
    ]
    assert np.mean(np.diff(errors) > 0) > 0.7


def held_out_rmse(model, lesson):
    return cl.cross_validate(model, lesson.X, lesson.mpg, lesson.folds).rmse


@pytest.mark.parametrize("seed", range(2))
def test_out_of_bag_error_is_near_cross_validation_unless_the_bag_is_small(seed):
    lesson = run(15, "bag folds", seed=seed)
    with reseeded(seed):
        held_out = held_out_rmse(lesson.bag, lesson)
        assert lesson.bag.oob_mse_**0.5 == pytest.approx(held_out, rel=0.07)
        assert held_out < held_out_rmse(cl.RegressionTree(min_leaf=10), lesson)
        assert held_out == pytest.approx(held_out_rmse(cl.Polynomial(2), lesson), rel=0.05)
        small = cl.Bagging(lesson.tree, 5).fit(lesson.X, lesson.mpg)
        assert small.oob_mse_**0.5 > held_out_rmse(small, lesson)


def test_out_of_bag_error_is_too_low_for_repeated_groups():
    # The lesson only says so. The next one has such groups.
    concrete = run(16, "recipe X y")
    bag = cl.Bagging(run(15, "tree").tree, 30).fit(concrete.X, concrete.y)
    grouped = cl.cross_validate(
        bag, concrete.X, concrete.y, cl.GroupKFold(5), groups=concrete.recipe
    )
    assert bag.oob_mse_ < 0.8 * grouped.mse


def test_training_rows_give_the_tree_everything_and_out_of_fold_it_shares():
    for lesson in reruns(15, "curve", 5, weights=[0, 0.5, 1]):
        assert np.argmin(lesson.curve.train_mse) == 2
        line, equal, tree = lesson.curve.cv_mse
        assert equal < 0.9 * min(line, tree)
        assert tree > 0.95 * line


@pytest.mark.parametrize("seed", range(2))
def test_learnt_weights_beat_equal_ones_only_with_a_poor_member(seed):
    lesson = run(15, "equal learnt X mpg")
    uneven = [lesson.line, cl.Polynomial(0)]
    models = [lesson.equal, lesson.learnt, cl.Average(uneven), cl.Average(uneven, "learnt")]
    with reseeded(seed):
        equal, learnt, uneven_equal, uneven_learnt = (held_out_rmse(m, lesson) for m in models)
    assert learnt == pytest.approx(equal, rel=0.04)
    assert uneven_learnt < 0.8 * uneven_equal
    assert held_out_rmse(cl.Polynomial(2), lesson) < min(equal, learnt)


def test_scikit_learns_default_forest_is_a_bag():
    lesson = run(15, "forest bag")
    assert {tree.max_features_ for tree in lesson.forest.estimators_} == {lesson.X.shape[1]}
    theirs = cl.mse(lesson.mpg, lesson.forest.oob_prediction_)
    assert theirs == pytest.approx(lesson.bag.oob_mse_, rel=0.1)
