"""Assignment a2: a simulated tile works. x is hours in the kiln, and y is strength in MPa."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial import Legendre, Polynomial
from numpy.typing import NDArray

from course_lib.data.population import Population
from course_lib.data.variants import redrawn, variant_rng
from course_lib.stats.inputs import Floats

HOURS = (2, 14)


@dataclass(frozen=True)
class Batch:
    """Tested tiles. One that was `chipped` on the way to the test reads too weak."""

    hours: Floats
    strength: Floats
    chipped: NDArray[np.bool_]


def _kiln(rng: np.random.Generator, bends: Floats, noise_sd: float) -> Population:
    """A kiln whose strength curve has bends of these sizes, in MPa, from broad to fine."""
    signs = rng.choice([-1, 1], len(bends))
    scale = np.sqrt(2 * np.arange(1, len(bends) + 1) + 1)
    curve = Legendre([rng.uniform(55, 65), *(signs * bends * scale)], domain=HOURS)
    return Population(curve, noise_sd, HOURS)


def clay_trial(student_id: Any) -> tuple[Floats, Floats, Floats, Floats]:
    """Hours and strength for 80 training tiles, then for 300 held-out tiles."""
    rng = variant_rng(student_id, "a2/clay")
    bends = rng.uniform(2.5, 3.5, rng.integers(2, 6))
    bends[-2] *= 0.1
    kiln = _kiln(rng, np.r_[bends, 0.5, 0.5], noise_sd=2)
    return *kiln.sample(80, rng), *kiln.sample(300, rng)


def telling_clay_trial(student_id: Any) -> tuple[Floats, Floats, Floats, Floats]:
    """A `clay_trial` whose errors fall, level off, fall again, and then creep down."""
    return redrawn(clay_trial, student_id, _has_two_flat_stretches)


def _has_two_flat_stretches(trial: tuple[Floats, Floats, Floats, Floats]) -> bool:
    x, y, x_held, y_held = trial
    misses = np.abs([Polynomial.fit(x, y, degree)(x_held) - y_held for degree in range(10)])
    for errors in (np.mean(misses**2, 1) ** 0.5, np.mean(misses, 1), np.mean(misses / y_held, 1)):
        excess = errors / errors.min() - 1
        # Every tolerance that an edition sets lies in the gap between 0.1 and 0.45.
        poor = excess[: np.argmax(excess <= 0.1)]
        has_a_gap = 2 / 3 < excess[0] < 3 and poor.min() > 0.45 and excess[len(poor)] > 0
        if not (has_a_gap and np.any(np.diff(poor) > -0.1)):
            return False
    return True


def old_kiln(student_id: Any) -> tuple[Population, Batch, Batch]:
    """The kiln itself, its recent log, and its much longer archive."""
    rng = variant_rng(student_id, "a2/kiln")
    # Tiles in the log, noise SD, size of the finer bends, and strength lost to a chip.
    conditions = [(60, 2, 0.4, 18), (60, 2, 3, 3), (12, 6, 0.1, 1)]
    tiles, noise_sd, fine, loss = conditions[rng.integers(len(conditions))]
    bends = np.array([3, 3, fine, fine]) * rng.uniform(0.8, 1.2, 4)
    kiln = _kiln(rng, bends, noise_sd * rng.uniform(0.9, 1.1))

    def batch(n: int) -> Batch:
        hours, strength = kiln.sample(n, rng)
        chipped = rng.permutation(n) < n // 5
        return Batch(hours, strength - loss * chipped, chipped)

    return kiln, batch(tiles), batch(1000)
