"""Scores that compare observed values `y` with predictions `y_hat`."""

import math

import numpy as np

from course_lib.stats.indexes import check_labels_agree
from course_lib.stats.inputs import Data, Floats, as_target, check_same_length, check_whole_number


def residuals(y: Data, y_hat: Data) -> Floats:
    """Observed minus predicted, row by row. One plain number is the prediction for every row.

    >>> residuals([3, 5], [2, 7]), residuals([3, 5], 4)
    (array([ 1., -2.]), array([-1.,  1.]))
    """
    observed = as_target(y)
    is_one = not isinstance(y_hat, np.ndarray) and np.isscalar(y_hat)
    predicted = as_target(np.full(len(observed), y_hat) if is_one else y_hat, "y_hat")
    if len(observed) != len(predicted):
        check_same_length(y=observed, y_hat=predicted)
    check_labels_agree(y=y, y_hat=y_hat)
    return observed - predicted


def rss(y: Data, y_hat: Data) -> float:
    """The residual sum of squares."""
    return float(np.sum(residuals(y, y_hat) ** 2))


def mse(y: Data, y_hat: Data) -> float:
    """The mean squared error."""
    squares = residuals(y, y_hat) ** 2
    return float(np.add.reduce(squares)) / len(squares)  # np.mean takes far longer on a few rows


def rmse(y: Data, y_hat: Data) -> float:
    """The root mean squared error, in the units of y."""
    return root_mean_square(residuals(y, y_hat))


def mae(y: Data, y_hat: Data) -> float:
    """The mean absolute error, in the units of y."""
    return float(np.mean(np.abs(residuals(y, y_hat))))


def root_mean_square(values: Floats) -> float:
    """Right even where the squares themselves are too small or too large for a float.

    >>> root_mean_square(np.array([1e-200, -1e-200]))
    1e-200
    """
    if 1e-200 < (total := np.vdot(values, values)) < math.inf:
        return math.sqrt(total / values.size)
    # Dividing by a power of two changes no digit.
    exponent = np.frexp(np.abs(values).max())[1]
    return float(np.ldexp(np.sqrt(np.mean(np.ldexp(values, -exponent) ** 2)), exponent))


def r2(y: Data, y_hat: Data) -> float:
    """R² = 1 − RSS / TSS: 1 for perfect predictions, 0 for the mean of y, negative for worse."""
    error, observed = rmse(y, y_hat), as_target(y)
    shifted = observed - observed[0]  # so that the mean loses no digits to a far origin
    shifted -= shifted.mean()
    if not (spread := root_mean_square(shifted)):
        raise ValueError("R² is undefined when every y is the same. Use the MSE instead.")
    ratio = error / spread
    return 1 - ratio * ratio


def adjusted_r2(y: Data, y_hat: Data, k: int) -> float:
    """R² of a fit on its training rows, with a charge for each of its `k` predictors."""
    check_whole_number(k, "k", least=0)
    n = len(as_target(y))
    if n <= k + 1:
        raise ValueError(f"Adjusted R² with {k} predictors needs at least {k + 2} rows, not {n}.")
    return 1 - (1 - r2(y, y_hat)) * (n - 1) / (n - k - 1)
