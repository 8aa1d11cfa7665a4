"""Turn a series into a table in which each row holds a value and the values before it."""

import numpy as np

from course_lib.stats.indexes import check_even_steps
from course_lib.stats.inputs import Data, Floats, as_table, check_whole_number
from course_lib.stats.series.horizon import with_horizon


def lag_table(series: Data, memory: int, horizon: int = 1) -> tuple[Floats, Floats]:
    """`X` holds `memory` values, the latest first, and `y` the value `horizon` steps later.

    For a table of several series, `X` has lag 1 of each, then lag 2 of each, and so on, and `y`
    has a column for each. Both carry the horizon, so validation knows how to split the table.

    >>> X, y = lag_table([1, 2, 3, 4, 5], memory=2)
    >>> X.tolist(), y.tolist()
    ([[2.0, 1.0], [3.0, 2.0], [4.0, 3.0]], [3.0, 4.0, 5.0])
    """
    values = as_series(series)
    check_whole_number(memory, "memory", least=1)
    check_whole_number(horizon, "horizon", least=1)
    check_long_enough(len(values), memory, horizon)
    times = np.arange(memory, len(values) - horizon + 1)
    y = with_horizon(values[times + horizon - 1], horizon)
    X = with_horizon(values_before(values, times, memory), horizon)
    return X, y[:, 0] if y.shape[1] == 1 else y


def values_before(values: Floats, times: Data, memory: int) -> Floats:
    """For each time, the `memory` rows before it side by side, the latest first."""
    earlier = values[times[:, None] - np.arange(1, memory + 1)]
    return np.asarray(earlier.reshape(len(times), memory * values.shape[1]))


def as_series(series: Data) -> Floats:
    """Checked values, times × series."""
    check_even_steps(series)
    # Dropping a row would put every later value out of step.
    return as_table(series, "series", for_gaps="Fill each gap, for example with series.ffill()")


def check_long_enough(length: int, memory: int, horizon: int = 1) -> None:
    if length < memory + horizon:
        raise ValueError(
            f"A memory of {memory} needs at least {memory + horizon} values to train on, "
            f"but there are {length}. Use a shorter memory or a longer series."
        )
