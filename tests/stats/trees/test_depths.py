import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from course_lib.stats.trees import RegressionTree
from course_lib.stats.trees.depths import predictions_by_depth


@pytest.mark.parametrize("leaf", ["constant", "linear"])
@pytest.mark.parametrize("depths", [(3, 0, None, 1, 3, 10**9), (2, 1)])
def test_one_fit_equals_a_fit_per_depth(leaf, depths):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=150), "kind": rng.choice(list("abcde"), 150)})
    X, y, X_new = table[:100], rng.normal(size=100), table[100:]
    trees = [RegressionTree(depth, 2, leaf) for depth in depths]
    at_once = predictions_by_depth(trees, X, y, X_new)
    assert_array_equal(at_once, [tree.fit(X, y).predict(X_new) for tree in trees])
