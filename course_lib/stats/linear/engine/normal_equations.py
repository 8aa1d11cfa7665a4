"""A quick way to the coefficients of a table with many columns, where it is accurate."""

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.stats.linear.engine.triangles import cholesky, products_of

MANY_COLUMNS = 50
FEW_ROWS_PER_COLUMN = 50  # with more, summing up the rows is nearly all the work either way


def quick_solution(
    X: Floats, y: Floats, penalty: float, intercept: bool
) -> tuple[float, Floats] | None:
    """The intercept and coefficients of ridge, or the shortest exact fit to a wide table."""
    n, p = X.shape
    if p < MANY_COLUMNS or n > FEW_ROWS_PER_COLUMN * p or not (penalty or p > n):
        return None
    (X, x_means), (y, y_mean) = _centred(X, intercept), _centred(y, intercept)
    # With more columns than rows, the answer is a mix of the rows: solve for the mix.
    products = products_of(X.T if p > n else X)
    if p > n and intercept:
        products += products.diagonal().mean() / n  # rules out the one mix that gives zero
    products.flat[:: len(products) + 1] += penalty
    if not (factors := cholesky(products)):
        return None
    inverse = factors[1]
    coef = inverse @ (y @ inverse) @ X if p > n else inverse @ (y @ X @ inverse)
    return float(y_mean - x_means @ coef), coef


def _centred(values: Floats, intercept: bool) -> tuple[Floats, Floats]:
    if not intercept:
        return values, np.zeros(values.shape[1:])
    # Measured from one of its own values, a constant column is exactly zero.
    centred = values - values[0]
    shift = np.ones(len(values)) @ centred / len(values)
    centred -= shift
    return centred, values[0] + shift
