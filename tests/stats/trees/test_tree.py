import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeRegressor

from course_lib.stats.estimator import NotFittedError
from course_lib.stats.trees import RegressionTree
from tests.stats.trees.tables import quick, tied_tables


@pytest.mark.parametrize(
    ("n", "depth", "min_leaf", "decimals"),
    [(500, None, 8, 5), (500, 4, 5, 1), (45_000, 6, 20, 2)],  # the last takes several threads
)
def test_agrees_with_scikit_learn(n, depth, min_leaf, decimals):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 5)).round(decimals).astype(np.float32)
    y = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 4] + rng.normal(size=n)
    X_new = rng.normal(size=(300, 5))
    ours = RegressionTree(depth, min_leaf).fit(X, y)
    theirs = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=min_leaf).fit(X, y)
    assert_allclose(ours.predict(X), theirs.predict(X))
    assert_allclose(ours.predict(X_new), theirs.predict(X_new))
    assert (ours.depth_, ours.n_leaves_) == (theirs.get_depth(), theirs.get_n_leaves())


@quick
@given(
    tied_tables(),
    st.sampled_from([(0.1, 0.3), (1, 1.7e9), (1e-200, 0), (1e200, 0)]),
    st.sampled_from([(0.1, 0.7), (1, 1e9), (1e-200, 0), (-1e200, 0)]),
)
def test_units_and_origin_change_nothing(table, x_units, y_units):
    X, y = table
    (a, b), (c, d) = x_units, y_units
    X_new = np.random.default_rng(0).integers(9, size=(30, X.shape[1])) / 2  # midpoints too
    expected = RegressionTree(2).fit(X, y).predict(X_new)
    rescaled = RegressionTree(2).fit(a * X + b, c * y + d).predict(a * X_new + b)
    assert_allclose((rescaled - d) / c, expected, atol=1e-6)


@pytest.mark.parametrize("x", [1.7e9 + np.arange(4), 1 + np.arange(4) * np.finfo(float).eps])
def test_close_values_far_from_zero_are_told_apart(x):
    assert RegressionTree().fit(x, [0, 0, 1, 1]).predict(x).tolist() == [0, 0, 1, 1]


def test_a_wild_y_does_not_blur_other_nodes():
    x, y = np.arange(8), np.array([1e15, -1e15, 0, 0, 0, 1e-9, 1e-9, 1e-9])
    tree = RegressionTree().fit(x, y)
    assert_array_equal(tree.predict(x), y)
    assert tree.n_leaves_ == 4


def test_a_tie_between_distant_columns_goes_to_the_first():
    x = np.random.default_rng(0).normal(size=40_000)
    tree = RegressionTree(1).fit(np.column_stack([np.zeros_like(x), -x, x, x]), x**3)
    assert tree.root_.column == 1


def test_xor_is_solved_although_the_first_split_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert RegressionTree().fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize(("x", "y"), [([1], [5]), ([1, 2, 3], [5, 5, 5]), ([1, 1], [4, 6])])
def test_nothing_to_split_gives_one_leaf(x, y):
    tree = RegressionTree().fit(x, y)
    assert (tree.depth_, tree.n_leaves_, tree.predict([9]).tolist()) == (0, 1, [5])


def test_a_tree_deeper_than_the_stack_works():
    x = np.arange(sys.getrecursionlimit() + 200)
    tree = pickle.loads(pickle.dumps(RegressionTree().fit(x, x % 2)))
    assert tree.depth_ == len(x) - 1
    assert_array_equal(tree.predict(x), x % 2)
    assert tree.rules().endswith(f"... {len(x) - 100:,} leaves  ({len(x) - 100:,} rows)")


def test_rows_share_a_leaf_when_they_share_a_region():
    a, b, c = RegressionTree(1).fit([1, 2, 3, 4], [0, 1, 8, 9]).leaf_of([0, 2, 3])
    assert a == b != c


def test_inputs_are_left_unchanged():
    x, y = np.array([3.0, 1, 2]), np.array([5.0, 7, 6])
    RegressionTree().fit(x, y)
    assert (x.tolist(), y.tolist()) == ([3, 1, 2], [5, 7, 6])


def test_works_in_a_grid_search():
    x = np.random.default_rng(0).uniform(0, 4, 80)
    search = GridSearchCV(RegressionTree(), {"max_depth": [0, 1, 2]}).fit(x[:, None], x // 1)
    assert search.best_params_ == {"max_depth": 2}


@pytest.mark.parametrize(
    "setting", [{"max_depth": -1}, {"max_depth": 2.5}, {"min_leaf": 0}, {"leaf": "cubic"}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        RegressionTree(**setting).fit([1, 2], [1, 2])


def test_use_before_fit_says_so():
    with pytest.raises(NotFittedError):
        RegressionTree().predict([1])
    assert not hasattr(RegressionTree(), "depth_")


class TestCategories:
    table = pd.DataFrame({"town": list("aabbbccc"), "size": [1, 2, 1, 2, 3, 1, 2, 3]})
    price = (10, 10, 0, 0, 0, 1, 1, 1)

    @pytest.mark.parametrize("sign", [1, -1])
    def test_an_unseen_category_joins_the_larger_side(self, sign):
        tree = RegressionTree(1).fit(self.table, sign * np.array(self.price))
        new = pd.DataFrame({"size": [1, 1], "town": ["new", "a"]})
        assert tree.predict(new).tolist() == [sign * 0.5, sign * 10]

    @pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical])
    def test_one_column_of_text_in_any_form(self, form):
        towns = form(list(self.table["town"]))
        assert_array_equal(RegressionTree().fit(towns, self.price).predict(towns), self.price)

    @pytest.mark.parametrize(
        ("column", "message"),
        [
            (["a", None, "b"], "'bad' of X has a missing value, first in row 1"),
            (pd.Categorical([1, 2, None]), "'bad' of X has a missing value, first in row 2"),
            ([1.0, np.nan, 2], "'bad' of X has a missing value"),
            ([1, "?", 2], r"'bad' of X has text \('\?'\)"),
            (pd.date_range("2020", periods=3), "'bad' of X has a date"),
        ],
    )
    def test_a_faulty_column_is_named(self, column, message):
        with pytest.raises(ValueError, match=message):
            RegressionTree().fit(pd.DataFrame({"town": list("abc"), "bad": column}), [1, 2, 3])

    def test_measurements_stored_as_text_are_not_taken_for_categories(self):
        power = pd.Series([*map(str, range(90, 110)), "?"])
        with pytest.raises(ValueError, match="numbers stored as text"):
            RegressionTree().fit(power, range(21))
        assert RegressionTree().fit(power.astype("category"), range(21)).n_leaves_ == 21

    def test_numbers_that_numpy_turned_into_text_are_refused(self):
        with pytest.raises(ValueError, match="'x0' of X has numbers stored as text"):
            RegressionTree().fit(np.array([[1, "a"], [2, "b"]]), [1, 2])
