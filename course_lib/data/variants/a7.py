"""Assignment a7, the capstone: simulated records of a cleaning firm, city by city.

Every city draws its own rates and thresholds, so one city's truth does not predict another's.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from course_lib.data.variants import redrawn, variant_rng
from course_lib.stats.inputs import Floats
from course_lib.stats.splits import GroupKFold

if TYPE_CHECKING:
    import pandas as pd

FLOORS = np.array(["carpet", "tile", "wood"])
SITE_SD, VISIT_SD = 12, 9  # minutes; at a new site they add up to a noise SD of 15


@dataclass(frozen=True)
class City:
    """How long a visit takes in one city."""

    base: float
    per_square_metre: float
    floor_effects: Floats
    overdue_after: int
    busiest_hour: float
    muddy_floor: str

    @classmethod
    def draw(cls, rng: np.random.Generator) -> Self:
        return cls(
            base=rng.uniform(60, 160),
            per_square_metre=rng.uniform(0.13, 0.16),
            floor_effects=rng.permutation([0.0, 10.0, 20.0]),
            overdue_after=int(rng.integers(4, 11)),
            busiest_hour=rng.uniform(11.5, 14.5),
            muddy_floor=str(rng.choice(FLOORS)),
        )

    def visits(self, rng: np.random.Generator, sites: int, prefix: str = "S") -> "pd.DataFrame":
        """Two to six visits to each site, with no gaps in the records."""
        import pandas as pd

        site = np.repeat(np.arange(sites), rng.integers(2, 7, sites))
        n = len(site)
        area, floor = rng.integers(80, 500, sites)[site], rng.integers(0, 3, sites)[site]
        days, hour, wet = rng.integers(1, 15, n), rng.integers(6, 21, n), rng.random(n) < 0.4
        minutes = (
            self.base
            + self.per_square_metre * area
            + self.floor_effects[floor]
            + 25 * (days > self.overdue_after)
            + 55 * (abs(hour - self.busiest_hour) < 3)
            + 30 * (wet & (FLOORS[floor] == self.muddy_floor))
            + rng.normal(0, SITE_SD, sites)[site]
            + rng.normal(0, VISIT_SD, n)
        ).round()
        return pd.DataFrame(
            {
                "site": np.array([f"{prefix}{number:04}" for number in range(sites)])[site],
                "area_m2": area.astype(float),
                "floor": FLOORS[floor],
                "windows": rng.integers(2, 60, sites)[site].astype(float),
                "days_since_clean": days,
                "hour": hour,
                "weather": np.where(wet, "wet", "dry"),
                "wages": (0.25 * minutes + rng.uniform(2, 4, n)).round(2),
                "minutes": minutes,
            }
        )


def with_gaps(visits: "pd.DataFrame", rng: np.random.Generator) -> "pd.DataFrame":
    """The visits with some predictors unrecorded."""
    shares = {"area_m2": 0.03, "windows": 0.15, "weather": 0.03}
    lost = {name: rng.random(len(visits)) < share for name, share in shares.items()}
    return visits.assign(**{name: visits[name].mask(rows) for name, rows in lost.items()})


def as_logged(visits: "pd.DataFrame", rng: np.random.Generator) -> "pd.DataFrame":
    """The visits as the firm keeps them: with gaps, some untimed, and some cancelled."""
    log, chance = with_gaps(visits, rng), rng.random(len(visits))
    log.loc[chance < 0.03, "minutes"] = np.nan
    log.loc[chance > 0.92, ["minutes", "wages"]] = 0.0
    return log


def visit_log(student_id: Any) -> "pd.DataFrame":
    """The log of the student's own city."""
    rng = variant_rng(student_id, "a7/visit_log")
    return as_logged(City.draw(rng).visits(rng, int(rng.integers(230, 271))), rng)


def with_steady_effects(visits: "pd.DataFrame", rng: np.random.Generator) -> "pd.DataFrame":
    """The visits, longer for each square metre, window and day. Trees follow such slopes badly."""
    rates = np.array([0.12, 1.0, 5.0]) * rng.uniform(0.9, 1.1, 3)
    extra = (visits[["area_m2", "windows", "days_since_clean"]] @ rates).round()
    return visits.assign(wages=visits["wages"] + 0.25 * extra, minutes=visits["minutes"] + extra)


def city_log(student_id: Any) -> "pd.DataFrame":
    """As `visit_log`, with steady effects as well as steps."""
    return redrawn(_steady_log, student_id, _holding_out_shows)


def _holding_out_shows(log: "pd.DataFrame") -> bool:
    """Whether the SD of the minutes is below the mean's held-out RMSE, even to one decimal."""
    # Grading runs this for every student, and arrays are several times quicker than pandas.
    column = {name: values.to_numpy() for name, values in log.items()}
    site = log["site"].factorize()[0]
    carpet = column["floor"] == "carpet"
    # In every part of the log that an edition audits.
    for part in (
        True,
        ~carpet,
        ~(column["area_m2"] > 400),
        ~(column["windows"] >= 40),
        (column["hour"] >= 9) & (column["hour"] <= 17),
        carpet | (column["days_since_clean"] <= 7),
    ):
        rows = (column["minutes"] > 0) & part
        y, sites = column["minutes"][rows], site[rows]
        misses = [y[out] - y[rest].mean() for rest, out in GroupKFold(5).split(y, groups=sites)]
        if np.mean(np.concatenate(misses) ** 2) ** 0.5 < y.std(ddof=1) + 0.1:
            return False
    return True


def _steady_log(student_id: str) -> "pd.DataFrame":
    rng = variant_rng(student_id, "a7/city_log")
    visits = City.draw(rng).visits(rng, int(rng.integers(230, 271)))
    return as_logged(with_steady_effects(visits, rng), rng)
