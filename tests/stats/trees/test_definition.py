"""The definition is right, and the fast tree agrees with it."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.tree import DecisionTreeRegressor

from course_lib.stats.trees import RegressionTree
from course_lib.stats.trees.definition import grow, predict
from tests.stats.exact import as_fractions
from tests.stats.trees.tables import quick, tied_tables


def predictions(tree, X):
    return [predict(tree, row) for row in X]


def as_tuples(node):
    if node.is_leaf:
        return pytest.approx(node.mean, abs=1e-12)
    return node.column, node.threshold, *map(as_tuples, node.children)


def test_a_tree_is_nested_tuples():
    tree = grow(np.array([[1], [2], [3], [4]]), np.array([10, 10, 30, 32]), depth=2)
    assert tree == (0, 2.5, 10, (0, 3.5, 30, 32))
    assert predictions(tree, [[2.5], [3], [99]]) == [10, 30, 32]


def test_the_definition_agrees_with_scikit_learn():
    X, X_new = np.random.default_rng(0).normal(size=(2, 80, 3))
    y = X[:, 0] * X[:, 1] + X[:, 2]
    theirs = DecisionTreeRegressor(max_depth=3, min_samples_leaf=6).fit(X, y)
    assert_allclose(predictions(grow(X, y, 3, min_leaf=6), X_new), theirs.predict(X_new))


@quick
@given(tied_tables(), st.integers(0, 5), st.integers(1, 3))
def test_the_fast_tree_is_the_same_node_for_node_ties_included(table, depth, min_leaf):
    X, y = table
    expected = grow(X, as_fractions(y), depth, min_leaf)  # so that rounding breaks no tie
    fast = RegressionTree(depth, min_leaf).fit(X, y)
    assert as_tuples(fast.root_) == expected
    X_new = np.random.default_rng(0).integers(-1, 10, size=(30, X.shape[1])) / 2  # midpoints too
    assert_allclose(fast.predict(X_new), predictions(expected, X_new), atol=1e-12)


def every_grouping(labels):
    """A 0/1 column for each question "is it one of these?"."""
    kinds = np.unique(labels)[1:]  # the first always says no
    groups = (group for size in range(len(kinds)) for group in combinations(kinds, size + 1))
    return [np.isin(labels, group) for group in groups]


@pytest.mark.parametrize("seed", range(10))
def test_the_best_of_all_groupings_of_categories_is_found(seed):
    rng = np.random.default_rng(seed)
    a, b, c = rng.integers(6, size=(60, 3)).T
    y = rng.normal(size=6)[a] + rng.normal(size=6)[c] + rng.normal(size=60)
    table = pd.DataFrame({"a": a.astype(str), "b": b, "c": pd.Categorical(c)})
    X = np.column_stack([*every_grouping(a), b, *every_grouping(c)])
    assert_allclose(RegressionTree(3).fit(table, y).predict(table), predictions(grow(X, y, 3), X))


@pytest.mark.parametrize("min_leaf", [5, 18])
def test_min_leaf_takes_the_best_cut_of_the_categories_in_order_of_mean(min_leaf):
    rng = np.random.default_rng(min_leaf)
    for _ in range(10):
        x, y = rng.permutation(40) % 11 % 6, rng.normal(size=40)
        place = (np.bincount(x, y) / np.bincount(x)).argsort().argsort()[x, None]
        expected = predictions(grow(place, y, 1, min_leaf), place)
        towns = pd.Series(x, dtype="category")
        assert_allclose(RegressionTree(1, min_leaf).fit(towns, y).predict(towns), expected)
