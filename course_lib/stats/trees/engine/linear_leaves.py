"""Linear leaves: each node of a level fits a line in the numeric columns by least squares."""

from functools import partial

import numpy as np

from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.trees.engine.leaves import TINY, ConstantLeaves, GainFunction
from course_lib.stats.trees.engine.sample import ONE, Flags, Groups, Integers, Sample

MOST_COLUMNS = 50  # the search's time grows as the fourth power of the numeric columns
COLLINEAR = 1e-10  # a column adds nothing if the others leave less than this share of its squares
EXACT = 1e-9  # a line is exact if it leaves less than this share of the mean's absolute errors
ROUNDING = 1e-13  # a standardised slope this small is 0
CHUNK = 2**18  # sums of products held at a time


def fewest_rows(n_numeric: int) -> int:
    """A line needs a row more than it has coefficients, or it would fit any noise exactly."""
    return n_numeric + 2


class LinearLeaves(ConstantLeaves):
    """The line of every node in a level. Entries must be unweighted."""

    def __init__(self, sample: Sample, members: Rows, groups: Groups) -> None:
        numeric = np.delete(np.arange(len(sample.values)), sample.categorical)
        x, y = sample.values[numeric[:, None], members], sample.y.take(members)
        z, centres, scales = _standardise(np.vstack([x, y]), groups)
        self.counts, self.means = groups.sizes, centres[-1]

        slopes = _least_squares(z, groups) * (self.counts >= fewest_rows(len(numeric)))
        residuals = z[-1] - (groups.spread(slopes) * z[:-1]).sum(axis=0)
        left_over = self._keep_residuals(residuals, sample, members, groups)
        self.improvable = left_over > EXACT * groups.sum(np.abs(z[-1]))

        slopes = np.divide(slopes * scales[-1], scales[:-1], where=scales[:-1] > 0, out=0 * slopes)
        fitted = y - residuals * groups.spread(scales[-1])
        bounds = _bounds(fitted, groups, n_coefficients=len(numeric) + 1)
        self.lines = centres[:-1].T, slopes.T, bounds

        # A line fitted to one side's residuals leaves the same RSS as a line fitted to its y.
        z[-1] = _standardise(residuals, groups)[0]
        self._members, self._groups = members, groups
        self._design = np.empty((len(z) + 1, len(sample.y)))
        self._design[:, members] = np.vstack([groups.spread(self.counts**-0.5), z])

    def gain_function(self, nodes: Rows, groups: Groups) -> GainFunction:
        z = self._design.take(self._members, axis=1)
        totals = np.vstack([self._groups.sum(_products(z, row)) for row in range(len(z))])
        return partial(self._line_gains, totals.take(nodes, axis=1), groups)

    def gain_scale(self, nodes: Rows) -> Floats:
        return np.ones(len(nodes))

    def _line_gains(
        self, totals: Integers, groups: Groups, order: Rows, _: Floats, allowed: Flags
    ) -> Floats:
        """The share of a node's RSS that goes when each side of a cut has a line of its own."""
        gains = np.zeros(order.shape)
        # Sums over many nodes may wrap around, but differences within a node stay exact.
        before = totals.cumsum(axis=1) - totals
        step = max(CHUNK // len(totals), 256)
        for column, entries in enumerate(order):
            carried = np.zeros(len(totals), dtype=np.int64)
            for start in range(0, len(entries), step):
                z = self._design.take(entries[start : start + step], axis=1)
                sums = np.vstack([_products(z, row) for row in range(len(z))])
                sums[:, 0] += carried
                carried = sums.cumsum(axis=1, out=sums)[:, -1]
                cuts = allowed[column, start : start + step].nonzero()[0]
                node = groups.owner[start + cuts]
                left = sums.take(cuts, axis=1) - before.take(node, axis=1)
                right = totals.take(node, axis=1) - left
                rss = _rss(np.stack([left, right], axis=1) / ONE, len(z))
                gains[column, start + cuts] = np.maximum(1 - rss.sum(axis=0), 0)
        return gains


def _standardise(values: Floats, groups: Groups) -> tuple[Floats, Floats, Floats]:
    """Values with mean 0 and length 1 in each group (0 if constant), the means and the lengths."""
    origin = values.take(groups.starts, axis=-1)
    z = values - groups.spread(origin)
    shift = groups.sum(z) / groups.sizes
    z -= groups.spread(shift)
    largest = groups.max(np.abs(z))
    z /= groups.spread(largest + TINY)  # before squaring, which could overflow
    length = np.sqrt(groups.sum(z * z))
    return z / groups.spread(length + TINY), origin + shift, largest * length


def _least_squares(z: Floats, groups: Groups) -> Floats:
    """The minimum-norm slopes of z's last row on the others, as column × group."""
    sums = np.stack([groups.sum(row * z) for row in z[:-1]]).transpose(2, 0, 1)
    inverse = np.linalg.pinv(sums[:, :, :-1], rcond=COLLINEAR, hermitian=True)
    slopes: Floats = (inverse @ sums[:, :, -1:])[:, :, 0].T
    slopes[np.abs(slopes) < ROUNDING] = 0
    return slopes


def _bounds(fitted: Floats, groups: Groups, n_coefficients: int) -> Floats:
    """How far each line may go: the more rows it rests on, the further beyond its fit to them."""
    low, high = -groups.max(-fitted), groups.max(fitted)
    margin = (high - low) * (groups.sizes / (10 * n_coefficients)) ** 2
    return np.column_stack([low - margin, high + margin])


def _products(z: Floats, row: int) -> Integers:
    """One row of the upper triangle of each entry's outer product, in fixed point."""
    products: Integers = (z[row] * ONE * z[row:]).astype(np.int64)
    return products


def _rss(sums: Floats, size: int) -> Floats:
    """What least squares leaves of the last variable, by elimination on sums of products.

    `sums` holds an upper triangle, row after row, for many problems at once. It is overwritten.
    """
    rows = np.split(sums, np.arange(size, 1, -1).cumsum())
    floors = [COLLINEAR * (row[0] + 1e-3) for row in rows]
    for k, pivot_row in enumerate(rows[:-1]):
        pivot = pivot_row[0]
        factors = pivot_row[1:] / np.where(pivot > floors[k], pivot, np.inf)
        for offset, row in enumerate(rows[k + 1 :]):
            row -= factors[offset] * pivot_row[offset + 1 :]
    rss: Floats = rows[-1][0]
    return rss
