"""The definition of least squares. `Linear` must give the same answer as these lines.

No column may follow from the others. Given fractions, they compute without any rounding.
"""

from course_lib.stats.inputs import Floats


def slope(x: Floats, y: Floats) -> float:
    """The b for which b * x comes closest to y."""
    return sum(x * y) / sum(x * x)


def without(x: Floats, y: Floats) -> Floats:
    """What is left of y when x has explained all that it can."""
    return y - slope(x, y) * x


def least_squares(columns: list[Floats], y: Floats) -> list[float]:
    """A coefficient for each column, such that the RSS is as small as it can be.

    >>> import numpy as np
    >>> ones, x = np.ones(3), np.array([10, 20, 30])
    >>> np.round(least_squares([ones, x], np.array([23, 43, 63])), 6)
    array([3., 2.])
    """
    if not columns:
        return []
    first, *others = columns
    coefficients = least_squares([without(first, x) for x in others], without(first, y))
    explained = sum(b * x for b, x in zip(coefficients, others, strict=True))
    return [slope(first, y - explained), *coefficients]
