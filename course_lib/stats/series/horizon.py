"""How far ahead a lag table looks: from the mark that `lag_table` leaves, or from its values."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Data, Floats, count_rows, take_rows

ROWS_READ = 2000  # so a horizon of up to half as many is found
_ROWS_TO_SIFT = 20  # among many ties, so that few lags are left to try in full
_FEWEST_STEPS = 4  # a count, a short cycle or a yes/no can repeat a column with no series behind it


class _Ahead(np.ndarray[Any, Any]):
    """An array that keeps its horizon through slicing and arithmetic."""

    horizon: int

    def __array_finalize__(self, source: Any) -> None:
        self.horizon = _mark(source)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else super().__array_wrap__(array, context, False)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def with_horizon(values: Floats, horizon: int) -> Floats:
    """Part of a lag table, marked with its horizon. 0 leaves it unmarked."""
    # pandas and np.asarray drop an array's class, but keep its dtype.
    marked = np.dtype(np.float64, metadata={"horizon": horizon})
    return values.view(marked).view(_Ahead) if horizon else values


def horizon_of(X: Data, y: Data, lone_lag_counts: bool = True) -> int:
    """How many rows after a row's latest input its `y` lies; 0 if this is no lag table.

    A lone lag, such as the same day last week, may also serve a forecast of tomorrow.

    >>> series = np.array([3.0, 1, 4, 15, 9, 2, 6, 53, 5, 8])
    >>> horizon_of(series[:-2], series[2:]), horizon_of(series[:-2], series[2:], False)
    (2, 0)
    """
    if marked := _mark(y) or _mark(X):
        return marked
    lags = _lags(*_first_numbers(X, y))
    return min(lags) if lags and (lone_lag_counts or min(lags) + 1 in lags) else 0


def check_lags_in_order(X: Data, y: Data) -> None:
    """Refuse a lag table in which values are inputs before they have been targets."""
    table, target = _first_numbers(X, y)
    if _lags(table, target) or len(np.unique(target)) < 0.9 * len(target):
        return
    for column in table.T:
        _, as_target, as_input = np.intersect1d(target, column, return_indices=True)
        if np.sum(as_input < as_target) > max(len(as_input) / 4, 3):
            raise ValueError(
                "The rows of this lag table are not in time order. Was it shuffled or turned "
                "round? Keep the oldest row first, and hold out the last rows, not random ones."
            )


def _mark(values: Data) -> int:
    if isinstance(values, _Ahead) and values.horizon:
        return values.horizon
    dtypes = values.dtypes if hasattr(values, "columns") else [getattr(values, "dtype", None)]
    marks = (getattr(dtype, "metadata", None) or {} for dtype in dtypes)
    return min((int(mark["horizon"]) for mark in marks if "horizon" in mark), default=0)


def _first_numbers(X: Data, y: Data) -> tuple[Any, Any]:
    """The first rows of X, as a table, and of y. No columns, unless both hold numbers."""
    rows, target = (
        each if count_rows(each) <= ROWS_READ else take_rows(each, slice(ROWS_READ))
        for each in (X, y)
    )
    table, target = np.asarray(rows), np.asarray(target).ravel()
    if table.dtype == object and hasattr(rows, "select_dtypes"):
        table = rows.select_dtypes("number").to_numpy(float, na_value=np.nan)
    if table.ndim in (1, 2) and {table.dtype.kind, target.dtype.kind} <= set("iuf"):
        return table.reshape(len(table), -1), target
    return np.empty((len(target), 0)), np.zeros(len(target))


def _lags(table: Floats, y: Floats) -> set[int]:
    """Each number of rows after which some column repeats y exactly."""
    half, lags = len(y) // 2, set[int]()
    if not (places := table[1 : half + 1] == y[0]).any():
        return lags
    for row in range(1, len(y) - half):
        if np.count_nonzero(places) < 2 or row > _ROWS_TO_SIFT:
            break
        places &= table[1 + row : half + 1 + row] == y[row]
    for place, column in np.argwhere(places)[:ROWS_READ].tolist():
        known = y[: -place - 1]
        is_repeated = np.array_equal(table[place + 1 :, column], known)
        if is_repeated and len(np.unique(np.diff(known))) >= _FEWEST_STEPS:
            lags.add(place + 1)
    return lags
