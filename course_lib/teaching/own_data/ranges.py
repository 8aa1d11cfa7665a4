"""A range for each prediction, by the split conformal method."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.teaching.own_data.report import rounded

PERCENT = 90


def _rank(rows: int) -> int:
    return -(-(rows + 1) * PERCENT // 100)


@dataclass(frozen=True)
class Range:
    """How far to each side of a prediction to reach, from a model's errors on rows it never saw.

    >>> Range.from_errors(range(-19, 0)).around(100.5)
    '100.5 (90% range 82.5 to 118.5)'
    """

    margin: float
    rows: int

    @classmethod
    def from_errors(cls, errors: ArrayLike) -> "Range":
        # A new row's error is as likely to take any rank among these, or to exceed them all.
        sizes = np.append(np.sort(np.abs(errors)), np.inf)
        rows = len(sizes) - 1
        return cls(float(sizes[_rank(rows) - 1]), rows)

    def likely_coverage(self) -> tuple[float, float]:
        """The middle 95% of the coverages that independent test rows, this many, can give."""
        from scipy.stats import beta

        rank = _rank(self.rows)
        low, high = beta.interval(0.95, rank, self.rows + 1 - rank)
        return float(low), float(high)

    def around(self, prediction: float) -> str:
        centre, low, high = (
            rounded(prediction + step, 5) for step in (0, -self.margin, self.margin)
        )
        return centre if np.isinf(self.margin) else f"{centre} ({PERCENT}% range {low} to {high})"

    def in_words(self, group: str | None = None, time: str | None = None) -> str:
        if np.isinf(self.margin):
            return f"None: a {PERCENT}% range needs {PERCENT // (100 - PERCENT)} test rows."
        within = f"within {rounded(self.margin)} of their predictions"
        if time:
            seen = f"At least {PERCENT}% of the test rows were {within}"
            return f"{seen}. Later rows may miss by more."
        promise = f"About {PERCENT}% of new rows should be {within}"
        if group:
            return f"{promise}. With few test groups, the share may be much lower."
        low, high = self.likely_coverage()
        return f"{promise} (probably {low:.0%} to {high:.0%})."
