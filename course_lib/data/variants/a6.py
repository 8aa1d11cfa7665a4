"""Simulated trips by electric delivery vans, for the assignment on trees and ensembles."""

from typing import Any

import numpy as np

from course_lib.data.variants import variant_rng
from course_lib.stats.inputs import Floats, Rows


def trips(student_id: Any) -> tuple[Floats, Floats]:
    """240 independent trips: distance (km), load (kg) and temperature (°C), then energy (kWh)."""
    rng = variant_rng(student_id, "a6 trips")
    X = rng.uniform([40, 0, -5], [120, 900, 30], size=(240, 3))
    distance, load, temperature = X.T
    per_km = rng.choice([0.01, 0.2]) * rng.uniform(0.8, 1.2)
    cold, heavy, far = rng.uniform([8, 350, 70], [16, 550, 90])
    conditions = np.array([temperature < cold, load > heavy, distance > far])
    # One, two or all three of the conditions cost extra, so the best depth differs by student.
    extras = rng.uniform(7, 12, 3) * (rng.permutation(3) <= rng.integers(3))
    usual = 25 + per_km * (distance - 80) + extras @ conditions
    return X, usual + rng.normal(0, rng.uniform(1.5, 2.5), len(X))


def charges(student_id: Any) -> tuple[Floats, Floats, Rows]:
    """Six charges of each of 30 vans: odometer (1,000 km) and age (months), minutes, and van."""
    rng = variant_rng(student_id, "a6 charges")
    van = rng.permutation(np.repeat(np.arange(30), 6))
    X = rng.uniform([10, 6], [150, 60], size=(30, 2))[van] + rng.uniform(0, 0.5, (len(van), 2))
    quirk = rng.normal(0, rng.uniform(6, 10), 30)[van]
    return X, 50 + X @ [0.15, 0.2] + quirk + rng.normal(0, 2, len(van)), van


def fleet_charges(student_id: Any) -> tuple[Floats, Floats, Rows]:
    """As `charges`, with wear that matters enough for a model to beat the mean on a new van."""
    X, minutes, van = charges(student_id)
    return X, minutes + X @ [0.4, 0.3], van
