"""Ways to divide rows into training and test sets.

Each has `.split(X, y=None, groups=None)`, which yields pairs `(train, test)` of row numbers.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from course_lib.stats.groups import label_numbers, similar_values
from course_lib.stats.indexes import check_labels_agree, check_time_order
from course_lib.stats.inputs import (
    Data,
    Rows,
    check_same_length,
    check_share,
    check_whole_number,
    count_rows,
)

Split: TypeAlias = tuple[Rows, Rows]


def other_rows(test: Rows, n: int) -> Rows:
    """The rows that are not in `test`."""
    keep = np.ones(n, dtype=bool)
    keep[test] = False
    return np.flatnonzero(keep)


class TrainOnTheRest:
    """A scheme that only chooses test sets. Each is predicted from all the other rows."""

    def test_sets(self, n: int, y: Data, groups: Data) -> Any:
        raise NotImplementedError

    def split(self, X: Data, y: Data = None, groups: Data = None) -> Iterator[Split]:
        n = count_rows(X)
        check_labels_agree(X=X, y=y, groups=groups, stratify=getattr(self, "stratify", None))
        return ((other_rows(test, n), np.sort(test)) for test in self.test_sets(n, y, groups))


@dataclass(frozen=True, eq=False, repr=False)
class HoldOut(TrainOnTheRest):
    """Test once, on a random share of the rows.

    `stratify=True` gives the test set its share of low, middling and high y. Pass a label for
    each row instead to give it its share of each label.

    >>> [(len(train), len(test)) for train, test in HoldOut().split(range(10))]
    [(7, 3)]
    """

    test_fraction: float = 0.3
    seed: int = 0
    stratify: Data = False

    def __post_init__(self) -> None:
        check_share(self.test_fraction, "test_fraction", such_as=0.3)

    def test_sets(self, n: int, y: Data, groups: Data) -> list[Rows]:
        size = round(n * self.test_fraction)
        if not 0 < size < n:
            raise ValueError(f"Holding out {self.test_fraction:g} of {n} rows leaves a set empty.")
        rng = np.random.default_rng(self.seed)
        shuffled = rng.permutation(n)
        if self.stratify is False or self.stratify is None:
            return [shuffled[:size]]
        # Line the rows up stratum by stratum, and take them at even steps from a random start.
        lined_up = shuffled[np.argsort(self._strata(shuffled, y)[shuffled], kind="stable")]
        return [lined_up[(np.arange(size) * n + rng.integers(n)) // size]]

    def get_n_splits(self, X: Data = None, y: Data = None, groups: Data = None) -> int:
        return 1

    def _strata(self, X: Data, y: Data) -> Rows:
        if self.stratify is not True:
            check_same_length(X=X, stratify=self.stratify)
            return label_numbers(self.stratify, "stratify")
        if y is None:
            raise ValueError("HoldOut(stratify=True) needs y: call .split(X, y).")
        check_same_length(X, y)
        return similar_values(y, round(1 / min(self.test_fraction, 1 - self.test_fraction)))

    def __repr__(self) -> str:
        labelled = not isinstance(self.stratify, bool | None)
        stratify = ", stratify=labels" if labelled else ", stratify=True" * bool(self.stratify)
        return f"HoldOut(test_fraction={self.test_fraction:g}, seed={self.seed}{stratify})"


@dataclass(frozen=True)
class LeaveOneOut(TrainOnTheRest):
    """Test on each row in turn.

    >>> [train.tolist() for train, test in LeaveOneOut().split(range(3))]
    [[1, 2], [0, 2], [0, 1]]
    """

    def test_sets(self, n: int, y: Data, groups: Data) -> Rows:
        if n < 2:
            raise ValueError(f"Leave-one-out needs at least 2 rows, not {n}.")
        return np.arange(n).reshape(n, 1)

    def get_n_splits(self, X: Data, y: Data = None, groups: Data = None) -> int:
        return count_rows(X)


@dataclass(frozen=True)
class KFold(TrainOnTheRest):
    """Cut the rows into k folds of nearly equal size, and test on each in turn.

    >>> [test.tolist() for train, test in KFold(2, shuffle=False).split(range(5))]
    [[0, 1, 2], [3, 4]]
    """

    k: int = 10
    shuffle: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        check_whole_number(self.k, "k", least=2)

    def test_sets(self, n: int, y: Data, groups: Data) -> list[Rows]:
        _check_enough(n, "rows", self.k)
        rows = np.random.default_rng(self.seed).permutation(n) if self.shuffle else np.arange(n)
        return np.array_split(rows, self.k)

    def get_n_splits(self, X: Data = None, y: Data = None, groups: Data = None) -> int:
        return self.k


@dataclass(frozen=True)
class StratifiedKFold(TrainOnTheRest):
    """K shuffled folds, each with its share of every class, or of low, middling and high y.

    >>> y = np.array([0, 0, 0, 0, 1, 1])
    >>> [y[test].tolist() for _, test in StratifiedKFold(2).split(y, y)]
    [[0, 0, 1], [0, 0, 1]]
    """

    k: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        check_whole_number(self.k, "k", least=2)

    def test_sets(self, n: int, y: Data, groups: Data) -> list[Rows]:
        if y is None:
            raise ValueError("StratifiedKFold needs y: call .split(X, y).")
        check_same_length(X=range(n), y=y)
        _check_enough(n, "rows", self.k)
        shuffled = np.random.default_rng(self.seed).permutation(n)
        lined_up = shuffled[np.argsort(similar_values(y, self.k)[shuffled], kind="stable")]
        return [lined_up[fold :: self.k] for fold in range(self.k)]

    def get_n_splits(self, X: Data = None, y: Data = None, groups: Data = None) -> int:
        return self.k


@dataclass(frozen=True)
class GroupKFold(TrainOnTheRest):
    """K folds that keep each group's rows together, so every test is on unseen groups.

    >>> sorted(test.tolist() for _, test in GroupKFold(2).split(range(4), groups=list("abab")))
    [[0, 2], [1, 3]]
    """

    k: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        check_whole_number(self.k, "k", least=2)

    def test_sets(self, n: int, y: Data, groups: Data) -> list[Rows]:
        if groups is None:
            raise ValueError("GroupKFold needs a group label for each row: pass groups=...")
        check_same_length(X=range(n), groups=groups)
        group_of_row = label_numbers(groups, "groups")
        sizes = np.bincount(group_of_row)
        _check_enough(len(sizes), "groups", self.k)
        fold_of_row = self._deal(sizes)[group_of_row]
        by_fold = np.argsort(fold_of_row, kind="stable")
        return np.split(by_fold, np.bincount(fold_of_row).cumsum()[:-1])

    def get_n_splits(self, X: Data = None, y: Data = None, groups: Data = None) -> int:
        return self.k

    def _deal(self, sizes: Rows) -> Rows:
        """Each group's fold: the largest groups go first, each to the emptiest fold."""
        shuffled = np.random.default_rng(self.seed).permutation(len(sizes))
        order = shuffled[np.argsort(-sizes[shuffled], kind="stable")]
        loads = [(0, fold) for fold in range(self.k)]
        fold_of_group = np.empty_like(order)
        for group, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
            load, fold = loads[0]
            heapq.heapreplace(loads, (load + size, fold))
            fold_of_group[group] = fold
        return fold_of_group


@dataclass(frozen=True)
class RollingOrigin:
    """For rows in time order: train on the past, test `horizon` rows after it ends, move on.

    The first fit has `min_train` rows (by default half of them). Each fit is tested on `step`
    rows, so every later row is tested once. `window` limits training to the latest rows.

    >>> for train, test in RollingOrigin(min_train=3, horizon=2).split(range(6)):
    ...     print(train, test)
    [0 1 2] [4]
    [0 1 2 3] [5]
    """

    min_train: int | None = None
    horizon: int = 1
    step: int = 1
    window: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None or name in ("horizon", "step"):
                check_whole_number(value, name, least=1)

    def split(self, X: Data, y: Data = None, groups: Data = None) -> Iterator[Split]:
        check_labels_agree(X=X, y=y)
        check_time_order(X, "X")
        rows = np.arange(count_rows(X))
        rows.flags.writeable = False  # all the splits are views of it
        starts, ends, edges = (each.tolist() for each in self.bounds(len(rows)))
        for start, end, first, last in zip(starts, ends, edges, edges[1:], strict=False):
            yield rows[start:end], rows[first:last]

    def bounds(self, n: int) -> tuple[Rows, Rows, Rows]:
        """Where each training set starts and ends, and the edges between the test sets."""
        known = self._origins(n)
        oldest = np.maximum(known - (self.window or n), 0)
        return oldest, known, np.append(known - 1 + self.horizon, n)

    def get_n_splits(self, X: Data, y: Data = None, groups: Data = None) -> int:
        return len(self._origins(count_rows(X)))

    def _origins(self, n: int) -> Rows:
        """How many rows are known at each forecast."""
        first = self.min_train or max(n // 2, 1)
        if first + self.horizon > n:
            raise ValueError(
                f"Training on {first} rows and testing {self.horizon} ahead needs "
                f"{first + self.horizon} rows, but there are {n}. Lower min_train or horizon."
            )
        return np.arange(first, n - self.horizon + 1, self.step)


def _check_enough(count: int, things: str, k: int) -> None:
    if count < k:
        raise ValueError(
            f"Cannot make {k} folds from {count} {things}: there would be more folds than "
            f"{things}. Use a smaller k."
        )
