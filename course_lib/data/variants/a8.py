"""Assignment a8: simulated records of a parcel firm, depot by depot.

Every depot draws its own effects, so one depot's truth does not predict another's.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.data.variants import variant_rng
from course_lib.stats.inputs import Floats

if TYPE_CHECKING:
    import pandas as pd

ZONES = np.array(["city", "suburb", "village"])
GOODS = np.array(["books", "clothes", "food", "furniture"])
DAYS = np.array(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat"])


def depot(rng: np.random.Generator, n: int) -> tuple["pd.DataFrame", Floats]:
    """A depot's parcels, as the firm keeps them, and each one's true probability of failing."""
    import pandas as pd

    zone, goods = rng.integers(0, 3, n), rng.integers(0, 4, n)
    hour, notice, earlier = rng.integers(8, 21, n), rng.integers(0, 10, n), rng.poisson(0.8, n)
    log_odds = (
        -5.0
        + rng.uniform(1.3, 1.4) * earlier
        + rng.permutation([-0.3, -0.1, 0.1, 0.3])[goods]
        + 2.2 * (abs(hour - rng.uniform(13, 15)) < 2.5)
        + 2.6 * (notice < rng.integers(2, 4))
        + 1.2 * (zone == rng.integers(3)) * np.sign(hour - 14)
    )
    probability = 1 / (1 + np.exp(-log_odds))
    failed = rng.random(n) < probability
    parcels = pd.DataFrame(
        {
            "parcel": [f"P{number:05}" for number in rng.permutation(n)],
            "value": rng.lognormal(np.log(60), 0.6, n).round(2),
            "distance_km": rng.uniform(1, 29, n).round(1),
            "goods": GOODS[goods],
            "day": rng.choice(DAYS, n),
            "zone": pd.Series(ZONES[zone]).mask(rng.random(n) < 0.03),
            "hour": hour,
            "notice_days": notice,
            "earlier_failures": np.where(rng.random(n) < 0.05, np.nan, earlier),
            "visits": 1.0 + failed * rng.integers(1, 3, n),
            "failed": np.where(failed, "yes", "no"),
        }
    )
    return parcels, probability


def parcel_log(student_id: Any) -> "pd.DataFrame":
    """The log of the student's own depot."""
    return depot(variant_rng(student_id, "a8/parcel_log"), 4000)[0]


def pilot(student_id: Any) -> tuple[Floats, Any, Floats]:
    """Bought facts about 200 addresses, two of which matter; who failed; each parcel's value."""
    rng = variant_rng(student_id, "a8/pilot")
    facts = rng.normal(size=(200, 150)).round(2)
    risk = facts[:, rng.choice(150, 2, replace=False)].sum(axis=1) + 3 * rng.logistic(size=200)
    failed = (risk > np.quantile(risk, 0.8)).astype(int)
    return facts, failed, rng.lognormal(np.log(60), 0.8, 200).round(2)


def round_times(student_id: Any) -> tuple["pd.DataFrame", "pd.DataFrame"]:
    """Predicted and real minutes for 58 rounds, and for 400 more. Long rounds vary more."""
    import pandas as pd

    rng = variant_rng(student_id, "a8/round_times")
    predicted = rng.uniform(60, 420, 458)
    minutes = predicted * (1 + rng.uniform(0.1, 0.16) * rng.normal(size=458))
    rounds = pd.DataFrame({"predicted": predicted, "minutes": minutes}).round(2)
    return rounds.iloc[:58].copy(), rounds.iloc[58:].reset_index(drop=True)
