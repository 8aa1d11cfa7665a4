"""Find the best cut of every node in a level at once.

Each column keeps the level's entries node after node, sorted by that column within a node. A cut
after a position sends the node's entries up to there left, so one running sum scores them all.
"""

import numpy as np
from numpy.typing import NDArray

from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.trees.engine.leaves import ConstantLeaves
from course_lib.stats.trees.engine.sample import ONE, Flags, Groups, Sample
from course_lib.stats.trees.engine.threads import Mapper

NOWHERE, LEFT, RIGHT = 0, 1, 2
TIE = 1e-11  # gains this close, relatively, differ only by rounding
BLOCK = 2**17  # positions scored at a time, in whole columns: few enough to stay in the cache


class Search:
    """The search among some `nodes` of a level. Of tied cuts, the first column's lowest wins."""

    def __init__(
        self, sample: Sample, fits: ConstantLeaves, nodes: Rows, sizes: Rows, min_leaf: int
    ) -> None:
        self.sample, self.fits, self.min_leaf = sample, fits, min_leaf
        self.groups = groups = Groups(sizes)
        self.order: Rows  # column × position, set by best_cuts
        self.positions = np.arange(len(groups.owner))
        self._gains = fits.gain_function(nodes, groups)
        self._scale = fits.gain_scale(nodes)

        counts = fits.counts.take(nodes).astype(np.float64)
        rows_so_far = counts.cumsum()
        self._total = int(rows_so_far[-1])
        self._rows_before = groups.spread(rows_so_far - counts)
        self._rows = groups.spread(counts)
        # There is no cut after a node's last entry. This spares a division by zero there.
        self._rows[groups.ends - 1] += 0.5
        if sample.weights is None:
            self._sides = self._count_sides(self.positions + 1)

    def best_cuts(
        self, order: Rows, sides: NDArray[np.int8], space: Rows, run: Mapper
    ) -> tuple[Rows, Rows]:
        """The column and position of the best cut in each node that can be cut.

        `order` is the level above's, and `sides` says where each of its entries has gone.
        This level's order is written in `space`.
        """
        n_columns, length = len(order), len(self.positions)
        self.order = space[: n_columns * length].reshape(n_columns, length)
        width = max(BLOCK // length, 1)

        def search(first: int) -> tuple[Rows, Floats]:
            columns = slice(first, first + width)
            _regroup(order[columns], sides, out=self.order[columns])
            return self._contenders(columns)

        found = list(run(search, range(0, n_columns, width)))
        cuts, gains = found[0] if len(found) == 1 else map(np.concatenate, zip(*found, strict=True))
        nodes = self.groups.owner.take(cuts % length)
        if len(found) > 1:
            best = np.zeros(len(self._scale))
            np.maximum.at(best, nodes, gains)
            tied = gains >= self._as_good_as(best).take(nodes)
            cuts, nodes = cuts[tied], nodes[tied]
        first = np.full(len(self._scale), self.order.size)
        np.minimum.at(first, nodes, cuts)
        return np.divmod(first[first < self.order.size], length)

    def _contenders(self, columns: slice) -> tuple[Rows, Floats]:
        """The best cuts in these columns, ties included, as flat indices, with their gains."""
        order = self.order[columns]
        for column in self.sample.categorical:
            if columns.start <= column < columns.stop:
                self._sort_categories(column)
        if (weights := self.sample.weights) is None:
            pairs, big_enough = self._sides
        else:
            drawn = weights.take(order, mode="wrap")
            drawn[1:, 0] -= self._total  # a flat sum, unlike one along an axis, lets threads run
            pairs, big_enough = self._count_sides(drawn.cumsum().reshape(order.shape))
        allowed = np.empty(order.shape, dtype=bool)
        allowed[:] = big_enough
        for column, entries in enumerate(order, columns.start):
            if column in self.sample.ranks:  # there is no cut between equal values
                ranks = self.sample.ranks[column].take(entries, mode="wrap")
                allowed[column - columns.start, :-1] &= ranks[:-1] != ranks[1:]

        gains = self._gains(order, pairs, allowed)
        gains *= allowed
        best = self.groups.max(gains[0] if len(gains) == 1 else gains.max(axis=0))
        allowed &= gains >= self.groups.spread(self._as_good_as(best))
        cuts = allowed.ravel().nonzero()[0]
        return cuts + columns.start * order.shape[1], gains.take(cuts)

    def _count_sides(self, rows_so_far: Rows) -> tuple[Floats, Flags]:
        """The rows on the left of each cut times those on its right, and whether both suffice."""
        n_left = rows_so_far - self._rows_before
        n_right = self._rows - n_left
        return n_left * n_right, (n_left >= self.min_leaf) & (n_right >= self.min_leaf)

    def _as_good_as(self, best: Floats) -> Floats:
        return best - TIE * (best + self._scale)

    def _sort_categories(self, column: int) -> None:
        """Order each node's categories by mean residual.

        For constant leaves the best of all two-way groupings is a cut in this order.
        """
        entries = self.order[column]
        codes = self.sample.values[column].take(entries)
        is_first = np.empty(len(entries), dtype=bool)
        is_first[1:] = codes[1:] != codes[:-1]
        is_first[self.groups.starts] = True
        starts = is_first.nonzero()[0]
        runs = Groups(np.diff(starts, append=len(entries)))
        nodes = self.groups.owner.take(starts)
        means = runs.sum(self.fits.residuals.take(entries)) / self.sample.count(entries, runs)
        # Rounded, so that equal means are ordered by category in any units of y.
        means = np.round(means / ONE * self._rows.take(starts), 9)
        ranking = np.lexsort((codes.take(starts), means, nodes))
        ranked = Groups(runs.sizes.take(ranking))
        moves = ranked.spread(starts.take(ranking) - ranked.starts)
        self.order[column] = entries.take(self.positions + moves)


def _regroup(order: Rows, sides: NDArray[np.int8], out: Rows) -> None:
    """Put all left children first, then all right ones. Each stays sorted, so none needs a sort."""
    side = sides.take(order, mode="wrap").ravel()
    left, right = ((side == to).nonzero()[0].reshape(len(order), -1) for to in (LEFT, RIGHT))
    order.take(left, out=out[:, : left.shape[1]], mode="wrap")
    order.take(right, out=out[:, left.shape[1] :], mode="wrap")
