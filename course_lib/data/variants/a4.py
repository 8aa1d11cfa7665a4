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


def telling_life_log(student_id: str) -> tuple[dict[str, Floats], Rows, Floats, dict[str, int]]:
    """A `life_log` and its `measurement_days`, of which the three slowest all differ."""
    return redrawn(_log_and_days, student_id, _has_no_late_tie)


def _log_and_days(student_id: str) -> tuple[dict[str, Floats], Rows, Floats, dict[str, int]]:
    return *life_log(student_id), measurement_days(student_id)


def _has_no_late_tie(record: tuple[dict[str, Floats], Rows, Floats, dict[str, int]]) -> bool:
    return len(set(sorted(record[-1].values())[-3:])) == 3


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


def telling_vendor_trial(student_id: str) -> tuple[Rows, Floats, Floats, Floats, Floats]:
    """As `vendor_trial`, with a rival's predictions too.

    One of the two offers is within luck of the old model. The other is clearly better or worse.
    """
    return redrawn(_two_offers, student_id, _has_one_clear_verdict)


def _two_offers(student_id: str) -> tuple[Rows, Floats, Floats, Floats, Floats]:
    rng = variant_rng(student_id, "a4/offers")
    lot = rng.permutation(np.repeat(np.arange(40), 6))
    usual = rng.uniform(750, 1050, len(lot))
    life = usual + rng.normal(0, 30, len(lot))
    old, new, rival = (
        usual + rng.normal(0, miss, 40)[lot] + rng.normal(0, 8, len(lot))
        for miss in (40, *rng.permutation([40, rng.choice([12, 90])]))
    )
    return lot, life, old, new, rival


def _has_one_clear_verdict(trial: tuple[Rows, Floats, Floats, Floats, Floats]) -> bool:
    lot, life, *predictions = trial
    over = np.array(predictions) - life
    size = np.abs(over)
    # Under every cost that an edition gives to a miss.
    for cost in (size**2, size / life, size + over, size.clip(min=25), 3 * size - over):
        gains = np.array([np.bincount(lot, cost[0] - offer) for offer in cost[1:]])
        close, clear = sorted(abs(gains.mean(axis=1)) / gains.std(axis=1))
        # Two standard errors are 0.32 of an SD.
        if not close < 0.3 < 0.35 < clear:
            return False
    return True
