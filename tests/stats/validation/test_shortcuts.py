"""Every shortcut gives the refit loop's answer."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import model_selection

import course_lib as cl
from tests.stats import exact

pytestmark = pytest.mark.filterwarnings("ignore::course_lib.RankWarning")
quick = settings(derandomize=True, deadline=None, max_examples=100, database=None)
generators = st.integers(0, 10**6).map(np.random.default_rng)
splitters = st.sampled_from(
    [
        cl.LeaveOneOut(),
        cl.KFold(2),
        cl.KFold(5),
        cl.KFold(7, shuffle=False),
        cl.HoldOut(),
        cl.RollingOrigin(step=3),
        cl.RollingOrigin(min_train=2, horizon=2, window=6),
        model_selection.ShuffleSplit(3, test_size=1, random_state=0),
        model_selection.ShuffleSplit(3, test_size=2, train_size=5, random_state=0),
        model_selection.RepeatedKFold(n_splits=3, n_repeats=2, random_state=0),
    ]
)
linear_models = st.sampled_from(
    [cl.Linear(), cl.Linear(False), cl.Ridge(0), cl.Ridge(1e-6), cl.Ridge(3), cl.Ridge(3, False)]
)


def assert_shortcut_equals_loop(models, X, y, cv):
    fast, slow = (cl.error_curve(models, X, y, cv, shortcut=flag) for flag in (True, False))
    assert {result.method for result in slow.results} == {"refit"}
    assert fast.train_mse == pytest.approx(slow.train_mse, rel=1e-6, abs=1e-9)
    for ours, loop in zip(fast.results, slow.results, strict=True):
        assert ours.residuals == pytest.approx(loop.residuals, rel=1e-6, abs=1e-7)


@quick
@given(rng=generators, n=st.integers(8, 20), cv=splitters, ties=st.booleans())
def test_polynomials_up_to_and_past_interpolation(rng, n, cv, ties):
    x = rng.integers(6, size=n) if ties else rng.uniform(size=n)
    models = [cl.Polynomial(degree) for degree in (3, 0, 1, n - 5, n - 3, n - 2, n + 1)]
    assert_shortcut_equals_loop(models, 2000 + x, rng.normal(size=n), cv)


@quick
@given(rng=generators, p=st.integers(1, 20), cv=splitters, model=linear_models)
def test_linear_models_with_few_or_many_columns(rng, p, cv, model):
    X = rng.normal(2, 1, (15, p)) * 10 ** rng.uniform(-1, 1, p)
    assert_shortcut_equals_loop([model], X, rng.normal(size=15), cv)


@quick
@given(rng=generators, cv=splitters, model=linear_models, gap=st.sampled_from([0, 1e-6]))
def test_collinear_columns(rng, cv, model, gap):
    a, b, c, y = rng.normal(size=(4, 20))
    X = np.column_stack([a, b, 3 * a - b + gap * c, np.ones(20)])
    assert_shortcut_equals_loop([model], X, y, cv)


@quick
@given(rng=generators, cv=splitters, model=linear_models)
def test_a_category_that_a_fold_has_never_seen(rng, cv, model):
    category = rng.permutation([0] * 9 + [1] * 8 + [2] * 2 + [3])
    X = np.column_stack([rng.normal(size=20), np.eye(4)[category]])
    assert_shortcut_equals_loop([model], X, rng.normal(size=20) + category, cv)


@pytest.mark.parametrize("cv", [cl.KFold(3), cl.RollingOrigin(step=10)], ids=repr)
def test_trees_of_several_depths_among_other_models(cv):
    X, y = np.random.default_rng(0).normal(size=(2, 60))
    trees = [cl.RegressionTree(depth, leaf) for depth in (3, None, 1) for leaf in (1, 5)]
    others = [cl.Polynomial(2), cl.Ridge(30, standardize=True), cl.Linear()]
    assert_shortcut_equals_loop(trees[:3] + others + trees[3:], X, y, cv)


def test_data_larger_than_one_block():
    X, y = np.random.default_rng(0).normal(size=(2, 40_000))
    assert_shortcut_equals_loop([cl.Polynomial(4), cl.Linear()], X, y, cl.KFold(2))
    X = np.random.default_rng(1).normal(size=(120, 50))
    assert_shortcut_equals_loop([cl.Linear()], X, y[:120], cl.KFold(40))


def test_leave_one_out_near_interpolation_matches_exact_arithmetic():
    rng = np.random.default_rng(0)
    x, y = rng.choice(200, 14, replace=False), rng.normal(size=14)
    design = exact.powers(x, 11)
    expected = [
        float(design[test[0]] @ exact.least_squares(design[train], y[train]))
        for train, test in cl.LeaveOneOut().split(x)
    ]
    result = cl.cross_validate(cl.Polynomial(11), x, y, cl.LeaveOneOut())
    assert result.predictions == pytest.approx(expected, rel=1e-8)


def test_the_method_says_what_ran():
    class Clipped(cl.Linear):
        def predict(self, X):
            return super().predict(X).clip(0)

    x, y = np.random.default_rng(0).normal(size=(2, 20))
    assert cl.cross_validate(cl.Linear(), x, y, cl.LeaveOneOut()).method == "leverage"
    assert cl.cross_validate(cl.Ridge(1), x, y, model_selection.KFold()).method == "downdate"
    assert cl.cross_validate(cl.Linear(), x, y, cl.RollingOrigin()).method == "update"
    assert cl.cross_validate(Clipped(), x, y).method == "refit"
    trees = [cl.RegressionTree(1), cl.RegressionTree(2)]
    assert cl.error_curve(trees, x, y).results[0].method == "deepest tree"


@pytest.mark.parametrize("cv", [cl.LeaveOneOut(), cl.KFold()], ids=repr)
def test_memory_is_a_small_multiple_of_the_design_matrix(cv):
    n = 200_000
    x, y = np.random.default_rng(0).uniform(size=(2, n))
    tracemalloc.start()
    cl.error_curve([cl.Polynomial(degree) for degree in range(1, 11)], x, y, cv)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * (n * 11 * 8)


@quick
@given(rng=generators, p=st.integers(1, 20), cv=splitters, intercept=st.booleans())
def test_ridge_penalties_that_share_a_fit(rng, p, cv, intercept):
    X = rng.normal(2, 1, (15, p)) * 10 ** rng.uniform(-3, 3, p)
    X[:, -1] = X[:, 0]
    models = [cl.Ridge(penalty, intercept) for penalty in (3, 1e-4, 0, 1e5, 1e9, 3)]
    assert_shortcut_equals_loop(models, X, rng.normal(size=15), cv)


@pytest.mark.parametrize("cv", [cl.LeaveOneOut(), cl.KFold(3), cl.RollingOrigin()], ids=repr)
def test_columns_that_say_nothing(cv):
    models = [cl.Linear(False), cl.Ridge(1, False), cl.Ridge(2, False), cl.Ridge(1), cl.Ridge(2)]
    assert_shortcut_equals_loop(models, np.zeros((9, 2)), np.arange(9), cv)


@pytest.mark.parametrize("window", [None, 80])
def test_more_rolling_origins_than_one_block(window):
    X = np.random.default_rng(0).normal(size=(500, 21))
    cv = cl.RollingOrigin(30, step=2, window=window)
    assert_shortcut_equals_loop([cl.Linear(), cl.Ridge(1), cl.Ridge(9)], X[:, 1:], X[:, 0], cv)


def test_a_wild_last_row_leaves_earlier_rolling_forecasts_alone():
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    calm = cl.cross_validate(cl.Linear(), x, y, cl.RollingOrigin()).residuals
    for wild in ((x, np.append(y[:-1], 1e15)), (np.append(x[:-1], 1e15), y)):
        found = cl.cross_validate(cl.Linear(), *wild, cl.RollingOrigin()).residuals
        assert found[:-1] == pytest.approx(calm[:-1], abs=1e-12)


@pytest.mark.parametrize("inner", [None, cl.Linear(False), cl.Ridge(2)], ids=repr)
@pytest.mark.parametrize(
    "cv",
    [cl.RollingOrigin(8), cl.RollingOrigin(step=7, window=15), cl.RollingOrigin(horizon=2)],
    ids=repr,
)
def test_autoregressions(inner, cv):
    series = np.random.default_rng(0).normal(size=(50, 2)).cumsum(axis=0)
    extras = [{}, {"trend": True, "season": 4}, {"jumps": [12, 33]}]
    models = [cl.Autoregression(memory, inner, **each) for memory in (0, 3) for each in extras]
    assert_shortcut_equals_loop(models, series, series[:, 1], cv)
