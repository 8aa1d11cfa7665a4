"""Constant leaves: each node of a level predicts the mean of its rows."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.trees.engine.sample import ONE, Flags, Groups, Integers, Sample

# From entries in order (column × position), n_left × n_right for a cut after each position,
# and which of those cuts are allowed, to the gain of each cut.
GainFunction: TypeAlias = Callable[[Rows, Floats, Flags], Floats]

TINY = np.finfo(np.float64).tiny


class ConstantLeaves:
    """The fit of every node in a level, whose `members` are entries, one node after another."""

    lines: tuple[Floats, Floats, Floats] | None = None  # centres, slopes and bounds, as in `Lines`

    def __init__(self, sample: Sample, members: Rows, groups: Groups) -> None:
        self.counts = sample.count(members, groups)
        y = sample.y.take(members)
        # Measured from one of its own values, a node's y loses no digits to a distant origin.
        origin = y.take(groups.starts)
        y -= groups.spread(origin)
        shift = groups.sum(sample.weigh(y, members)) / self.counts
        self.means = origin + shift
        residuals = sample.weigh(y - groups.spread(shift), members)
        self.improvable = self._keep_residuals(residuals, sample, members, groups) > 0

    def _keep_residuals(
        self, residuals: Floats, sample: Sample, members: Rows, groups: Groups
    ) -> Floats:
        """Store residuals by entry, as shares of their node's absolute total, and return that."""
        total: Floats = groups.sum(np.abs(residuals))
        shares = (residuals / groups.spread(total + TINY) * ONE).astype(np.int64)
        shares[groups.starts] -= groups.sum(shares)  # so that each node's add up to exactly 0
        self.residuals: Integers = np.empty(len(sample.y), dtype=np.int64)
        self.residuals[members] = shares
        return total

    def gain_function(self, nodes: Rows, groups: Groups) -> GainFunction:
        """How to score the cuts of these nodes, when their entries lie in these groups."""
        return self._gains

    def _gains(self, order: Rows, pairs: Floats, allowed: Flags) -> Floats:
        """If the residuals on the left add up to S, RSS falls by n S² / (n_left n_right).

        The factor n is the same throughout a node, so it is left out.
        """
        # One running sum serves every node and column, as it returns to 0 at each node's end.
        sums = self.residuals.take(order, mode="wrap").cumsum()
        gains = sums.reshape(order.shape).astype(np.float64)
        gains *= gains
        gains /= pairs
        return gains

    def gain_scale(self, nodes: Rows) -> Floats:
        """The size of a large gain in each of these nodes, against which rounding is judged."""
        return (ONE / self.counts.take(nodes)) ** 2
