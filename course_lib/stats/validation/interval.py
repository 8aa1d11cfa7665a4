"""An interval for a mean, when the values are skewed and come in blocks that move together."""

from typing import NamedTuple

import numpy as np

from course_lib.stats.inputs import Floats, Rows

_MOST_LOG_MARGIN = 3  # twentyfold: two or three blocks would give an absurd upper end


class Interval(NamedTuple):
    standard_error: float
    ends: tuple[float, float]


def blocked_interval(
    values: Floats,
    blocks: Rows,
    level: float,
    added_error: float = 0,
    others: tuple[Floats, Rows] | None = None,
) -> Interval:
    """The mean's standard error and t interval, reaching further on the side of a long tail.

    `blocks` numbers each value's block from 0. A single block gives an interval with no ends.
    `added_error` is a standard error from some cause that the values' spread does not show.
    `others` are more values of the same kind, with their blocks. They never move the mean, but
    they show the rare large values that a small sample tends to lack.
    """
    from scipy.special import stdtrit

    count, mean = int(blocks.max()) + 1, float(values.mean())
    if count < 2:
        return Interval(np.inf, (-np.inf, np.inf))
    error, skew = error_and_skew(values, blocks)
    spreads = [(error, blocks)]
    if others is not None:
        pooled, pooled_blocks = np.append(values, others[0]), np.append(blocks, others[1] + count)
        error, skew = error_and_skew(pooled, pooled_blocks)
        spreads.append((error * np.sqrt(len(pooled) / len(values)), pooled_blocks))
    errors = np.hypot([error for error, _ in spreads], added_error)
    t = stdtrit([max(effective_count(each) - 1, 1) for _, each in spreads], (1 + level) / 2)
    # The skew belongs to the largest sample, and so stretches the margin that comes from it.
    below, above = (max(*(t * errors), errors[-1] * _reach(t[-1], s)) for s in (-skew, skew))
    if others is None and mean > 0 and values.min() >= 0:
        # A few losses understate their own skew. On a log scale, a small mean gets its due.
        above = max(above, mean * np.expm1(min(t[0] * errors[0] / mean, _MOST_LOG_MARGIN)))
    return Interval(float(errors.max()), (mean - float(below), mean + float(above)))


def error_and_skew(values: Floats, blocks: Rows) -> tuple[float, float]:
    """The standard error and skewness of the mean, from how it moves without each block."""
    moves = np.bincount(blocks, values - values.mean()) / (len(values) - np.bincount(blocks))
    largest = np.abs(moves).max()
    if largest == 0:
        return 0.0, 0.0
    moves /= largest  # so that no power overflows
    squares = moves @ moves
    error = largest * np.sqrt(squares * (len(moves) - 1) / len(moves))
    return float(error), float((moves * moves) @ moves / squares**1.5)


def effective_count(blocks: Rows) -> float:
    """How many equal blocks would measure a variance as well as these do.

    >>> effective_count(np.arange(20).repeat(3)), round(effective_count(np.arange(40) // 39))
    (20.0, 1)
    """
    variances = np.bincount(blocks).astype(float) ** 2
    return float(variances.sum() ** 2 / (variances @ variances))


def stretches(values: Floats, horizon: int = 1, memories: int = 5) -> Rows:
    """Blocks for values in time order, each long enough to owe little to the one before.

    That is `memories` times as long as the values remember their past. Forecasts made `horizon`
    steps ahead share their surprises for at least that long.
    """
    n = len(values)
    length = max(np.sqrt(n), 4 * horizon, memories * (_memory(values) - 1))
    return np.arange(n) * max(round(n / length), 1) // n


def _autocorrelations(values: Floats) -> Floats:
    """The correlation of the values with themselves 0, 1, 2, ... rows later."""
    if np.ptp(values) == 0:
        return np.zeros(len(values))
    spectrum = np.abs(np.fft.rfft((values - values.mean()) / np.ptp(values), 2 * len(values))) ** 2
    covariances = np.fft.irfft(spectrum)[: len(values)]
    return np.asarray(covariances / covariances[0])


def _memory(values: Floats) -> float:
    """How many rows in a row are worth one independent row, as estimated by Geyer (1992)."""
    pairs = _autocorrelations(values)[: len(values) // 2 * 2].reshape(-1, 2).sum(axis=1)
    return float(2 * np.minimum.accumulate(pairs).clip(min=0).sum() - 1)


def _reach(t: float, skew: float) -> float:
    """How many standard errors the truth may lie above the mean, by Hall's (1992) cubic.

    It is never fewer than t, because a sample's skew is too unsteady to shorten an interval by.
    """
    root = np.cbrt(1 - skew * (t + skew / 6))
    return float(max(t, 3 * (t + skew / 6) / (1 + root + root**2)))
