"""The definition of least squares in exact rational arithmetic, as an oracle."""

from fractions import Fraction

import numpy as np

from course_lib.stats.linear import definition


def as_fractions(values):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(values, dtype=float))


def powers(x, degree):
    return np.column_stack([as_fractions(x) ** k for k in range(degree + 1)])


def least_squares(design, y):
    return np.array(definition.least_squares(list(design.T), as_fractions(y)))
