"""The final test's interval, and the wording of what it found."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.stats.groups import label_numbers
from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.validation.interval import blocked_interval, stretches

_FEW_BLOCKS = 30


def interval(
    values: ArrayLike,
    blocks: ArrayLike,
    others: tuple[ArrayLike, ArrayLike] | None = None,
    in_time: bool = False,
) -> Floats:
    """A rough 95% interval for the mean of the values, if their blocks are independent.

    `blocks` labels each value. `others` are the cross-validated values of the working rows, with
    their blocks: they show rare large misses that a small test lacks. With `in_time`, the blocks
    are stretches of time, which are joined where the values outlast them. A single block gives an
    interval with no ends.

    >>> interval([-5, -3, -1, 1, 3, 5], ["a", "a", "b", "b", "c", "c"]).round(1)
    array([-9.9,  9.9])
    """

    def numbered(values: ArrayLike, blocks: ArrayLike) -> tuple[Floats, Rows]:
        floats, numbers = np.asarray(values, float), label_numbers(blocks, "blocks")
        if in_time:
            count, most = numbers.max() + 1, stretches(floats).max() + 1
            numbers = numbers * min(count, most) // count
        return floats, numbers

    more = None if others is None else numbered(*others)
    return np.array(blocked_interval(*numbered(values, blocks), 0.95, others=more).ends)


def rounded(number: float, figures: int = 3) -> str:
    """A few significant figures, whatever the units.

    >>> rounded(31415.9), rounded(0.0027183)
    ('31400', '0.00272')
    """
    return np.format_float_positional(number, precision=figures, fractional=False, trim="-")


def rmse_in_words(mse: float, mse_interval: Floats) -> str:
    """An MSE and its interval, put back into the target's own units.

    >>> rmse_in_words(9.0, np.array([-1.0, 16.0]))
    '3 (roughly 95% interval 0 to 4).'
    """
    return with_interval(mse**0.5, np.sqrt(mse_interval.clip(min=0)))


def with_interval(error: float, ends: Floats) -> str:
    low, high = ends
    if np.isinf(high):
        return f"{rounded(error)} (no interval: the test rows cover too short a time)."
    return f"{rounded(error)} (roughly 95% interval {rounded(low)} to {rounded(high)})."


def cautions(mse: float, baseline_mse: float, blocks: Rows) -> dict[str, str]:
    """The lines that a report needs if its evidence is thin, or too good to be true."""
    lines = {}
    if 1 < len(np.unique(blocks)) < _FEW_BLOCKS:
        lines["Caution"] = (
            f"The test has under {_FEW_BLOCKS} rows, groups or periods, so it may have none of the "
            "rare, large errors. If the interval is wrong, it is probably too low."
        )
    if mse < 0.01 * baseline_mse:
        lines["Check"] = (
            "Over 99% of the baseline's squared error is gone. Is a predictor leaking the target?"
        )
    return lines
