"""Turn a table of numeric and categorical columns into one array of numbers."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Number
from typing import Any, Self

import numpy as np

from course_lib.stats.categories import check_not_numbers, check_spellings, spelling_key
from course_lib.stats.inputs import Columns, Data, Floats, Rows, as_features, is_missing

UNSEEN = -1


@dataclass(frozen=True)
class Encoding:
    """A tree's columns. A category is coded as its position among its column's categories.

    >>> Encoding.of([[1.5, "b"], [2.5, "a"]]).encode([[7, "b"], [8, "new"]]).tolist()
    [[7.0, 1.0], [8.0, -1.0]]
    """

    columns: Columns
    categories: dict[int, list[Any]]  # by the position of each categorical column

    @classmethod
    def of(cls, X: Data) -> Self:
        encoding = cls(Columns.of(X), {})
        if _is_plainly_numeric(X):
            return encoding
        for position, column in enumerate(_split_into_columns(X)):
            if _is_categorical(column, encoding.label(position), X):
                categories = sorted(_distinct(column)[0], key=str)
                check_spellings(categories, encoding.label(position))
                encoding.categories[position] = categories
        return encoding

    @cached_property
    def names(self) -> list[str]:
        if self.columns.names is not None:
            return [str(name) for name in self.columns.names]
        count = self.columns.count
        return ["x"] if count == 1 else [f"x{position}" for position in range(count)]

    def label(self, position: int) -> str:
        """How an error message refers to a column."""
        return f"Column {self.names[position]!r} of X"

    def encode(self, X: Data) -> Floats:
        """`X` as checked numbers, a row per case."""
        if not self.categories:
            return self.columns.features(X)
        encoded = []
        for position, column in enumerate(_split_into_columns(self.columns.align(X))):
            label = self.label(position)
            if position in self.categories:
                column = _codes(column, self.categories[position], label)
            encoded.append(as_features(column, label))
        return np.hstack(encoded)


def _is_plainly_numeric(X: Data) -> bool:
    """Whether the types alone rule out categories, so that no cell need be looked at."""
    dtypes = X.dtypes if hasattr(X, "columns") else [getattr(X, "dtype", None)]
    return all(getattr(dtype, "kind", "O") in "biuf" for dtype in dtypes)


def _split_into_columns(X: Data) -> list[Data]:
    if hasattr(X, "iloc"):
        return [column for _, column in X.items()] if X.ndim == 2 else [X]
    table = np.asarray(X, dtype=object)
    return list(table.T) if table.ndim == 2 else [np.atleast_1d(table)]


def _distinct(column: Data) -> tuple[list[Any], Rows]:
    """The different cells in order of appearance, and which of them each row holds."""
    if hasattr(column, "factorize"):
        which, cells = column.factorize(use_na_sentinel=False)
        return list(np.asarray(cells, dtype=object)), which
    places: dict[Any, int] = {}
    which = np.array([places.setdefault(cell, len(places)) for cell in column.flat], dtype=np.intp)
    return list(places), which


def _is_categorical(column: Data, label: str, X: Data) -> bool:
    if str(column.dtype) == "category":
        return True
    if _is_plainly_numeric(column):
        return False
    if not any(isinstance(cell, str) for cell in np.asarray(column, dtype=object).flat):
        return False
    # Numbers with a stray "?" are a numeric column with a fault, which encoding then reports.
    distinct = _distinct(column)[0]
    if any(isinstance(cell, Number) and not is_missing(cell) for cell in distinct):
        return False
    check_not_numbers(distinct, label, X)
    return True


def _codes(column: Data, categories: list[Any], label: str) -> Floats:
    cells, which = _distinct(column)
    if any(missing := list(map(is_missing, cells))):
        row = np.take(missing, which).argmax()
        raise ValueError(
            f"{label} has a missing value, first in row {row} (counting from 0). Drop such rows, "
            'or make them a category of their own with .fillna("unknown").'
        )
    code_of = {spelling_key(category): code for code, category in enumerate(categories)}
    codes = [code_of.get(spelling_key(cell), UNSEEN) for cell in cells]
    return np.array(codes, dtype=np.float64)[which]
