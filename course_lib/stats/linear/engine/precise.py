"""Sums of products with about seven more digits than floating point gives."""

import numpy as np

from course_lib.stats.inputs import Floats


def precise_products(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """aᵀb as an exact part, from the leading bits of both, and a much smaller rest."""
    bits = (52 - len(a).bit_length()) // 2
    a_high, b_high = _leading_bits(a, bits), _leading_bits(b, bits)
    return a_high.T @ b_high, a_high.T @ (b - b_high) + (a - a_high).T @ b


def precise_dot(a: Floats, b: Floats) -> Floats:
    """aᵀb, correct even where its terms nearly cancel."""
    return np.asarray(np.add(*precise_products(a, b)))


class RunningProducts:
    """AᵀA for a table A whose rows arrive in pieces, as `leading` plus a much smaller `rest`."""

    def __init__(self, columns: int) -> None:
        self.leading, self.rest = np.zeros((2, columns, columns))

    def add(self, rows: Floats) -> None:
        with np.errstate(all="ignore"):  # an overflow stays in `leading`, for the reader to see
            exact, rest = precise_products(rows, rows)
            total = self.leading + exact
            # Knuth's two-sum recovers what that addition rounded away.
            added = total - self.leading
            self.rest += rest + ((self.leading - (total - added)) + (exact - added))
        self.leading = total

    def times(self, weights: Floats) -> Floats:
        """AᵀA @ weights."""
        # Powers of two change no digit, and put all the terms of a sum on one scale.
        units = _power_of_two_above(np.sqrt(self.leading.diagonal()))
        return precise_dot(self.leading / units[:, None], weights * units) + self.rest @ weights


def _leading_bits(values: Floats, bits: int) -> Floats:
    unit = _power_of_two_above(np.abs(values).max(axis=0)) / 2**bits
    return np.asarray(np.rint(values / unit) * unit)


def _power_of_two_above(values: Floats) -> Floats:
    return np.asarray(np.ldexp(1.0, np.frexp(values)[1]))
