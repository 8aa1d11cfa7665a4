"""Assignment a1: a letting agency's records of simulated flats."""

from typing import Any

import numpy as np

from course_lib.data.variants import redrawn, variant_rng
from course_lib.stats.inputs import Floats
from course_lib.stats.linear.models import Linear

N_FLATS = 60
N_TRAINING = 48
N_RATINGS = 10
NOISE_SD = 100


def flats(student_id: Any) -> tuple[Floats, Floats, Floats]:
    """Each flat's facts (area, distance, age, garden), viewers' ratings and monthly rent.

    Towns differ in which fact matters most, and in whether the ratings matter at all.

    >>> [part.shape for part in flats("synthetic-001")]
    [(60, 4), (60, 10), (60,)]
    """
    rng = variant_rng(student_id, "a1")
    facts = np.column_stack(
        [
            rng.integers(35, 101, N_FLATS),
            rng.uniform(0.5, 12, N_FLATS).round(1),
            rng.integers(0, 91, N_FLATS),
            rng.permutation(N_FLATS) % 2,
        ]
    )
    ratings = rng.integers(1, 6, (N_FLATS, N_RATINGS)).astype(float)

    effects = rng.permutation([220, 70, 50]) * [1, -1, -1] / facts[:, :3].std(axis=0)
    usual = facts @ [*effects, rng.uniform(140, 170)] + rng.choice([0, 35]) * ratings.sum(axis=1)
    rent = rng.uniform(1400, 1900) + usual - usual.mean() + rng.normal(0, NOISE_SD, N_FLATS)
    return facts, ratings, rent.round()


def telling_flats(student_id: Any) -> tuple[Floats, Floats, Floats]:
    """`flats` in which signs change the ranking, and so does leaving the test rows out."""
    return redrawn(flats, student_id, _is_telling)


def _is_telling(town: tuple[Floats, Floats, Floats]) -> bool:
    facts, ratings, rent = town
    area, _, age, garden = facts.T
    kinds = np.array(
        [
            garden == 1,
            area > area[:N_TRAINING].mean(),
            age >= np.median(age[:N_TRAINING]),
            ratings.mean(axis=1) >= 3,
        ]
    )
    if kinds[:, :N_TRAINING].sum(axis=1).min() < 18 or not kinds[:, N_TRAINING:].any(axis=1).all():
        return False
    table, rent = np.column_stack([facts, ratings])[:N_TRAINING], rent[:N_TRAINING]

    def per_sd(rows: Any, columns: int) -> Any:
        used = table[rows, :columns]
        return (Linear().fit(used, rent[rows]).coef_ * used.std(axis=0))[:4]

    gardens, larger, _, liked = kinds[:, :N_TRAINING]
    every = slice(None)
    fits = [
        per_sd(*fit) for fit in ((every, 4), (every, 14), (gardens, 3), (larger, 4), (liked, 4))
    ]
    alone = np.corrcoef(rent, table[:, :4].T)[0, 1:]
    return all(np.any(np.argsort(each) != np.argsort(abs(each))) for each in (*fits, alone))
