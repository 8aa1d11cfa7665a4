"""A splitter's splits, drawn once so that every model meets the same ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from course_lib.stats.display import count
from course_lib.stats.inputs import Data, Rows, check_paired
from course_lib.stats.splits import (
    GroupKFold,
    HoldOut,
    KFold,
    LeaveOneOut,
    RollingOrigin,
    Split,
    StratifiedKFold,
    other_rows,
)


@dataclass(frozen=True, eq=False)
class Folds:
    """Test sets laid end to end. A training set is "all the rest", a stretch, or else stored."""

    n: int
    rows: Rows
    edges: Rows  # fold i tests rows[edges[i]:edges[i + 1]]
    own_training: dict[int, Rows] = field(default_factory=dict)
    stretches: Rows | None = None  # under a rolling origin, the (starts, ends) of the training rows

    @classmethod
    def draw(cls, cv: Any, X: Data, y: Data, groups: Data) -> Self:
        """The splits of one of our splitters, of a foreign one, or of a list of pairs."""
        n = len(y)
        if type(cv) is KFold and n >= cv.k:  # its test sets, without cutting and joining them
            rows = np.random.default_rng(cv.seed).permutation(n) if cv.shuffle else np.arange(n)
            fold = np.arange(cv.k + 1)
            return cls(n, rows, fold * (n // cv.k) + np.minimum(fold, n % cv.k))
        if type(cv) in (HoldOut, LeaveOneOut, KFold, StratifiedKFold, GroupKFold):
            return cls._of_tests(n, cv.test_sets(n, y, groups), {})
        if type(cv) is RollingOrigin:
            starts, ends, edges = cv.bounds(n)
            rows = np.arange(edges[0], edges[-1])
            return cls(n, rows, edges - edges[0], stretches=np.array([starts, ends]))
        if hasattr(cv, "split"):
            cv = cv.split(X, y) if groups is None else cv.split(X, y, groups)
        tests, own_training = [], {}
        for number, split in enumerate(cv):
            train, test = _checked(_by_position(split, X), n)
            tests.append(test)
            if not np.array_equal(train, other_rows(test, n)):
                own_training[number] = train
        if not tests:
            raise ValueError("cv gave no splits. A generator can be read only once.")
        return cls._of_tests(n, tests, own_training)

    @classmethod
    def dealt(cls, fold_of_row: Rows, k: int) -> Self:
        return cls._of_tests(
            len(fold_of_row), [np.flatnonzero(fold_of_row == f) for f in range(k)], {}
        )

    @classmethod
    def _of_tests(cls, n: int, tests: Any, own_training: dict[int, Rows]) -> Self:
        if isinstance(tests, np.ndarray):
            return cls(n, tests.ravel(), np.arange(0, tests.size + 1, tests.shape[1]))
        edges = np.cumsum([0, *map(len, tests)])
        return cls(n, np.concatenate(tests), edges, own_training)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __getitem__(self, fold: int) -> Split:
        test = self.rows[self.span(fold)]
        if self.stretches is not None:
            return np.arange(*self.stretches[:, fold]), test
        train = self.own_training.get(fold)
        return other_rows(test, self.n) if train is None else train, test

    def __iter__(self) -> Iterator[Split]:
        return (self[fold] for fold in range(len(self)))

    def __str__(self) -> str:
        folds = f" in {len(self):,} folds" if len(self) > 1 else ""
        return f"{count(len(self.rows), 'test row')}{folds}"

    def span(self, fold: int) -> slice:
        """Where this fold's rows lie in `rows`."""
        return slice(self.edges[fold], self.edges[fold + 1])

    @cached_property
    def sizes(self) -> Rows:
        return np.diff(self.edges)

    @property
    def tests_each_row_once(self) -> bool:
        tested = np.zeros(self.n, dtype=bool)
        tested[self.rows] = True
        return len(self.rows) == self.n and bool(tested.all())

    @property
    def trains_on_unbroken_stretches(self) -> bool:
        return self.stretches is not None or all((np.diff(train) == 1).all() for train, _ in self)

    @cached_property
    def gaps(self) -> Rows:
        """For each fold, how many rows after its last training row its first test row comes."""
        if self.stretches is not None:
            return np.asarray(self.rows[self.edges[:-1]] - self.stretches[1] + 1)
        return np.array([test.min() - train.max() for train, test in self])

    @cached_property
    def looks_forward(self) -> bool:
        """Whether every test set comes after all of its training rows."""
        return self.stretches is not None or all(train.max() < test.min() for train, test in self)


def _by_position(split: Any, X: Data) -> Any:
    """The split, unless it picks rows by labels that are not their positions."""
    if not hasattr(split, "__len__") or len(split) != 2:
        raise ValueError("Each split must be a pair (train, test) of row numbers.")
    for rows in split:
        if np.asarray(rows).dtype == bool:
            check_paired(X=X, mask=rows)
        are_labels = hasattr(rows, "get_loc") and hasattr(X, "iloc") and rows.isin(X.index).all()
        if are_labels and not np.array_equal(X.index.get_indexer_for(rows), rows):
            raise ValueError(
                "A split lists index labels, and they are not the rows' positions. Give a mask of "
                "True and False for each side, such as X.index.isin(labels)."
            )
    return split


def _checked(split: Any, n: int) -> Split:
    train, test = (np.array(rows) for rows in split)
    train, test = (np.flatnonzero(rows) if rows.dtype == bool else rows for rows in (train, test))
    for rows in (train, test):
        if rows.size == 0:
            raise ValueError("A split has no training rows or no test rows.")
        if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n:
            raise ValueError(f"A split must list row numbers from 0 to {n - 1}.")
    if np.isin(test, train, kind="table").any():
        raise ValueError("A split has the same row in both its training set and its test set.")
    if len(other_rows(test, n)) != n - len(test):
        raise ValueError("A split lists the same row twice in its test set.")
    return train.astype(np.intp), test.astype(np.intp)
