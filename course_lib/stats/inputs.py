"""Turn what a learner passes into arrays of numbers, or say what is wrong with it.

DataFrames are recognised by their attributes, so pandas is never imported.
"""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from course_lib.stats.display import count
from course_lib.stats.indexes import check_labels_agree

Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.intp]
Data: TypeAlias = Any  # a list, an array, a Series or a DataFrame

_DROP_ROWS = "Drop such rows, for example with table.dropna()"
_MISSING = frozenset({"nan", "NaN", "NaT", "<NA>"})


def as_target(y: Data, name: str = "y") -> Floats:
    """One finite number per row, as a 1-D array. A single column counts as 1-D.

    >>> as_target([[1], [2]])
    array([1., 2.])
    """
    if _is_ready(y, dimensions=1):
        return np.asarray(y)
    values = as_table(y, name)
    if values.shape[1] != 1:
        raise ValueError(
            f"{name} must hold one number per row, but its shape is {values.shape}. "
            "Pass a single column."
        )
    return values[:, 0]


def as_features(X: Data, name: str = "X") -> Floats:
    """Finite numbers as a 2-D array, a row per case. A 1-D input is one column.

    The result may share memory with `X`, so never write to it.

    >>> as_features([1, 2]).shape
    (2, 1)
    """
    if _is_ready(X, dimensions=2):
        return np.asarray(X)
    return as_table(X, name, or_else=", or wrap the model as cl.Prepared(model)")


def _is_ready(values: Data, dimensions: int) -> bool:
    """On a few rows, the general checks would take longer than the statistics."""
    if type(values) is not np.ndarray or values.ndim != dimensions or values.dtype != np.float64:
        return False
    return bool(0 < np.count_nonzero(np.isfinite(values)) == values.size)


def as_training_data(X: Data, y: Data) -> tuple[Floats, Floats]:
    """Checked features and target with the same number of rows."""
    features, target = as_features(X), as_target(y)
    if len(features) != len(target):
        check_same_length(X=features, y=target)
    check_labels_agree(X=X, y=y)
    return features, target


def count_rows(values: Data, name: str = "X") -> int:
    """The number of rows in a list, an array or a table."""
    try:
        if hasattr(values, "shape"):
            return int(values.shape[0])
        return len(np.asarray(values) if hasattr(values, "__array__") else values)
    except (TypeError, IndexError):
        raise ValueError(
            f"{name} must be a list, an array or a table with a row per case, not {values!r}."
        ) from None


def check_same_length(*X_and_y: Data, **named: Data) -> None:
    """Refuse inputs whose rows cannot be paired. Unnamed ones are called X and y."""
    named = dict(zip(("X", "y"), X_and_y, strict=False)) | named
    lengths = {name: count_rows(values, name) for name, values in named.items()}
    if len(set(lengths.values())) > 1:
        sizes = " and ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(
            f"The numbers of rows differ: {sizes}. They must be the same length, "
            "so select the same rows from each."
        )


def check_paired(**named: Data) -> None:
    """Refuse inputs whose rows differ in number, or whose labels contradict their positions."""
    check_same_length(**named)
    check_labels_agree(**named)


def check_whole_number(value: Any, name: str, least: int) -> None:
    """Refuse a setting such as a degree or a number of folds that is not a count."""
    if isinstance(value, bool) or not isinstance(value, int | Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_share(value: Any, name: str, such_as: float) -> None:
    """Refuse a setting such as a test fraction that is not strictly between 0 and 1."""
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError(f"{name} must lie between 0 and 1, such as {such_as}, not {value!r}.")


def take_rows(X: Data, rows: Any) -> Data:
    """The rows at these positions. A DataFrame or Series stays one; a list becomes an array."""
    if hasattr(X, "iloc"):
        return X.iloc[rows]
    return (X if hasattr(X, "shape") else as_array(X, "X"))[rows]


def groups_of(rows: Rows, groups: Data) -> Data:
    """These rows' group labels, or None if there are no groups."""
    return None if groups is None else take_rows(groups, rows)


def is_missing(cell: Any) -> bool:
    """Whether this is one of Python's, NumPy's or pandas' ways to say "no value". Text never is.

    >>> [is_missing(cell) for cell in (None, np.nan, np.datetime64("NaT", "D"), "nan", 0)]
    [True, True, True, False, False]
    """
    return cell is None or (not isinstance(cell, str) and str(cell) in _MISSING)


def column_names(X: Data) -> tuple[Any, ...] | None:
    """A DataFrame's column names, or None for anything else."""
    return tuple(X.columns) if hasattr(X, "columns") else None


@dataclass(frozen=True)
class Columns:
    """The columns that a model was fitted on, kept to check those it is asked to predict from.

    >>> Columns.of([[1, 2], [3, 4]]).features([[5, 6]])
    array([[5., 6.]])
    """

    count: int
    names: tuple[Any, ...] | None = None
    series_name: str | None = None

    @classmethod
    def of(cls, X: Data) -> Self:
        return cls(_count_columns(X), column_names(X), _series_name(X))

    def align(self, X: Data) -> Data:
        """`X` with the fitted columns in the fitted order: by name if both have names."""
        if self.names and hasattr(X, "iloc") and X.ndim == 1 and X.index.dtype.kind == "O":
            is_one_row = all(name in X.index for name in self.names)  # as from table.iloc[0]
            X = X.to_frame().T.infer_objects() if is_one_row else X
        fitted, names = (
            _names(self.names, self.series_name),
            _names(column_names(X), _series_name(X)),
        )
        if fitted is not None and names is not None and names != fitted:
            if not (absent := [name for name in fitted if name not in names]):
                X = X[list(fitted)]
            elif (0,) not in (fitted, names):  # a lone column that pandas numbered has no name
                raise ValueError(
                    f"X lacks columns that the model was fitted on: {absent}. It has {list(names)}."
                )
        if (width := _count_columns(X)) != self.count:
            hint = " Reshape your data: write a single row as [[a, b, ...]]." * (np.ndim(X) < 2)
            # The last sentence is the one that scikit-learn's tools and users look for.
            raise ValueError(
                f"The model was fitted on {count(self.count, 'column')}, but X has {width}.{hint} "
                f"(X has {width} features, but it is expecting {self.count} features as input.)"
            )
        return X

    def features(self, X: Data) -> Floats:
        """`X` aligned, as checked numbers."""
        return as_features(self.align(X))


def _series_name(X: Data) -> str | None:
    return X.name if hasattr(X, "iloc") and X.ndim == 1 and isinstance(X.name, str) else None


def _names(of_columns: tuple[Any, ...] | None, of_series: str | None) -> tuple[Any, ...] | None:
    return of_columns if of_series is None else (of_series,)


def _count_columns(X: Data) -> int:
    shape = X.shape if hasattr(X, "shape") else as_array(X, "X").shape
    return int(shape[1]) if len(shape) > 1 else 1


def as_array(values: Data, name: str) -> NDArray[Any]:
    """An array of whatever was given, in which numbers stay numbers beside text."""
    if values is None:
        raise ValueError(
            f"{name} is None, where numbers are needed. Is a `return` missing? "
            "(Expected array-like (array or non-string sequence), got None.)"
        )
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix. Make it an ordinary one with .toarray().")
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, values.data)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} are not all the same length.") from None
    if array.ndim == 0 and array.dtype == object:
        raise ValueError(
            f"{name} must be a list, an array or a table, not a {type(values).__name__}."
        )
    # One string in a list makes NumPy turn the numbers into text too, hiding the culprit.
    return np.asarray(values, dtype=object) if array.dtype.kind in "US" else array


def as_table(values: Data, name: str, for_gaps: str = _DROP_ROWS, or_else: str = "") -> Floats:
    """Finite numbers in rows and columns. The last two arguments word a refusal's advice."""
    table = as_array(values, name)
    if table.ndim > 2:
        raise ValueError(f"{name} must be rows and columns, but its shape is {table.shape}.")
    if table.size == 0:
        raise ValueError(f"{name} is empty: its shape is {table.shape}.")
    table = table.reshape(-1, 1) if table.ndim < 2 else table
    if table.dtype.kind in "biuf" or _holds_only_numbers(table):
        numbers = table.astype(np.float64, copy=False)
        if np.isfinite(numbers).all():
            return numbers
        row, column = np.argwhere(~np.isfinite(numbers))[0]
    else:
        row, column = next(at for at, cell in np.ndenumerate(table) if not is_number(cell))
    names = column_names(values)
    if names is not None:
        name = f"Column {names[column]!r} of {name}"
    elif table.shape[1] > 1:
        name = f"Column {column} of {name}"
    problem, remedy = _diagnose(table[row, column], for_gaps, or_else)
    raise ValueError(f"{name} has {problem}, first in row {row} (counting from 0). {remedy}")


def _is_number_type(kind: type) -> bool:
    return issubclass(kind, Real | Decimal | np.bool_) and not issubclass(kind, np.timedelta64)


def is_number(cell: Any) -> bool:
    return _is_number_type(type(cell))


def _holds_only_numbers(table: NDArray[Any]) -> bool:
    return all(map(_is_number_type, set(map(type, table.flat))))


def _diagnose(cell: Any, for_gaps: str, or_else: str) -> tuple[str, str]:
    """What is wrong with a value that is not a finite number, and what to do about it."""
    if is_number(cell) and np.isinf(float(cell)):
        return "an infinite value", "Look for a division by zero or the log of zero."
    if is_missing(cell):
        return "a missing value (NaN)", f"{for_gaps}{or_else}."
    if isinstance(cell, str):
        return f"text ({str(cell)!r})", f"Numbers are needed: convert the column{or_else}."
    if isinstance(cell, datetime.date | datetime.timedelta | np.datetime64 | np.timedelta64):
        return f"a date or time ({cell})", "Convert it to a number, such as days since the first."
    if isinstance(cell, complex | np.complexfloating):
        return "a complex value", "Complex data not supported: take its .real or abs()."
    return f"a {type(cell).__name__} value", "Ordinary numbers are needed."
