"""Assignment a3, cross-validation: one simulated fleet of electric vans for each student."""

from typing import Any

import numpy as np

from course_lib.data.variants import redrawn, variant_rng
from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.linear.polynomial import Polynomial
from course_lib.stats.splits import KFold
from course_lib.stats.validation.selection import error_curve

TRIPS = 60  # so that 5 or 10 folds are of equal size


def van_log(student_id: Any) -> tuple[Floats, Floats]:
    """Each trip's outside temperature (°C) and energy use (kWh per 100 km), coldest first."""
    rng = variant_rng(student_id, "a3/van_log")
    # One trip in each narrow band of temperature, so that the log has no wide gaps.
    temperature = -10 + 45 * (np.arange(TRIPS) + rng.uniform(size=TRIPS)) / TRIPS
    heater = rng.uniform(10, 18) / (1 + np.exp((temperature - rng.uniform(0, 8)) / 4))
    cooling = rng.uniform(4, 10) * np.exp((temperature - 35) / rng.uniform(5, 9))
    noise = rng.normal(0, rng.uniform(1.2, 2.4), TRIPS)
    return temperature.round(1), (rng.uniform(18, 26) + heater + cooling + noise).round(1)


def telling_van_log(student_id: Any) -> tuple[Floats, Floats]:
    """A `van_log` on which it matters by which rule a degree is chosen."""
    return redrawn(van_log, student_id, _tells_rules_apart)


def _tells_rules_apart(log: tuple[Floats, Floats]) -> bool:
    models = [Polynomial(degree) for degree in range(9)]
    errors = error_curve(models, *log, KFold(10, seed=1)).cv_mse
    simpler = errors[: errors.argmin()]
    has_a_bump = np.any(np.diff(simpler) > 0)
    return bool(has_a_bump and simpler.min() < min(1.1 * errors.min(), np.sort(errors)[3]))


def fold_report(student_id: Any) -> tuple[Rows, Floats]:
    """Another depot's cross-validation: each fold's number of rows, and its RMSE."""
    rng = variant_rng(student_id, "a3/fold_report")
    sizes = np.array([5, 9, 14, 20]) + rng.integers(0, 3, 4)
    rmse = np.array([3.4, 1.3, 2.3, 1.6]) * rng.uniform(0.92, 1.08, 4) * rng.uniform(0.7, 1.6)
    order = rng.permutation(4)
    return sizes[order], rmse[order].round(2)
