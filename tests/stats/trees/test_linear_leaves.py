import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from course_lib.stats.linear.definition import least_squares
from course_lib.stats.metrics import rss
from course_lib.stats.trees import RegressionTree, definition
from course_lib.stats.trees.engine import linear_leaves


def linear_tree(max_depth=None, min_leaf=1):
    return RegressionTree(max_depth, min_leaf, leaf="linear")


def curved(seed, n=90):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 2)).round(1)
    return X, np.abs(X[:, 0]) * X[:, 1] + rng.normal(0, 0.3, n)


def line_through(rows):
    """The fitted values of the last column, from the others."""
    columns = [np.ones(len(rows)), *rows.T[:-1]]
    return np.dot(least_squares(columns, rows[:, -1]), columns)


def greedy_lines(rows, depth):
    if depth == 0 or not (choices := list(definition.splits(rows[:, :-1], rows, min_leaf=12))):
        return line_through(rows)
    _, column, threshold = min(choices)
    yes, fitted = rows[:, column] <= threshold, np.empty(len(rows))
    fitted[yes], fitted[~yes] = (greedy_lines(rows[side], depth - 1) for side in (yes, ~yes))
    return fitted


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_the_definition_when_each_side_is_scored_by_its_line(seed, monkeypatch):
    monkeypatch.setattr(definition, "leaf_rss", lambda rows: rss(rows[:, -1], line_through(rows)))
    X, y = curved(seed)
    expected = greedy_lines(np.column_stack([X, y]), 2)
    assert_allclose(linear_tree(2, 12).fit(X, y).predict(X), expected, atol=1e-9)


def test_sums_carry_over_between_chunks(monkeypatch):
    X, y = curved(0, n=1500)
    whole = linear_tree(5).fit(X, y).rules()
    monkeypatch.setattr(linear_leaves, "CHUNK", 1)
    assert linear_tree(5).fit(X, y).rules() == whole


def test_a_kink_takes_one_split_and_a_line_none():
    x = np.arange(-20, 30) + 0.5
    kinked = linear_tree().fit(x, np.abs(x))
    assert kinked.n_leaves_ == 2
    assert_allclose(kinked.predict([-25, -0.1, 0.1, 40]), [25, 0.1, 0.1, 40])
    assert linear_tree().fit(x, 3 - 2 * x).rules() == "predict 3 - 2 * x  (50 rows)"


def test_units_origin_and_redundant_columns_change_nothing():
    X, y = curved(1)
    expected = linear_tree(2, 10).fit(X, y).predict(X)
    other = np.column_stack([X * [1e-100, 10] + [0, 1e6], 3 * X[:, 0], np.ones(len(X))])
    assert_allclose(linear_tree(2, 10).fit(other, 1e200 * y).predict(other) / 1e200, expected)


def test_a_leaf_has_more_rows_than_coefficients():
    X, y = curved(2)
    _, sizes = np.unique(linear_tree().fit(X, y).leaf_of(X), return_counts=True)
    assert sizes.min() == 4
    assert linear_tree().fit([0, 1], [0, 10]).predict([100]).tolist() == [5]


def test_a_steep_line_through_few_rows_stays_near_their_y():
    tree = linear_tree().fit([0, 1e-6, 2e-6], [0, 1, 2])
    assert_allclose(tree.predict([-1, 1]), [0, 2], atol=1)


def test_each_category_can_have_its_own_line():
    table = pd.DataFrame({"x": np.tile(np.arange(20), 2), "kind": ["a"] * 20 + ["b"] * 20})
    y = np.where(table["kind"] == "a", table["x"], 5 - table["x"])
    tree = linear_tree().fit(table, y)
    assert tree.n_leaves_ == 2
    assert_allclose(tree.predict(table), y, atol=1e-9)


def test_without_numeric_columns_a_leaf_is_a_mean():
    assert linear_tree().fit(["a", "b"], [1, 2]).predict(["b"]).tolist() == [2]


def test_too_many_columns_are_refused():
    with pytest.raises(ValueError, match="at most 50 numeric columns"):
        linear_tree().fit(np.eye(51), np.ones(51))
