"""The regression tree as a model."""

from typing import Self

import numpy as np

from course_lib.stats.estimator import Estimator
from course_lib.stats.inputs import (
    Data,
    Floats,
    Rows,
    as_target,
    check_paired,
    check_whole_number,
)
from course_lib.stats.trees.encoding import Encoding
from course_lib.stats.trees.engine import linear_leaves
from course_lib.stats.trees.engine.growth import grow
from course_lib.stats.trees.engine.leaves import ConstantLeaves
from course_lib.stats.trees.engine.nodes import Nodes
from course_lib.stats.trees.engine.sample import Sample
from course_lib.stats.trees.engine.threads import Mapper, mapper
from course_lib.stats.trees.rules import Node, Text, rules


class RegressionTree(Estimator):
    """Split the rows in two by the question that lowers RSS most, then split each half likewise.

    Splitting stops after `max_depth` questions, and leaves at least `min_leaf` rows on each side.
    A leaf predicts the mean of its rows or, with `leaf="linear"`, from a line fitted to them.
    Columns of text or of pandas' category type are split into two groups of categories.

    >>> tree = RegressionTree(max_depth=1).fit([1, 2, 3, 4], [10, 12, 30, 32])
    >>> tree.predict([0, 9])
    array([11., 31.])
    >>> tree.rules()
    if x <= 2.5:
        predict 11  (2 rows)
    else:
        predict 31  (2 rows)
    """

    def __init__(
        self, max_depth: int | None = None, min_leaf: int = 1, leaf: str = "constant"
    ) -> None:
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.leaf = leaf

    def fit(self, X: Data, y: Data) -> Self:
        encoding, features, target = self.prepare(X, y)
        with mapper(features.size) as run:
            sample = Sample.of(features, target, tuple(encoding.categories), run)
            return self.adopt(self.grow(sample, run), encoding, root=0)

    def predict(self, X: Data) -> Floats:
        self.check_fitted()
        (predictions,) = self.nodes_.predict(self.encoding_.encode(X), np.array([self.root_.index]))
        return np.asarray(predictions)

    def leaf_of(self, X: Data) -> Rows:
        """The number of the leaf that each row reaches. Rows that share one share a region."""
        self.check_fitted()
        features = self.encoding_.encode(X)
        rows = np.arange(len(features))
        return self.nodes_.leaves(features, rows, np.full_like(rows, self.root_.index))

    def rules(self, max_depth: int | None = None) -> Text:
        """The tree as nested if and else, down to `max_depth` questions."""
        self.check_fitted()
        return rules(self.root_, max_depth)

    @property
    def n_features_in_(self) -> int:
        self.check_fitted()
        return self.encoding_.columns.count

    @property
    def depth_(self) -> int:
        """The most questions on the way to a leaf."""
        self.check_fitted()
        return len(self.nodes_.levels(self.root_.index)) - 1

    @property
    def n_leaves_(self) -> int:
        self.check_fitted()
        return self.root_.n_leaves

    # The three steps of `fit`, which bagging takes for many trees at once.

    def prepare(self, X: Data, y: Data) -> tuple[Encoding, Floats, Floats]:
        """Check the settings and the data, and encode the columns."""
        self.check_settings()
        encoding = Encoding.of(X)
        features, target = encoding.encode(X), as_target(y)
        check_paired(X=X, y=y)
        return encoding, features, target

    def grow(self, sample: Sample, run: Mapper) -> Nodes:
        n_numeric = len(sample.values) - len(sample.categorical)
        if self.leaf == "constant" or n_numeric == 0:
            return grow(sample, ConstantLeaves, self.max_depth, self.min_leaf, run)
        if n_numeric > linear_leaves.MOST_COLUMNS:
            raise ValueError(
                f"Linear leaves take at most {linear_leaves.MOST_COLUMNS} numeric columns, but X "
                f'has {n_numeric}. Choose fewer columns, or use leaf="constant".'
            )
        min_leaf = max(self.min_leaf, linear_leaves.fewest_rows(n_numeric))
        return grow(sample, linear_leaves.LinearLeaves, self.max_depth, min_leaf, run)

    def adopt(self, nodes: Nodes, encoding: Encoding, root: int) -> Self:
        self.nodes_, self.encoding_, self.root_ = nodes, encoding, Node(nodes, encoding, root)
        return self

    def check_settings(self) -> None:
        if self.max_depth is not None:
            check_whole_number(self.max_depth, "max_depth", least=0)
        check_whole_number(self.min_leaf, "min_leaf", least=1)
        if self.leaf not in ("constant", "linear"):
            raise ValueError(f'leaf must be "constant" or "linear", not {self.leaf!r}.')
