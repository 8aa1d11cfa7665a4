"""Simulated business tables, as raw as real ones: text, blanks and useless columns."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


def deliveries(n: int, seed: int | np.random.Generator = 0) -> "pd.DataFrame":
    """A courier's log. `minutes` depends on km, kg and vehicle, plus noise with an SD of 6.

    >>> list(deliveries(5))
    ['km', 'kg', 'vehicle', 'customer', 'ticket', 'minutes']
    """
    import pandas as pd

    rng = np.random.default_rng(seed)
    km, kg = rng.uniform(1, 12, n).round(1), rng.uniform(1, 20, n).round(1)
    by_bike = rng.random(n) < 0.4
    minutes = np.where(by_bike, 12 + 3.6 * km, 24 + 1.2 * km) + 0.4 * kg + rng.normal(0, 6, n)
    return pd.DataFrame(
        {
            "km": km,
            "kg": np.where(rng.random(n) < 0.15, np.nan, kg),
            "vehicle": np.where(by_bike, "bike", "van"),
            "customer": [f"C{number:03d}" for number in rng.integers(1000, size=n)],
            "ticket": rng.integers(10_000, 100_000, n),
            "minutes": minutes.round(1),
        }
    )


def repairs(n: int, seed: int | np.random.Generator = 0) -> "pd.DataFrame":
    """A workshop's jobs. `hours` has noise with an SD of 1, and `invoice` is written afterwards.

    >>> list(repairs(5))
    ['machine', 'age', 'km_away', 'faults', 'invoice', 'hours']
    """
    import pandas as pd

    rng = np.random.default_rng(seed)
    machine, faults = rng.integers(3, size=n), rng.integers(1, 5, n)
    age, km_away = rng.uniform(0, 15, n).round(1), rng.uniform(1, 60, n).round(1)
    usual = np.array([3, 8, 5])[machine] + 0.25 * age + 0.03 * km_away + 0.8 * faults
    hours = (usual + rng.normal(0, 1, n)).round(2)
    return pd.DataFrame(
        {
            "machine": np.array(["dishwasher", "freezer", "oven"])[machine],
            "age": np.where(rng.random(n) < 0.1, np.nan, age),
            "km_away": km_away,
            "faults": faults,
            "invoice": (40 + 55 * hours + rng.normal(0, 10, n)).round(),
            "hours": hours,
        }
    )
