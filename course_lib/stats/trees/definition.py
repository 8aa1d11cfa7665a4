"""The definition of the greedy tree. `RegressionTree` must give the same answer as these lines."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

from course_lib.stats.inputs import Floats

Tree: TypeAlias = "float | tuple[int, float, Tree, Tree]"


def leaf_rss(y: Floats) -> float:
    """The RSS of predicting the mean."""
    return sum((y - y.mean()) ** 2)


def splits(X: Floats, y: Floats, min_leaf: int) -> Iterator[tuple[float, int, float]]:
    """Every way to cut the rows in two, as (RSS, column, threshold)."""
    for column, x in enumerate(X.T):
        for below, above in pairwise(sorted(set(x))):
            threshold = (below + above) / 2
            left, right = y[x <= threshold], y[x > threshold]
            if len(left) >= min_leaf and len(right) >= min_leaf:
                yield leaf_rss(left) + leaf_rss(right), column, threshold


def grow(X: Floats, y: Floats, depth: int, min_leaf: int = 1) -> Tree:
    """A leaf, which is a number, or else (column, threshold, left tree, right tree)."""
    choices = list(splits(X, y, min_leaf))
    if depth == 0 or min(y) == max(y) or not choices:
        return float(y.mean())
    _, column, threshold = min(choices)  # the lowest RSS
    yes = X[:, column] <= threshold
    left = grow(X[yes], y[yes], depth - 1, min_leaf)
    right = grow(X[~yes], y[~yes], depth - 1, min_leaf)
    return column, threshold, left, right


def predict(tree: Tree, row: Floats) -> float:
    """Answer the questions until you reach a leaf."""
    while isinstance(tree, tuple):
        column, threshold, left, right = tree
        tree = left if row[column] <= threshold else right
    return tree
