import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor

from course_lib.stats.ensembles import Average, Bagging, best_weights, bootstrap_samples
from course_lib.stats.linear.models import Linear
from course_lib.stats.splits import LeaveOneOut
from course_lib.stats.trees import RegressionTree, bagged

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


class OneAtATime(RegressionTree):
    """A subclass is not trusted to be a plain tree, so it takes the plain loop."""


def wavy(n=60, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(0, 6, (n, 2))
    return X, np.sin(X[:, 0]) + X[:, 1] / 3 + rng.normal(0, 0.3, n)


@pytest.mark.parametrize(("weights", "share"), [(None, 0.5), ([0.2, 0.8], 0.2), ([3, 1], 0.75)])
def test_average_weighs_its_models_predictions(weights, share):
    X, y = wavy()
    line, tree = Linear(), RegressionTree(2)
    average = Average([line, tree], weights).fit(X, y)
    assert not hasattr(line, "coef_")
    expected = share * line.fit(X, y).predict(X) + (1 - share) * tree.fit(X, y).predict(X)
    assert_allclose(average.predict(X), expected)


def test_learnt_weights_do_not_reward_memorising():
    X, noise = wavy(200)[0], np.random.default_rng(1).normal(size=200)
    average = Average([Linear(), RegressionTree()], "learnt").fit(X, X[:, 0] + noise)
    assert average.weights_[0] > 0.8


def test_learnt_weights_match_the_two_model_formula():
    X, y = wavy(30)
    models = [Linear(), RegressionTree(2)]
    a, b = (
        np.array([m.fit(X[rest], y[rest]).predict(X[i])[0] for rest, i in LeaveOneOut().split(X)])
        for m in models
    )
    share = (y - b) @ (a - b) / np.sum((a - b) ** 2)
    learnt = Average(models, "learnt", cv=LeaveOneOut()).fit(X, y).weights_
    assert_allclose(learnt, [share, 1 - share])


@quick
@given(
    arrays(
        int,
        st.tuples(st.integers(1, 8), st.integers(1, 6)),
        elements=st.integers(-5, 5),
        fill=st.nothing(),
    )
)
def test_no_shift_of_weight_improves_on_the_best_weights(errors):
    weights = best_weights(errors.astype(float))
    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    combined = errors @ weights
    assert (combined @ errors >= combined @ combined - 1e-9).all()


def test_a_wild_model_does_not_disturb_the_others_weights():
    errors = np.array([[1.0, 0, 0], [0, 2, 0], [0, 0, 1e18]])
    assert_allclose(best_weights(1e-100 * errors), [0.8, 0.2, 0], atol=1e-12)


@pytest.mark.parametrize("model", [Linear(), RegressionTree(), KNeighborsRegressor(2)])
def test_bagging_averages_fits_to_bootstrap_samples(model):
    X, y = wavy()
    each = [model.fit(X[rows], y[rows]).predict(X + 0.1) for rows in bootstrap_samples(60, 5, 3)]
    assert_allclose(Bagging(model, 5, seed=3).fit(X, y).predict(X + 0.1), np.mean(each, axis=0))


@quick
@given(st.integers(0, 10**6), st.integers(1, 40), st.sampled_from([None, 2]), st.integers(1, 3))
def test_trees_grown_together_equal_the_plain_loop(seed, n, depth, min_leaf):
    rng = np.random.default_rng(seed)
    columns = {"a": rng.integers(5, size=99), "b": rng.choice(list("uvwxyz"), 99)}
    table = pd.DataFrame(columns | {"c": rng.normal(size=99)})
    X, y = table[:n], rng.integers(4, size=n) / 10
    together = Bagging(RegressionTree(depth, min_leaf), 3, seed).fit(X, y)
    plain = Bagging(OneAtATime(depth, min_leaf), 3, seed).fit(X, y)
    assert_allclose(together.predict(table), plain.predict(table), atol=1e-12)
    assert_allclose(together.oob_predictions_, plain.oob_predictions_, atol=1e-12)
    assert [m.n_leaves_ for m in together.models_] == [m.n_leaves_ for m in plain.models_]


def test_batches_on_threads_keep_their_order(monkeypatch):
    monkeypatch.setattr(bagged, "PREDICTIONS", 5000)
    X, y = wavy(2500)
    together = Bagging(RegressionTree(3), 120).fit(X, y)
    plain = Bagging(OneAtATime(3), 120).fit(X, y)
    assert_allclose(together.oob_predictions_, plain.oob_predictions_)
    assert_allclose(together.models_[-1].predict(X), plain.models_[-1].predict(X))


def test_rows_never_out_of_bag_are_left_out():
    y = 100.0 + np.arange(8) ** 2
    samples = list(bootstrap_samples(8, 3, seed=0))
    votes = {row: [y[s].mean() for s in samples if row not in s] for row in range(8)}
    expected = {row: np.mean(means) for row, means in votes.items() if means}
    assert 0 < len(expected) < 8
    bag = Bagging(RegressionTree(max_depth=0), 3).fit(np.arange(8), y)
    assert bag.oob_rows_.tolist() == list(expected)
    assert_allclose(bag.oob_predictions_, [expected.get(row, np.nan) for row in range(8)])
    assert bag.oob_mse_ == pytest.approx(np.mean([(y[i] - p) ** 2 for i, p in expected.items()]))


def test_the_seed_alone_decides_the_samples():
    X, y = wavy()
    a, b, c = (Bagging(RegressionTree(), 4, seed).fit(X, y).predict(X) for seed in (1, 1, 2))
    assert_array_equal(a, b)
    assert not np.allclose(a, c)


def test_ensembles_nest_and_work_in_scikit_learn():
    X, y = wavy(150)
    model = Average([Bagging(RegressionTree(), 10), RegressionTree(2, leaf="linear")])
    assert cross_val_score(model, X, y, cv=3).mean() > 0.6


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Average([]), "one or more models"),
        (Average(Linear()), "list of one or more"),
        (Average([Linear()], [1, 2]), "one weight per model"),
        (Average([Linear(), Linear()], [2, -1]), "negative"),
        (Average([Linear()], [0]), "all 0"),
        (Average([Linear()], "best"), "learnt"),
        (Bagging(Linear), "brackets"),
        (Bagging(Linear(), 0), "n_models"),
        (Bagging(Linear(), seed=None), "seed"),
        (Bagging(RegressionTree(min_leaf=0)), "min_leaf"),
    ],
)
def test_a_bad_setting_is_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*wavy())
