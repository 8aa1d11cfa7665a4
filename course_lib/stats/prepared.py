"""Missing values, text and dates turned into numbers, by rules learnt from training rows only."""

import datetime
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from course_lib.stats.estimator import Estimator, Model, fitted_copy, predictions_of, takes_groups
from course_lib.stats.inputs import (
    Columns,
    Data,
    Floats,
    as_target,
    check_same_length,
    count_rows,
    is_missing,
    is_number,
)

MAX_CATEGORIES = 100
# This few labels are categories even if each is seen only once.
_FEW_CATEGORIES = 10
_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64("1970-01-01")


class Prepared(Estimator):
    """A model that takes a raw table. Preparation is learnt in `fit`, so inside every fold.

    A missing number becomes the training median, and a date becomes days since 1970. Text
    becomes a 0/1 column for each category but the commonest, which an unseen category is
    treated as; missing text is a category. A column that never varies is left out.

    After `fit`, `model_` is the fitted model and `feature_names_` names its columns.

    >>> from sklearn.linear_model import LinearRegression
    >>> rows = [[1, "flat"], [2, "flat"], [None, "flat"], [3, "house"]]
    >>> model = Prepared(LinearRegression()).fit(rows, [10, 20, 20, 80])
    >>> model.feature_names_
    ['x0', 'x1=house']
    >>> model.transform([[None, "house"], [5, "boat"]])
    array([[2., 1.],
           [5., 0.]])
    """

    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def takes_groups(self) -> bool:
        return takes_groups(self.model)

    def fit(self, X: Data, y: Data, groups: Data = None) -> Self:
        target = as_target(y)
        check_same_length(X=X, y=target)
        layout, columns = Columns.of(X), list(_columns(X))
        rules = [_learn(column) for column in columns]
        self.model_ = fitted_copy(self.model, _encode(rules, columns, len(target)), target, groups)
        self.columns_, self.rules_ = layout, rules
        self.feature_names_ = [name for rule in rules for name in rule.names] or ["constant"]
        return self

    def transform(self, X: Data) -> Floats:
        """The table of numbers that the inner model sees for these rows."""
        self.check_fitted()
        return _encode(self.rules_, list(_columns(self.columns_.align(X))), count_rows(X))

    def predict(self, X: Data) -> Floats:
        features = self.transform(X)
        return predictions_of(self.model_, features)


@dataclass(frozen=True)
class _Column:
    """Floats with NaN for numbers and dates; objects with None for categories."""

    name: str
    kind: str
    values: NDArray[Any]


@dataclass(frozen=True)
class _Rule:
    """How one column becomes the features called `names`. With none, it is left out."""

    names: list[str]
    kind: str
    median: float = np.nan
    positions: dict[Any, int] = field(default_factory=dict)  # of the categories' 0/1 columns

    def apply(self, column: _Column) -> Floats:
        # Numbers declared as categories for training often come back as plain numbers.
        if column.kind == "numbers" and any(map(is_number, self.positions)):
            column = _Column(column.name, self.kind, _with_none(column.values.astype(object)))
        if column.kind not in (self.kind, "nothing"):
            raise ValueError(
                f"Column {column.name!r} held {self.kind} in training, but now holds {column.kind}."
            )
        if self.kind == "categories":
            codes = np.array([self.positions.get(label, -1) for label in column.values], dtype=int)
            return np.asarray(codes[:, None] == np.arange(len(self.positions)), dtype=float)
        values = column.values.astype(float)
        return np.where(np.isnan(values), self.median, values)[:, None]


def _learn(column: _Column) -> _Rule:
    if column.kind == "categories":
        labels = _labels_to_encode(Counter(column.values))
        names = [f"{column.name}={'missing' if label is None else label}" for label in labels]
        return _Rule(names, column.kind, positions={label: at for at, label in enumerate(labels)})
    if column.kind != "nothing":
        known = column.values[~np.isnan(column.values)]
        if known.min() < known.max():
            return _Rule([column.name], column.kind, float(np.median(known)))
    return _Rule([], column.kind)


def _labels_to_encode(counts: Counter[Any]) -> list[Any]:
    """Some rows always get no column: one for every label would repeat a model's intercept."""
    ranked = sorted(counts, key=lambda label: (-counts[label], str(label)))
    if len(ranked) > min(MAX_CATEGORIES, max(_FEW_CATEGORIES, counts.total() / 2)):
        # Names and IDs: a column for a label seen once could only memorise its row.
        chosen = [label for label in ranked[: MAX_CATEGORIES - 1] if counts[label] > 1]
    else:
        chosen = ranked[1:]
    return sorted(chosen, key=str)


def _encode(rules: list[_Rule], columns: list[_Column], rows: int) -> Floats:
    blocks = [rule.apply(column) for rule, column in zip(rules, columns, strict=True) if rule.names]
    # With nothing that varies, a model can still predict the mean.
    return np.hstack(blocks) if blocks else np.zeros((rows, 1))


def _columns(X: Data) -> Iterator[_Column]:
    if hasattr(X, "columns"):
        if len(set(X.columns)) < len(X.columns):
            raise ValueError(f"The columns of X need different names; it has {list(X.columns)}.")
        yield from (_column(str(name), X[name]) for name in X.columns)
    elif hasattr(X, "iloc"):
        yield _column("x0" if X.name is None else str(X.name), X)
    else:
        table = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
        if table.ndim not in (1, 2):
            raise ValueError(f"X must be rows and columns, but its shape is {table.shape}.")
        columns = table.T if table.ndim == 2 else [table]
        yield from (_column(f"x{position}", values) for position, values in enumerate(columns))


def _column(name: str, source: Data) -> _Column:
    if str(source.dtype) == "category":
        return _Column(name, "categories", _with_none(np.asarray(source, dtype=object)))
    values = np.asarray(source)
    if values.dtype.kind in "biuf":
        kind, numbers = "numbers", values.astype(float)
    elif values.dtype.kind in "mM":
        kind, numbers = "dates", _days(values)
    else:
        cells = _with_none(values.astype(object))
        kind = _kind_of_cells(name, cells)
        if kind in ("categories", "nothing"):
            return _Column(name, kind, cells)
        convert = float if kind == "numbers" else _cell_in_days
        numbers = np.array([np.nan if cell is None else convert(cell) for cell in cells])
    if np.isinf(numbers).any():
        raise ValueError(f"Column {name!r} has an infinite value. Look for a division by zero.")
    if np.isnan(numbers).all():
        return _Column(name, "nothing", np.full(len(numbers), None))
    return _Column(name, kind, numbers)


def _with_none(cells: NDArray[Any]) -> NDArray[Any]:
    return np.where(list(map(is_missing, cells)), np.array(None), cells)


def _kind_of_cells(name: str, cells: NDArray[Any]) -> str:
    by_type = dict(zip(map(type, cells), cells, strict=True))
    examples = {_kind_of(name, cell): cell for cell in by_type.values() if cell is not None}
    if len(examples) > 1:
        raise ValueError(
            f"Column {name!r} mixes values such as {' and '.join(map(repr, examples.values()))}. "
            'Correct the odd ones, or convert the column with .astype("category").'
        )
    return next(iter(examples), "nothing")


def _kind_of(name: str, cell: Any) -> str:
    if isinstance(cell, datetime.date | datetime.timedelta | np.datetime64 | np.timedelta64):
        return "dates"
    if is_number(cell):
        return "numbers"
    if isinstance(cell, str):
        return "categories"
    raise ValueError(
        f"Column {name!r} holds a {type(cell).__name__}. Convert it to numbers, dates or text."
    )


def _days(times: Any) -> Any:
    return (times - _EPOCH if times.dtype.kind == "M" else times) / _DAY


def _cell_in_days(cell: Any) -> float:
    if getattr(cell, "tzinfo", None):
        cell = cell.astimezone(datetime.UTC).replace(tzinfo=None)
    is_duration = isinstance(cell, datetime.timedelta | np.timedelta64)
    return float(_days(np.timedelta64(cell) if is_duration else np.datetime64(cell)))
