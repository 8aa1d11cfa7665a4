"""Least squares from a small triangular summary of the rows.

Any table A has an upper triangle R with RᵀR = AᵀA, and least squares on R has the same answer
as on A. Stacking two triangles summarises both tables, so rows can arrive a block at a time.
"""

from dataclasses import dataclass

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.stats.linear.engine.precise import RunningProducts, precise_dot
from course_lib.stats.linear.engine.triangles import (
    BLOCK_CELLS,
    WELL_CONDITIONED,
    in_safe_range,
    inverse_of,
    triangle_of,
)

TOO_ILL_FOR_PRODUCTS = 1e5  # past this condition number, even precise products lose to QR
DEPENDENT = 1e-13  # a column this close to a mix of the others, for its size, adds nothing


@dataclass(frozen=True)
class Solution:
    intercept: float
    coef: Floats
    whitener: Floats  # columns × rank: turns the centred columns into orthonormal ones
    condition: float


class Summary:
    """All that least squares needs to know about the rows added so far."""

    def __init__(self, X: Floats, y: Floats, intercept: bool) -> None:
        self.intercept = intercept
        self.n = 0
        # Measuring from a value in the data is exact for dates, years and constant columns.
        first = np.sort(np.column_stack([X[:31], y[:31]]), axis=0)
        self.origin = first[len(first) // 2] * intercept
        self._triangle = np.empty((0, intercept + len(self.origin)))  # of [1, X, y]
        self.add(X, y)

    def add(self, X: Floats, y: Floats) -> None:
        width = self._triangle.shape[1]
        height = max(BLOCK_CELLS // width, 50 * width)
        for start in range(0, len(y), height):
            rows, above = slice(start, start + height), len(self._triangle)
            block = np.empty((above + len(y[rows]), width), order="F")
            block[:above] = self._triangle
            block[above:, 0] = 1
            block[above:, int(self.intercept) : -1] = X[rows]
            block[above:, -1] = y[rows]
            block[above:, int(self.intercept) :] -= self.origin
            self._triangle = triangle_of(block)
        self.n += len(y)

    @property
    def centred(self) -> Floats:
        """The triangle of [X, y] once the intercept has taken out their means."""
        return self._triangle[1:, 1:] if self.intercept else self._triangle

    @property
    def shift(self) -> Floats:
        """The means of [X, y], measured from the origin. Zero without an intercept."""
        top = self._triangle[0]
        return np.asarray(top[1:] / top[0] if self.intercept else self.origin)

    def solve(self, penalty: float = 0, standardize: bool = False) -> Solution:
        """The coefficients with the least RSS + penalty × Σ coef², the shortest if many tie."""
        R, target = self.centred[:, :-1], self.centred[:, -1]
        lengths = _lengths(R)
        # What rounding may have done to a column grows with its distance from zero.
        means = self.origin + self.shift
        rounding = DEPENDENT * lengths + np.finfo(float).eps * np.abs(means[:-1]) * self.n**0.5
        varying = lengths > rounding
        whitener = np.zeros((len(lengths), 0))
        coef = np.zeros(len(lengths))
        if varying.any():
            if penalty:
                units = lengths / self.n**0.5 if standardize else np.ones_like(lengths)
                inverse, weights = _penalised(R[:, varying] / units[varying], target, penalty)
                inverse /= units[varying, None]
            else:
                inverse, weights = _unpenalised(R[:, varying], target, rounding[varying])
            whitener = np.zeros((len(lengths), len(weights)))
            whitener[varying] = inverse
            coef = whitener @ weights
        condition = float(np.abs(whitener * lengths[:, None]).max(initial=0))
        return Solution(float(means[-1] - means[:-1] @ coef), coef, whitener, condition)

    def refine(self, solution: Solution, X: Floats, y: Floats) -> Solution:
        """Win back the digits that nearly dependent columns cost, by fitting the residuals."""
        if solution.condition < WELL_CONDITIONED:
            return solution
        X = np.subtract(X, self.origin[:-1], order="F")
        errors = y - self.origin[-1] - self._level(solution) - X @ solution.coef
        overlaps = [precise_dot(column, errors) for column in (np.ones(self.n), *X.T)]
        return self._corrected(solution, np.array(overlaps))

    def basis(self, solution: Solution, X: Floats, penalties: Floats) -> tuple[Floats, Floats]:
        """Q, a row per direction, and the share of each direction that each penalty leaves.

        `solution` is that of the least penalty, whose fitted values are QᵀQy.
        """
        whitener, least = solution.whitener, penalties.min()
        Q = np.empty((self.intercept + whitener.shape[1], self.n))
        Q[: int(self.intercept)] = self.n**-0.5
        slopes = slice(int(self.intercept), None)
        centred = X - self.origin[:-1]
        centred -= self.shift[:-1]
        np.matmul(whitener.T, centred.T, out=Q[slopes])
        del centred
        # A second pass removes what rounding left of the overlap between directions.
        overlap = Q @ Q.T
        overlap[slopes, slopes] += least * whitener.T @ whitener
        turn, costs = inverse_of(np.linalg.cholesky(overlap).T), np.zeros(len(Q))
        if penalties.max() > least and whitener.size:
            # Turn to the directions in which Σ coef² has no cross terms, so each shrinks alone.
            coef = whitener @ turn[slopes]
            _, lengths, axes = np.linalg.svd(coef, full_matrices=len(coef) < len(Q))
            turn, costs[: len(lengths)] = turn @ axes.T, lengths**2
        return turn.T @ Q, 1 / (1 + np.outer(penalties - least, costs))

    def _level(self, solution: Solution) -> float:
        """The fit's value at the origin."""
        return float(self.shift[-1] - self.shift[:-1] @ solution.coef)

    def _corrected(self, solution: Solution, overlaps: Floats) -> Solution:
        """Add the fit to the residuals, given their products with 1 and with each column."""
        origin, shift, whitener = self.origin, self.shift[:-1], solution.whitener
        total = overlaps[0] * self.intercept
        change = whitener @ (whitener.T @ (overlaps[1:] - shift * total))
        coef = solution.coef + change
        level = self._level(solution) + (total / self.n - shift @ change)
        intercept = float(origin[-1] + level - origin[:-1] @ coef)
        return Solution(intercept, coef, whitener, solution.condition)


class StreamSummary(Summary):
    """For rows that cannot be read again: it also keeps what refining needs of them."""

    def __init__(self, X: Floats, y: Floats, intercept: bool) -> None:
        self._products = RunningProducts(X.shape[1] + 2)  # of [1, X, y]
        super().__init__(X, y, intercept)

    def add(self, X: Floats, y: Floats) -> None:
        super().add(X, y)
        self._products.add(np.column_stack([np.ones(len(y)), X, y]) - np.append(0, self.origin))

    def refined(self, solution: Solution) -> Solution:
        helps = WELL_CONDITIONED <= solution.condition < TOO_ILL_FOR_PRODUCTS
        if not helps or not in_safe_range(self._products.leading):
            return solution
        to_residuals = np.array([-self._level(solution), *-solution.coef, 1])
        return self._corrected(solution, self._products.times(to_residuals)[:-1])


def _lengths(table: Floats) -> Floats:
    """The length of each column, without overflow in the squares."""
    largest = np.abs(table).max(axis=0, initial=np.finfo(float).tiny)
    scaled = table / largest
    return np.asarray(largest * np.sqrt(np.einsum("ij,ij->j", scaled, scaled)))


def _unpenalised(R: Floats, target: Floats, rounding: Floats) -> tuple[Floats, Floats]:
    """A matrix T for which RT is orthonormal, and the target's weights on RT."""
    p = R.shape[1]
    triangular = len(R) >= p and not R[p:].any()
    if triangular and (np.abs(R.diagonal()) > rounding).all():
        inverse = inverse_of(R[:p])
        if np.linalg.norm(inverse * rounding[:, None]) < 1:
            return inverse, target[:p]
    V, strengths, Ut = np.linalg.svd((R / rounding).T, full_matrices=False)  # quicker when tall
    real = strengths > 1
    U, V = Ut[real].T, V[:, real]
    inverse = V / strengths[real] / rounding[:, None]
    if real.sum() < p:
        row_space = np.linalg.qr(V * rounding[:, None]).Q
        shortest = row_space @ (row_space.T @ inverse)
        # Across wildly different units the shortest answer is lost in rounding: keep the fit.
        if np.abs(R @ (shortest - inverse)).max(initial=0) < 1e-9:
            inverse = shortest
    return inverse, U.T @ target


def _penalised(R: Floats, target: Floats, penalty: float) -> tuple[Floats, Floats]:
    """The same for ridge, which is least squares with an extra row for each coefficient."""
    if R.shape[1] > len(R):
        # With more columns than rows, the answer is a mix of the rows.
        row_space, narrow = np.linalg.qr(R.T)
        inverse, weights = _penalised(narrow.T, target, penalty)
        return row_space @ inverse, weights
    p = R.shape[1]
    extra_rows = penalty**0.5 * np.eye(p, p + 1)
    triangle = triangle_of(np.vstack([np.column_stack([R, target]), extra_rows]))
    return inverse_of(triangle[:p, :p]), triangle[:p, p]
