"""An interval for a mean, when the values come in blocks that move together."""

import numpy as np

from course_lib.stats.inputs import Floats, Rows


def blocked_interval(
    values: Floats, blocks: Rows, level: float, variance_factor: float = 1
) -> tuple[float, tuple[float, float]]:
    """The standard error of the mean and its t interval, if the blocks are independent.

    `blocks` numbers each value's block from 0. A single block gives an interval with no ends.
    """
    from scipy.special import stdtrit

    mean = float(values.mean())
    totals = np.bincount(blocks, values - mean)
    count = len(totals)
    if count < 2:
        return np.inf, (-np.inf, np.inf)
    variance = count / (count - 1) * (totals @ totals) / len(values) ** 2
    error = float(np.sqrt(variance * variance_factor))
    margin = float(stdtrit(count - 1, (1 + level) / 2)) * error
    return error, (mean - margin, mean + margin)
