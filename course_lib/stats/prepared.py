"""Missing values, text and dates turned into numbers, by rules learnt from training rows only."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from course_lib.stats.categories import check_not_numbers, check_spellings, spelling_key
from course_lib.stats.estimator import Estimator, Model, fitted_copy, predictions_of, takes_groups
from course_lib.stats.indexes import check_labels_agree
from course_lib.stats.inputs import (
    Columns,
    Data,
    Floats,
    as_array,
    as_target,
    check_same_length,
    count_rows,
    is_missing,
    is_number,
)

MAX_CATEGORIES = 100
# This few labels are categories even if each is seen only once.
_FEW_CATEGORIES = 10
_OFTEN = 5  # rows enough to learn something about a label
_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64("1970-01-01")


class Prepared(Estimator):
    """A model that takes a raw table. Preparation is learnt in `fit`, so inside every fold.

    A missing number becomes the training median, and a date becomes days since 1970. Text
    becomes a 0/1 column for each category but the commonest, which an unseen category is
    treated as; missing text is a category. A column with one value and gaps says where the gaps
    are. A column that never varies, or whose labels never repeat, is left out.

    After `fit`, `model_` is the fitted model and `feature_names_` names its columns.
    `left_out_` names the columns of X that it does not use.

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
        rows = len(as_target(y))
        layout, columns = Columns.of(X), list(_columns(X))
        check_same_length(X, y)
        check_labels_agree(X=X, y=y, groups=groups)
        rules = [_learn(column, X) for column in columns]
        self.model_ = fitted_copy(self.model, _encode(rules, columns, rows), y, groups)
        self.left_out_ = [c.name for c, rule in zip(columns, rules, strict=True) if not rule.names]
        self.columns_, self.rules_ = layout, rules
        self.feature_names_ = [name for rule in rules for name in rule.names] or ["constant"]
        return self

    def predict(self, X: Data) -> Floats:
        features = self._features(X)
        return predictions_of(self.model_, features)

    @property
    def predict_proba(self) -> Callable[[Data], Floats]:
        """Each class's probability. As in scikit-learn, it exists only for classifiers."""
        if not hasattr(self.model, "predict_proba"):
            raise AttributeError(f"{self.model!r} gives no probabilities.")

        def probabilities(X: Data) -> Floats:
            features, classifier = self._features(X), cast(Any, self.model_)
            return np.asarray(classifier.predict_proba(features))

        return probabilities

    @property
    def classes_(self) -> Data:
        return cast(Any, self.model_).classes_

    def transform(self, X: Data) -> Data:
        """The table of numbers that the inner model sees for these rows."""
        features = self._features(X)
        if getattr(self, "_sklearn_output_config", {}).get("transform") != "pandas":
            return features
        import pandas as pd

        return pd.DataFrame(features, X.index if hasattr(X, "iloc") else None, self.feature_names_)

    def fit_transform(self, X: Data, y: Data) -> Data:
        return self.fit(X, y).transform(X)

    def get_feature_names_out(self, input_features: Data = None) -> NDArray[Any]:
        self.check_fitted()
        return np.array(self.feature_names_, dtype=object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """As in scikit-learn: after `transform="pandas"`, `transform` gives a DataFrame."""
        if transform not in (None, "default", "pandas"):
            raise ValueError(f'transform must be "default" or "pandas", not {transform!r}.')
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}  # the name that `clone` copies
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import TransformerTags

        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _features(self, X: Data) -> Floats:
        self.check_fitted()
        return _encode(self.rules_, list(_columns(self.columns_.align(X))), count_rows(X))


@dataclass(frozen=True)
class _Column:
    """Floats with NaN for numbers and dates; objects with None for categories."""

    name: str
    kind: str
    values: NDArray[Any]
    is_declared: bool = False  # as categories, by its type


@dataclass(frozen=True)
class _Rule:
    """How one column becomes the features called `names`. With none, it is left out."""

    names: list[str]
    kind: str
    median: float = np.nan
    positions: dict[Any, int] = field(default_factory=dict)  # of 0/1 columns, by spelling key
    takes_numbers: bool = False
    marks_gaps: bool = False

    def apply(self, column: _Column) -> Floats:
        # Numbers declared as categories for training often come back as plain numbers.
        if column.kind == "numbers" and self.takes_numbers:
            column = _Column(column.name, self.kind, _with_none(column.values.astype(object)))
        if column.kind not in (self.kind, "nothing"):
            raise ValueError(
                f"Column {column.name!r} held {self.kind} in training, but now holds {column.kind}."
            )
        if self.kind == "categories":
            found = {
                each: self.positions.get(spelling_key(each), -1) for each in set(column.values)
            }
            codes = np.array([found[label] for label in column.values], dtype=int)
            return np.asarray(codes[:, None] == np.arange(len(self.positions)), dtype=float)
        values = column.values.astype(float)
        if self.marks_gaps:
            # Where a tick was the only value, a 0 says what a blank did.
            is_blank = np.isnan(values) | ((values == 0) & (self.median != 0))
            return np.asarray(is_blank[:, None], dtype=float)
        return np.where(np.isnan(values), self.median, values)[:, None]


def _learn(column: _Column, X: Data) -> _Rule:
    if column.kind == "categories":
        counts, name = Counter(column.values), f"Column {column.name!r}"
        if not column.is_declared:
            check_not_numbers(list(counts), name, X)
        check_spellings(counts, name)
        labels = _labels_to_encode(counts, name)
        names = [f"{column.name}={'missing' if label is None else label}" for label in labels]
        positions = {spelling_key(label): at for at, label in enumerate(labels)}
        return _Rule(names, column.kind, np.nan, positions, any(map(is_number, counts)))
    if column.kind != "nothing":
        known = column.values[~np.isnan(column.values)]
        if known.min() < known.max():
            return _Rule([column.name], column.kind, float(np.median(known)))
        if len(known) < len(column.values):
            return _Rule([f"{column.name}=missing"], column.kind, known[0], marks_gaps=True)
    return _Rule([], column.kind)


def _labels_to_encode(counts: Counter[Any], name: str) -> list[Any]:
    """Some rows always get no column: one for every label would repeat a model's intercept."""
    ranked = sorted(counts, key=lambda label: (-counts[label], str(label)))
    if len(ranked) > min(MAX_CATEGORIES, max(_FEW_CATEGORIES, counts.total() / 2)):
        # Names and IDs: a column for a label seen once could only memorise its row.
        chosen = [label for label in ranked[: MAX_CATEGORIES - 1] if counts[label] > 1]
        lost = sum(counts[each] for each in ranked[MAX_CATEGORIES - 1 :] if counts[each] >= _OFTEN)
        if lost > counts.total() / 10:
            raise ValueError(
                f"{name} has {len(ranked):,} categories, and at most {MAX_CATEGORIES} are told "
                f"apart, so {lost:,} rows would lose theirs. Merge them into fewer, or leave the "
                "column out."
            )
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
        table = as_array(X, "X")
        if table.ndim not in (1, 2) or table.shape[1:] == (0,):
            raise ValueError(f"X must be rows and columns, but its shape is {table.shape}.")
        columns = table.T if table.ndim == 2 else [table]
        yield from (_column(f"x{position}", values) for position, values in enumerate(columns))


def _column(name: str, source: Data) -> _Column:
    if str(source.dtype) == "category":
        return _Column(name, "categories", _with_none(np.asarray(source, dtype=object)), True)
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
    gaps = [not cell.strip() if isinstance(cell, str) else is_missing(cell) for cell in cells]
    return np.where(gaps, np.array(None), cells)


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
