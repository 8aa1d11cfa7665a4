"""Polynomials of degree 0, 1, 2, ... that are orthonormal over a given set of x values.

Raw powers of x look so alike that least squares on them loses every digit by about degree 10.
These span the same curves and lose none. Each is x times the one before, minus its overlap
with all the earlier ones. The first d + 1 of them serve degree d, so one basis serves all degrees.

Every array has a leading axis of separate sets of x: columns of a table, or simulated samples.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.stats.linear.engine.triangles import blocks, cholesky

ROUNDING = 1e-14
NEARLY_ORTHOGONAL = 10  # a condition number from which one pass gives orthonormal to ROUNDING


@dataclass(frozen=True)
class PolynomialBasis:
    """The recipe for each polynomial. One that the x values cannot support is zero."""

    n: int
    centre: Floats  # sets × 1
    spread: Floats  # sets × 1
    overlaps: Floats  # sets × polynomials × earlier polynomials
    scales: Floats  # sets × polynomials
    pins: tuple[tuple[int, float, Floats], ...] = ()  # a set, an x, and the values there

    def at(self, x: Floats) -> Floats:
        """Their values at new x: sets × polynomials × points."""
        t = (x - self.centre) / self.spread
        Q = self._follow_recipe(np.ones_like(t), lambda values: t * values)
        for index, point, values in self.pins:
            Q[index, :, x[index] == point] = values
        return Q

    def pinned(self, x: Floats, Q: Floats) -> Self:
        """Remember the true values `Q` wherever the recipe misses them.

        A high-degree fit passes through a lone x so steeply that rounding there is magnified
        without limit, which would spoil the training error.
        """
        with np.errstate(all="ignore"):
            sets, points = np.nonzero(~(np.abs(self.at(x) - Q) < 1e-11).all(axis=1))
        missed = {(i, x[i, j]): Q[i, :, j].copy() for i, j in zip(sets, points, strict=True)}
        return replace(self, pins=tuple((int(i), at, row) for (i, at), row in missed.items()))

    def as_powers(self) -> Floats:
        """Their coefficients on 1, x, x², ...: sets × polynomials × powers."""
        one = np.zeros_like(self.scales)
        one[:, 0] = 1
        return self._follow_recipe(
            one, lambda coef: (np.roll(coef, 1, axis=1) - self.centre * coef) / self.spread
        )

    def _follow_recipe(self, one: Floats, times_x: Callable[[Floats], Floats]) -> Floats:
        sets, size = self.scales.shape
        Q = np.empty((sets, size, one.shape[1]))
        Q[:, 0] = one * self.n**-0.5
        for k in range(1, size):
            new = times_x(Q[:, k - 1]) - _mix(self.overlaps[:, k, :k], Q[:, :k])
            Q[:, k] = new * self.scales[:, k, None]
        return Q


def orthonormal_polynomials(x: Floats, degree: int) -> tuple[PolynomialBasis, Floats]:
    """The basis for each row of `x`, and its values there: sets × polynomials × points.

    It stops short of `degree` where no set has enough different values to go on.
    """
    sets, n = x.shape
    centre = x.mean(axis=1, keepdims=True)
    t = x - centre
    spread = np.maximum(t.max(axis=1, keepdims=True), -t.min(axis=1, keepdims=True))
    spread[spread == 0] = 1
    t /= spread
    distinct = _count_distinct(t, enough=degree + 1)
    size = min(degree + 1, int(distinct.max()))
    Q, overlaps = np.empty((sets, size, n)), np.zeros((sets, size, size))
    scales = np.zeros((sets, size))
    Q[:, 0] = scales[:, 0] = n**-0.5
    for k in range(1, size):
        new = np.multiply(t, Q[:, k - 1], out=Q[:, k])
        # In exact arithmetic only the last two overlap it. A second look catches the rounding.
        recent = slice(max(k - 2, 0), k)
        overlaps[:, k, recent] = weights_on(Q[:, recent], new)
        new -= _mix(overlaps[:, k, recent], Q[:, recent])
        left_over, length = weights_on(Q[:, :k], new), np.sqrt(np.vecdot(new, new))
        if (np.abs(left_over) > ROUNDING * length[:, None]).any():
            overlaps[:, k, :k] += left_over
            new -= _mix(left_over, Q[:, :k])
            length = np.sqrt(np.vecdot(new, new))
        np.divide(1, length, out=scales[:, k], where=(k < distinct) & (length > ROUNDING))
        new *= scales[:, k, None]
    return PolynomialBasis(n, centre, spread, overlaps, scales), Q


def quick_orthonormal_values(x: Floats, degree: int) -> Floats | None:
    """Their values alone, for one set of x. None unless x is spread widely over its range.

    Chebyshev's polynomials are then nearly orthogonal already, and one small matrix does the rest.
    """
    low, high = x.min(), x.max()
    if low == high or degree >= len(x):
        return None
    Q, products = np.empty((degree + 1, len(x))), np.zeros((degree + 1, degree + 1))
    pieces = blocks(0, len(x), len(Q))
    for rows in pieces:
        twice_t = (x[rows] - low) / (high - low) * 4 - 2
        values = Q[:, rows]
        values[0], values[1:2] = 2, twice_t
        for before, last, new in zip(values, values[1:], values[2:], strict=False):
            np.multiply(twice_t, last, out=new)
            new -= before
        products += values @ values.copy().T  # BLAS's routine for A @ A.T is slower here
    if not (factors := cholesky(products, NEARLY_ORTHOGONAL)):
        return None
    for rows in pieces:
        np.matmul(factors[1].T, Q[:, rows].copy(), out=Q[:, rows])
    return Q


def weights_on(Q: Floats, values: Floats) -> Floats:
    """How much of each polynomial is in each set's values: sets × polynomials."""
    return (Q @ values[:, :, None])[:, :, 0]


def _mix(weights: Floats, Q: Floats) -> Floats:
    # Unlike @, einsum rounds every point alike, so equal x keep exactly equal values.
    return np.asarray(np.einsum("sk,skn->sn", weights, Q))


def _count_distinct(x: Floats, enough: int) -> Floats:
    """How many different values each set has. Counting may stop once there are enough."""
    for part in (x[:, : 20 * enough], x):
        ordered = np.sort(part, axis=1)
        counts = 1 + (ordered[:, 1:] > ordered[:, :-1]).sum(axis=1)
        if counts.min() >= enough:
            break
    return np.asarray(counts)
