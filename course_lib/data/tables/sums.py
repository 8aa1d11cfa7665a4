"""Rows that only arithmetic gives away as totals or means, whatever language labels them.

Any number may be the sum of its neighbours by luck, so each match is weighed by the chance of that.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
from numpy.typing import NDArray

from course_lib.stats.inputs import Floats

_Rows = int | NDArray[np.int_]

UNLIKELY = 0.01
_LAST_ROWS = 8
_LONGEST_GROUP = 5000


@dataclass(frozen=True, eq=False)
class Series:
    """A column of numbers, in which a missing one is NaN."""

    values: Floats

    @cached_property
    def step(self) -> float:
        """The grain of the numbers: 100 for 300, 500 and 1200; 0.01 for prices."""
        ends = np.nan_to_num(np.r_[self.values[:500], self.values[-500:]], posinf=0, neginf=0)
        finest = 10 ** (np.ceil(np.log10(np.abs(ends).max() or 1)) - 12)
        return float(finest * max(np.gcd.reduce(np.round(ends / finest).astype(np.int64)), 1))

    def _sums(self, start: int, stop: _Rows) -> tuple[Floats, Floats]:
        """The sum of values[start:stop], and how many of them are not zero."""
        values, first = self.values[start : np.max(stop)], np.min(stop) - start
        terms = np.where(np.isfinite(values), values, 0.0)
        sums = np.r_[terms[:first].sum(), terms[first:]].cumsum()
        counts = np.r_[np.count_nonzero(terms[:first]), terms[first:] != 0].cumsum()
        return sums[stop - start - first], counts[stop - start - first]

    def chance_of_sum(self, rows: _Rows, start: int, stop: _Rows) -> Floats:
        """How easily each row could by luck be this near the sum of values[start:stop]."""
        sums, terms = self._sums(start, stop)
        miss = np.abs(self.values[rows] - sums)
        # Each term may have been rounded after the adding.
        is_near = (miss <= self.step * terms / 2 + 1e-9 * np.abs(sums)) & (terms >= 2)
        chance = (2 * miss + self.step) / np.maximum(np.abs(sums), self.step)
        return np.where(is_near, np.minimum(chance, 1), 1)

    def is_exact_sum(self, row: int, start: int, stop: int, fewest: int = 3) -> bool:
        total, terms = self._sums(start, stop)
        return bool(
            total and terms >= fewest and abs(self.values[row] - total) <= 1e-9 * abs(total)
        )

    def chance_of_mean(self, row: int) -> float:
        """How easily this row could by luck be this near the mean of those above it."""
        above = self.values[:row][np.isfinite(self.values[:row])]
        if len(above) < 3 or not abs(self.values[row] - above.mean()) <= 0.501 * self.step:
            return 1
        return float(self.step / max(2 * above.std(), self.step))


def summaries(
    columns: list[Floats], has_labels: bool, has_gaps: bool, totals: list[int], is_mean: bool
) -> Iterator[tuple[int, str]]:
    """Suspect rows, and what each is.

    Less arithmetic is needed where there is another sign: the last row `has_gaps`, or its label
    says that it `is_mean`, or a row is among those labelled as `totals`.
    """
    if not columns:
        return
    every, rows = list(map(Series, columns)), len(columns[0])
    last, likeliest = rows - 1, UNLIKELY / len(every)

    for row in totals:
        start, stop, side = (0, row, "above") if row else (1, rows, "below")
        sums = [e.is_exact_sum(row, start, stop, 2) for e in every if np.isfinite(e.values[row])]
        if any(sums) and 2 * sum(sums) >= len(sums):
            yield row, f"the sum of the rows {side} it"
    given = [each for each in every if np.isfinite(each.values[last])]
    exact = [each.values for each in given if each.is_exact_sum(last, 0, last)]
    stands_out = has_labels and any(np.nanargmax(np.abs(values)) == last for values in exact)
    if len(exact) >= (1 if has_gaps or stands_out else 2) and 2 * len(exact) >= len(given):
        yield last, "the sum of the rows above it"
    closing = np.arange(max(rows - _LAST_ROWS, 0), rows)
    chances = prod(each.chance_of_sum(closing, 0, closing) for each in every)
    for row in closing[chances * (rows - closing) ** 2 <= likeliest].tolist():
        yield row, "the sum of the rows above it"
    if prod(each.chance_of_sum(0, 1, rows) for each in every) <= likeliest:
        yield 0, "the sum of the rows below it"
    if (below := _first_subtotal(every)) is not None:
        yield below, "the sum of the rows above it, like a subtotal"
    if (above := _first_subtotal([Series(each[::-1]) for each in columns])) is not None:
        yield last - above, "the sum of the rows below it, like a subtotal"
    means = [chance for each in given if (chance := each.chance_of_mean(last)) < 1]
    is_unlikely = prod(means) < 1 if is_mean else prod(means) <= likeliest / 10
    if has_labels and 2 * len(means) >= len(given) and is_unlikely:
        yield last, "the mean of the rows above it"


def _first_subtotal(every: list[Series]) -> int | None:
    """A row that sums those above it, where a later row sums the next group too."""

    def likeliest_sum(each: Series, start: int) -> tuple[int, float]:
        rows = np.arange(start, min(start + _LONGEST_GROUP, len(each.values)))
        if len(rows) < 3:
            return start, np.inf
        # The further down, the more rows have had the luck to match.
        chances = each.chance_of_sum(rows, start, rows) * (rows - start + 1)
        return start + int(chances.argmin()), chances.min()

    for each in every:
        first, chance = likeliest_sum(each, 0)
        again = likeliest_sum(each, first + 1)[1] if chance < 1 else 1
        if again < 1 and chance * again <= UNLIKELY / 10 / len(every):
            # Among many columns, one adds up by luck. A subtotal adds up several, or is blank.
            given = [other for other in every if np.isfinite(other.values[first])]
            if 3 * sum(other.chance_of_sum(first, 0, first) < 0.6 for other in given) >= len(given):
                return first
    return None
