"""One deep tree contains every shallower one, because a greedy split never looks ahead."""

from collections.abc import Sequence

import numpy as np

from course_lib.stats.inputs import Data, Floats
from course_lib.stats.trees.tree import RegressionTree


def predictions_by_depth(trees: Sequence[RegressionTree], X: Data, y: Data, X_new: Data) -> Floats:
    """What each tree would predict for `X_new` if fitted to `X` and `y`, from a single fit.

    The result is tree × row of `X_new`. The trees must differ only in depth, may come in
    any order, and are not changed. For a training error, pass `X` as `X_new`.

    >>> trees = [RegressionTree(max_depth=depth) for depth in (0, 1, None)]
    >>> predictions_by_depth(trees, [1, 2, 3, 4], [0, 2, 10, 12], X_new=[1, 4]).tolist()
    [[6.0, 6.0], [1.0, 11.0], [0.0, 12.0]]
    """
    depths = [np.inf if tree.max_depth is None else tree.max_depth for tree in trees]
    deepest = RegressionTree(**trees[int(np.argmax(depths))].get_params()).fit(X, y)
    nodes, features = deepest.nodes_, np.ascontiguousarray(deepest.encoding_.encode(X_new))

    rows = np.arange(len(features))
    at, depth = np.zeros_like(rows), 0
    predictions = np.empty((len(trees), len(rows)))
    for tree in np.argsort(depths):
        if depths[tree] == np.inf:
            at = nodes.leaves(features, rows, at)
        while depth < depths[tree] and not nodes.is_leaf[at].all():
            at, depth = nodes.step(features, rows, at), depth + 1
        predictions[tree] = nodes.predict_at(features, rows, at)
    return predictions
