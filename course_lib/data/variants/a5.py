"""Assignment a5, time series: one simulated water company for each student."""

from typing import Any

import numpy as np

from course_lib.data.variants import variant_rng
from course_lib.stats.inputs import Floats

_RUN_IN = 50  # values thrown away, so that a series does not start from rest


def town_demand(student_id: Any) -> Floats:
    """Water used on each of 280 days, in megalitres."""
    rng = variant_rng(student_id, "a5/town_demand")
    swings = _echoing(rng, rng.uniform(0.6, 0.8), 280)
    return (rng.uniform(40, 70) + _weekly(rng, 280, rng.uniform(1.5, 2.5)) + swings).round(2)


def town_use(student_id: Any) -> Floats:
    """As `town_demand`, with swings that last long enough to be forecast three days ahead."""
    rng = variant_rng(student_id, "a5/town_use")
    swings = _echoing(rng, rng.uniform(0.84, 0.9), 280)
    return (rng.uniform(40, 70) + _weekly(rng, 280, rng.uniform(2.5, 3.5)) + swings).round(2)


def supply_prices(student_id: Any) -> dict[str, Floats]:
    """The prices of eight supplies, called A to H, on each of 400 days, in pounds."""
    rng = variant_rng(student_id, "a5/supply_prices")
    carry_over = rng.uniform(0.6, 0.75, 8) * rng.choice([-1, 1], 8)
    carry_over[rng.permutation(8)[: rng.integers(3, 6)]] = 0
    moves = [rng.uniform(0.3, 1.2) * _echoing(rng, share, 400) for share in carry_over]
    prices = rng.uniform(300, 600, (8, 1)) + np.cumsum(moves, axis=1)
    return dict(zip("ABCDEFGH", prices.round(2), strict=True))


def district_flow(student_id: Any) -> Floats:
    """Water entering one district on each of 180 days, in cubic metres."""
    rng = variant_rng(student_id, "a5/district_flow")
    burst = rng.uniform(55, 75) * (np.arange(180) >= rng.integers(50, 140))
    swings = 5 * _echoing(rng, 0.3, 180)
    return (rng.uniform(300, 500) + _weekly(rng, 180, 50) + burst + swings).round(1)


def _weekly(rng: np.random.Generator, days: int, spread: float) -> Floats:
    return np.resize(spread * rng.permutation(np.linspace(-1.5, 1.5, 7)), days)


def _echoing(rng: np.random.Generator, carry_over: float, days: int) -> Floats:
    values = rng.normal(size=_RUN_IN + days).tolist()
    for day in range(1, len(values)):
        values[day] += carry_over * values[day - 1]
    return np.array(values[_RUN_IN:])
