"""The training rows of one tree or of several, and their grouping into nodes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.trees.engine.threads import Mapper

Flags: TypeAlias = NDArray[np.bool_]
Integers: TypeAlias = NDArray[np.int64]

# Running sums are taken in fixed point, in which this integer stands for 1. They are then exact,
# so nothing leaks from one node to the next, and NumPy adds integers up several times as fast.
ONE = 2.0**61


class Groups:
    """Consecutive stretches of an array's last axis, one for each node. None is empty.

    >>> groups = Groups(np.array([2, 1]))
    >>> groups.spread(groups.sum(np.array([1, 2, 5])))
    array([3, 3, 5])
    """

    def __init__(self, sizes: Rows) -> None:
        self.sizes = sizes
        self.ends = sizes.cumsum()
        self.starts = self.ends - sizes
        self.owner = np.arange(len(sizes)).repeat(sizes)

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, self.starts, axis=-1)

    def max(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each group's value at every one of its positions."""
        return values.take(self.owner, axis=-1, mode="wrap")


@dataclass(frozen=True)
class Sample:
    """What trees are grown from. An *entry* is one training row as one tree sees it."""

    values: Floats  # column × entry
    y: Floats
    weights: Integers | None  # how often each entry's row was drawn; None means once
    order: Rows  # column × position: each tree's entries in turn, sorted by that column
    tree_sizes: Rows
    ranks: dict[int, NDArray[Any]]  # for each column with ties, small integers that tie alike
    categorical: tuple[int, ...]

    @classmethod
    def of(cls, X: Floats, y: Floats, categorical: tuple[int, ...], run: Mapper) -> Self:
        """Every row once, for a single tree. This is the only time that columns are sorted."""
        values, order = np.empty(X.T.shape), np.empty(X.T.shape, dtype=np.intp)

        def sort(column: int) -> NDArray[Any] | None:
            values[column] = X[:, column]
            order[column] = values[column].argsort()
            return _ranks_if_tied(values[column], order[column])

        found = enumerate(run(sort, range(len(values))))
        ranks = {column: tied for column, tied in found if tied is not None}
        return cls(values, y, None, order, np.array([len(y)]), ranks, categorical)

    def redrawn(self, counts: Integers) -> Self:
        """A sample for several trees, of which tree t has `counts[t, i]` copies of row i."""
        drawn = counts > 0
        trees, rows = drawn.nonzero()
        entry = np.full(counts.shape, -1)
        entry[trees, rows] = np.arange(len(rows))
        order = entry.take(self.order, axis=1).swapaxes(0, 1).ravel()
        return type(self)(
            values=self.values.take(rows, axis=1),
            y=self.y[rows],
            weights=counts[trees, rows],
            order=order.compress(order >= 0).reshape(len(self.values), -1),
            tree_sizes=drawn.sum(axis=1),
            ranks={column: ranks.take(rows) for column, ranks in self.ranks.items()},
            categorical=self.categorical,
        )

    @cached_property
    def is_categorical(self) -> Flags:
        return np.array([column in self.categorical for column in range(len(self.values))])

    def weigh(self, values: Floats, entries: Rows) -> Floats:
        return values if self.weights is None else values * self.weights.take(entries)

    def count(self, entries: Rows, groups: Groups) -> Integers:
        """The number of rows in each group, copies included."""
        return groups.sizes if self.weights is None else groups.sum(self.weights.take(entries))


def _ranks_if_tied(values: Floats, order: Rows) -> NDArray[Any] | None:
    """Each value's rank, in the smallest type that holds it: they are looked up at every level."""
    ascending = values.take(order)
    rises = ascending[1:] != ascending[:-1]
    if (n_rises := np.count_nonzero(rises)) == len(rises):
        return None
    ranks = np.zeros(len(values), dtype=np.min_scalar_type(n_rises))
    ranks[order[1:]] = rises.cumsum(dtype=ranks.dtype)
    return ranks
