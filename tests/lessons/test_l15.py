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


@pytest.mark.parametrize("seed", range(3))
def test_bagging_halves_a_trees_variance_and_does_nothing_for_a_line(seed):
    parts = run(15, "parts", seed=seed).parts
    assert 0.4 < parts.variance[1] / parts.variance[0] < 0.6
    assert parts.bias_squared[1] < 0.3
    assert parts.variance[3] > 0.95 * parts.variance[2]
    assert parts.total[3] == pytest.approx(parts.total[2], rel=0.02)


def held_out_rmse(model, lesson):
    return cl.cross_validate(model, lesson.X, lesson.mpg, lesson.folds).rmse


@pytest.mark.parametrize("seed", range(3))
def test_out_of_bag_error_is_near_cross_validation_unless_the_bag_is_small(seed):
    lesson = run(15, "bag folds", seed=seed)
    with reseeded(seed):
        held_out = held_out_rmse(lesson.bag, lesson)
        assert lesson.bag.oob_mse_**0.5 == pytest.approx(held_out, rel=0.07)
        assert held_out < 0.9 * held_out_rmse(lesson.tree, lesson)
        small = cl.Bagging(lesson.tree, 5).fit(lesson.X, lesson.mpg)
        assert small.oob_mse_**0.5 > held_out_rmse(small, lesson)


def test_out_of_bag_error_is_too_low_for_repeated_groups():
    # The lesson only says so, and points to the groups of lesson 11.
    concrete = run(11, "recipe X grouped")
    bag = cl.Bagging(run(15, "tree").tree, 30).fit(concrete.X, concrete.y)
    grouped = cl.cross_validate(
        bag, concrete.X, concrete.y, cl.GroupKFold(5), groups=concrete.recipe
    )
    assert bag.oob_mse_ < 0.8 * grouped.mse


def test_training_rows_give_the_tree_everything_and_out_of_fold_it_shares():
    weights = np.linspace(0, 1, 101)
    for lesson in reruns(15, "training validation", 10, weights=weights):
        assert weights[np.argmin(lesson.training)] >= 0.99
        assert 0.3 < weights[np.argmin(lesson.validation)] < 0.55
        line, equal, tree = lesson.validation[::50]
        assert equal < 0.9 * min(line, tree)
        assert tree > 0.95 * line


@pytest.mark.parametrize("seed", range(3))
def test_learnt_weights_do_about_as_well_as_equal_ones(seed):
    lesson = run(15, "contenders X mpg folds")
    with reseeded(seed):
        equal, learnt = (held_out_rmse(lesson.contenders[k], lesson) for k in ("equal", "learnt"))
    assert learnt == pytest.approx(equal, rel=0.04)
