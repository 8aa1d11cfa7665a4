"""Each student's simulated battery factory, for assignment a4."""

import numpy as np

from course_lib.data.variants import redrawn, variant_rng
from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.linear.polynomial import Polynomial
from course_lib.stats.splits import KFold
from course_lib.stats.validation.selection import error_curve

MEASUREMENTS = ("mass", "thickness", "voltage", "resistance", "heat", "swelling", "drain")


def oven_trial(student_id: str) -> tuple[Floats, Floats]:
    """100 batteries in random order: drying temperature (°C) and capacity (mAh)."""
    rng = variant_rng(student_id, "a4/oven")
    offset = rng.uniform(-1, 1, 100)
    shape = np.polynomial.Legendre(rng.uniform(0.3, 1.7, 6) * np.array([0, 40, -30, 22, -17, 12]))
    return 110 + 30 * offset, 3000 + shape(offset) + rng.normal(0, 20, 100)


def telling_oven_trial(student_id: str) -> tuple[Floats, Floats]:
    """An `oven_trial` on which a simpler degree comes close to the best one."""
    return redrawn(oven_trial, student_id, _is_a_close_contest)


def _is_a_close_contest(trial: tuple[Floats, Floats]) -> bool:
    x, y = trial
    models = [Polynomial(degree) for degree in range(1, 9)]
    choosing = (np.arange(100) < 75, np.arange(100) % 4 > 0)
    curves = (error_curve(models, x[rows], y[rows], KFold(5)) for rows in choosing)
    return all(curve.simplest_within() is not curve.best for curve in curves)


def measurement_days(student_id: str) -> dict[str, int]:
    """For each measurement, how many days after a battery is made its value becomes known."""
    rng = variant_rng(student_id, "a4/days")
    early = rng.integers(2, 5)
    days = np.r_[rng.integers(0, 10, early), rng.integers(11, 60, len(MEASUREMENTS) - early)]
    return dict(zip(MEASUREMENTS, rng.permutation(days).tolist(), strict=True))


def life_log(student_id: str) -> tuple[dict[str, Floats], Rows, Floats]:
    """120 batteries in 15 batches: standardised measurements, batch number and life (cycles)."""
    rng = variant_rng(student_id, "a4/log")
    batch = np.repeat(np.arange(15), 8)
    health = rng.normal(0, 1, 15)[batch] + rng.normal(0, 0.4, len(batch))
    log = {}
    for name, day in measurement_days(student_id).items():
        blur = rng.normal(0, 1, 15)[batch] + rng.normal(0, 0.2, len(batch))
        reading = health + blur * 1.5 * np.exp(-day / 25)
        log[name] = (reading - reading.mean()) / reading.std()
    return log, batch, 900 + 80 * health + rng.normal(0, 15, len(batch))


def vendor_trial(student_id: str) -> tuple[Rows, Floats, Floats, Floats]:
    """240 batteries in 40 lots: lot number, life (cycles), old and new model's predictions."""
    rng = variant_rng(student_id, "a4/vendor")
    lot = rng.permutation(np.repeat(np.arange(40), 6))
    usual = rng.uniform(750, 1050, len(lot))
    life = usual + rng.normal(0, 30, len(lot))
    old, new = (
        usual + rng.normal(0, miss, 40)[lot] + rng.normal(0, 8, len(lot))
        for miss in rng.permutation([20, rng.uniform(22, 44)])
    )
    return lot, life, old, new


def telling_vendor_trial(student_id: str) -> tuple[Rows, Floats, Floats, Floats]:
    """A `vendor_trial` on which the sign of the difference is not the whole story."""
    return redrawn(vendor_trial, student_id, _is_within_luck)


def _is_within_luck(trial: tuple[Rows, Floats, Floats, Floats]) -> bool:
    lot, life, old, new = trial
    over = np.array([old, new]) - life
    size = np.abs(over)
    # Under every cost that an edition gives to a miss.
    for cost in (size**2, size / life, size + over, size.clip(min=25), 3 * size - over):
        by_lot = np.bincount(lot, cost[0] - cost[1])
        if abs(by_lot.mean()) > 0.3 * by_lot.std():
            return False
    return True
