"""Split prediction error into bias², variance and noise, by simulation from a known truth."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from course_lib.stats.display import Result, figure, negligible_error, table
from course_lib.stats.estimator import Model, as_models, describe
from course_lib.stats.inputs import Floats, check_whole_number
from course_lib.stats.linear.rank_warning import one_rank_warning
from course_lib.stats.progress_line import progress
from course_lib.stats.series.autoregression import Autoregression
from course_lib.stats.validation.shortcuts.choice import simulated_fits

POINTS = 200
SAMPLES_PER_BATCH = 50
ROWS_PER_BATCH = 100_000


class KnownTruth(Protocol):
    """What a simulation needs of a `Population`."""

    @property
    def noise_sd(self) -> float: ...

    def truth(self, x: Floats, /) -> Floats: ...

    def sample(self, n: int, seed: np.random.Generator) -> tuple[Floats, Floats]: ...

    def grid(self, points: int) -> Floats: ...


@dataclass(frozen=True, eq=False, repr=False)
class Decomposition(Result):
    """`average_fit` and the arrays ending in `_at` are models × `x`. The rest average over x."""

    models: tuple[Model, ...]
    x: Floats
    truth: Floats
    average_fit: Floats
    bias_squared_at: Floats
    variance_at: Floats
    noise: float

    @property
    def bias_squared(self) -> Floats:
        return np.asarray(self.bias_squared_at.mean(axis=1))

    @property
    def variance(self) -> Floats:
        return np.asarray(self.variance_at.mean(axis=1))

    @property
    def total(self) -> Floats:
        """The expected squared error on a new row."""
        return self.bias_squared + self.variance + self.noise

    def plot(self, ax: Any = None) -> Any:
        """Draw the three parts against the models."""
        from course_lib.teaching.display.plots import plot_decomposition

        return plot_decomposition(self, ax)

    def __repr__(self) -> str:
        noise = np.full(len(self.models), self.noise)
        parts = {"bias²": self.bias_squared, "variance": self.variance, "noise": noise}
        negligible = negligible_error(self.truth)
        return table(
            {"model": [describe(model) for model in self.models]}
            | {
                name: [figure(value, negligible) for value in values]
                for name, values in (parts | {"total": self.total}).items()
            }
        )


def decompose(
    models: Iterable[Model],
    population: KnownTruth,
    n: int,
    repeats: int = 500,
    seed: int = 0,
    *,
    shortcut: bool = True,
) -> Decomposition:
    """Fit every model to the same `repeats` samples of `n` rows, and see how the fits fall.

    At each x, bias is the average fit minus the truth, and variance is the spread of the fits.
    The average still wobbles, by variance / repeats. That much of its miss is not counted as bias².
    """
    candidates = as_models(models)
    if any(isinstance(model, Autoregression) for model in candidates):
        raise ValueError("decompose draws rows in no order, so it cannot test an Autoregression.")
    if not hasattr(population, "truth"):
        raise ValueError("decompose needs a known truth: pass a cl.Population after the models.")
    check_whole_number(n, "n", least=1)
    check_whole_number(repeats, "repeats", least=2)
    # The middles of equal strips: the ends themselves, where fits are wildest, would count double.
    rng, grid = np.random.default_rng(seed), population.grid(2 * POINTS + 1)[1::2]
    average, squares = np.zeros((2, len(candidates), len(grid)))
    batch = min(SAMPLES_PER_BATCH, ROWS_PER_BATCH // n + 1)
    with one_rank_warning(), progress(repeats, "samples") as advance:
        for done in range(0, repeats, batch):
            count = min(batch, repeats - done)
            x, y = np.stack([population.sample(n, rng) for _ in range(count)], axis=1)
            fits = simulated_fits(candidates, x, y, grid, shortcut)
            # Merge this batch's mean and spread into the running ones, so that memory stays small.
            mean = fits.mean(axis=1)
            fits -= mean[:, None]
            step, share = mean - average, count / (done + count)
            squares += np.einsum("msx,msx->mx", fits, fits) + step**2 * done * share
            average += step * share
            advance(count)
    truth, noise = population.truth(grid), population.noise_sd**2
    parts = _bias_and_variance((average - truth) ** 2, squares, repeats)
    return Decomposition(candidates, grid, truth, average, *parts, noise)


def _bias_and_variance(misses: Floats, squares: Floats, repeats: int) -> tuple[Floats, Floats]:
    """Both without the average fit's own wobble, but with no bias² below zero."""
    variance = squares / (repeats - 1)
    missed, wobble = misses.mean(axis=1), variance.mean(axis=1) / repeats
    share = np.divide(wobble, missed, out=np.ones_like(missed), where=wobble < missed)
    return misses * (1 - share[:, None]), variance
