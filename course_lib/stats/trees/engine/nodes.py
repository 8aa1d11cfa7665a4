"""Grown trees as flat arrays, and the walk from a root to a leaf."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.trees.engine.sample import Flags, Integers

WALKERS = 2**14  # rows walked at a time, few enough to stay in the processor's cache
STEPS_BETWEEN_CHECKS = 4


@dataclass(frozen=True)
class Lines:
    """Each node's line, which passes through the node's mean at `centres`."""

    columns: Rows  # the numeric ones
    centres: Floats  # node × column
    slopes: Floats  # node × column
    bounds: Floats  # node × (lowest, highest) prediction


def category_key(node: Rows, code: Floats) -> Integers:
    """One number for a node and a category, that sorts by node."""
    keys: Integers = (node.astype(np.int64) << 32) + code.astype(np.int64)
    return keys


@dataclass(frozen=True)
class Nodes:
    """The nodes of one or more trees, numbered level by level, so tree t has root t.

    A numeric split asks whether a value is at most its threshold, and a categorical one whether
    it is among the `named` categories. Every node holds the prediction it would make as a leaf.
    """

    children: Rows  # node × (yes, no); a leaf points to itself
    column: Rows
    below: Floats  # the training values on either side of a numeric threshold
    above: Floats
    is_categorical: Flags
    named: Integers  # sorted category keys
    counts: Integers
    means: Floats
    lines: Lines | None

    @cached_property
    def is_leaf(self) -> Flags:
        is_leaf: Flags = self.children[:, 0] == self.children[:, 1]
        return is_leaf

    @cached_property
    def threshold(self) -> Floats:
        return self.below / 2 + self.above / 2

    @cached_property
    def _limit(self) -> Floats:
        """The threshold and a hair more: a value at the midpoint says yes in any units."""
        gap = self.above / 2 - self.below / 2
        limit = self.threshold + np.maximum(1e-9 * gap, 1e-15 * np.abs(self.threshold))
        return np.where(limit < self.above, limit, self.below)

    def named_codes(self, node: int) -> list[int]:
        """The codes of the categories that say yes at this node."""
        first, last = self.named.searchsorted([node << 32, (node + 1) << 32])
        return [int(key) - (node << 32) for key in self.named[first:last]]

    def levels(self, root: int) -> list[Rows]:
        """One tree's nodes at each depth."""
        levels = [np.array([root])]
        while len(splits := levels[-1][~self.is_leaf[levels[-1]]]):
            levels.append(self.children[splits].ravel())
        return levels

    def step(self, X: Floats, rows: Rows, at: Rows) -> Rows:
        """Move these rows of a C-ordered `X` one level down from the nodes that they are at."""
        values = X.take(rows * X.shape[1] + self.column.take(at, mode="wrap"), mode="wrap")
        says_no = values > self._limit.take(at, mode="wrap")
        if len(self.named):
            asked = self.is_categorical.take(at).nonzero()[0]
            keys = category_key(at[asked], values[asked])
            says_no[asked] = self.named.take(self.named.searchsorted(keys), mode="clip") != keys
        children: Rows = self.children.take(at + at + says_no, mode="wrap")
        return children

    def leaves(self, X: Floats, rows: Rows, roots: Rows) -> Rows:
        """The leaf that each of these rows reaches from the root beside it."""
        X = np.ascontiguousarray(X)
        reached = np.empty_like(roots)
        for start in range(0, len(rows), WALKERS):
            walking = np.arange(start, min(start + WALKERS, len(rows)))
            row, at = rows[walking], roots[walking]
            while len(walking):
                for _ in range(STEPS_BETWEEN_CHECKS):
                    at = self.step(X, row, at)
                reached[walking] = at
                unfinished = (~self.is_leaf.take(at)).nonzero()[0]
                walking, row, at = walking[unfinished], row[unfinished], at[unfinished]
        return reached

    def predict_at(self, X: Floats, rows: Rows, at: Rows) -> Floats:
        """What each node predicts for the row beside it."""
        means = self.means.take(at)
        if (lines := self.lines) is None:
            return means
        offsets = X[rows[:, None], lines.columns] - lines.centres[at]
        on_line = means + np.einsum("ij,ij->i", offsets, lines.slopes[at])
        bounded: Floats = np.clip(on_line, lines.bounds[at, 0], lines.bounds[at, 1])
        return bounded

    def predict(self, X: Floats, roots: Rows) -> Floats:
        """Each tree's prediction for each row, as tree × row."""
        rows = np.tile(np.arange(len(X)), len(roots))
        leaves = self.leaves(X, rows, roots.repeat(len(X)))
        return self.predict_at(X, rows, leaves).reshape(len(roots), len(X))
