"""Turn a series into a table in which each row holds a value and the values before it."""

import numpy as np

from course_lib.stats.inputs import Data, Floats, as_table, check_whole_number

# Fewer rows than this could look like a lag table by chance.
_ROWS_TO_RECOGNISE = 10
# Keeps the search short where the first target is a very common value.
_MOST_TRIES = 100


def lag_table(series: Data, memory: int, horizon: int = 1) -> tuple[Floats, Floats]:
    """`X` holds `memory` values, the latest first, and `y` the value `horizon` steps later.

    For a table of several series, `X` has lag 1 of each, then lag 2 of each, and so on, and `y`
    has a column for each.

    >>> X, y = lag_table([1, 2, 3, 4, 5], memory=2)
    >>> X.tolist(), y.tolist()
    ([[2.0, 1.0], [3.0, 2.0], [4.0, 3.0]], [3.0, 4.0, 5.0])
    """
    values = as_series(series)
    check_whole_number(memory, "memory", least=1)
    check_whole_number(horizon, "horizon", least=1)
    check_long_enough(len(values), memory, horizon)
    times = np.arange(memory, len(values) - horizon + 1)
    y = values[times + horizon - 1]
    return values_before(values, times, memory), y[:, 0] if y.shape[1] == 1 else y


def values_before(values: Floats, times: Data, memory: int) -> Floats:
    """For each time, the `memory` rows before it side by side, the latest first."""
    earlier = values[times[:, None] - np.arange(1, memory + 1)]
    return np.asarray(earlier.reshape(len(times), memory * values.shape[1]))


def check_horizon(X: Data, y: Floats, horizon: int) -> None:
    """Refuse to test a lag table on rows so near that training holds targets not yet known."""
    table = np.asarray(X)
    ahead = _steps_ahead(table[:, None] if table.ndim == 1 else table, y)
    if ahead > horizon:
        raise ValueError(
            f"X is a lag table and y lies {ahead} steps after its latest value, so with "
            f"horizon={horizon} each fit would train on values from after the forecast is made. "
            f"Use cl.RollingOrigin(horizon={ahead})."
        )


def _steps_ahead(table: Data, y: Floats) -> int:
    """The fewest rows after which y turns up in a lag table; 0 if it is not one."""
    if table.ndim != 2 or table.dtype.kind not in "iuf" or len(y) <= _ROWS_TO_RECOGNISE:
        return 0
    latest = table[:-_ROWS_TO_RECOGNISE, : _count_series(table)]
    for ahead, column in np.argwhere(latest == y[0])[:_MOST_TRIES].tolist():
        if np.array_equal(table[ahead:, column], y[: len(y) - ahead]):
            # A count such as 0, 1, 2, ... matches itself shifted, with no series behind it.
            return int(ahead) if ahead < 2 or np.ptp(np.diff(y)) > 0 else 0
    return 0


def _count_series(table: Data) -> int:
    """How many columns to the right each value moves from one row to the next; 0 if it does not."""
    width = table.shape[1]
    for count in range(1, width // 2 + 1):
        if table[1, count] == table[0, 0] and np.array_equal(
            table[1:, count:], table[:-1, :-count]
        ):
            return count
    return int(width == 1)


def as_series(series: Data) -> Floats:
    """Checked values, times × series."""
    # Dropping a row would put every later value out of step.
    return as_table(series, "series", for_gaps="Fill each gap, for example with series.ffill()")


def check_long_enough(length: int, memory: int, horizon: int = 1) -> None:
    if length < memory + horizon:
        raise ValueError(
            f"A memory of {memory} needs at least {memory + horizon} values to train on, "
            f"but there are {length}. Use a shorter memory or a longer series."
        )
