"""Polynomials of degrees 1 to 10: error curves, and bias and variance.

The peers get Legendre columns, built once for all degrees. On raw powers they lose digits.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from cvmatrix import CVMatrix
from mlxtend.evaluate import bias_variance_decomp
from numpy.polynomial.legendre import legvander
from sklearn.linear_model import LinearRegression, RidgeCV
from statsmodels.regression.linear_model import OLS

import course_lib as cl
from course_lib.stats.inputs import Floats
from speed.race import Entrant, Job
from speed.samples import WORLD

DEGREES = range(1, 11)
MODELS = [cl.Polynomial(degree) for degree in DEGREES]
SAMPLES, SAMPLE_ROWS = 500, 100


def jobs() -> Iterator[Job]:
    for n in (400, 1_000_000):
        x, y = WORLD.sample(n)
        yield Job(
            f"Leave-one-out, degrees 1–10, n = {n:,}",
            Entrant(partial(ours, x, y, cl.LeaveOneOut())),
            {
                "statsmodels' PRESS": Entrant(partial(press, x, y)),
                "`RidgeCV`": Entrant(partial(ridge_cv, x, y)),
            },
        )
    for n in (400, 1_000_000):
        x, y = WORLD.sample(n)
        yield Job(
            f"Shuffled 10-fold, degrees 1–10, n = {n:,}",
            Entrant(partial(ours, x, y, cl.KFold(10))),
            {"cvmatrix": Entrant(partial(cv_matrix, x, y))},
        )
    yield bias_and_variance()


def ours(x: Floats, y: Floats, cv: object) -> Floats:
    return cl.error_curve(MODELS, x, y, cv).cv_mse


def press(x: Floats, y: Floats) -> list[float]:
    design = legvander(x, DEGREES[-1])
    fits = (OLS(y, design[:, : degree + 1], hasconst=True).fit() for degree in DEGREES)
    return [fit.get_influence().ess_press / len(y) for fit in fits]


def ridge_cv(x: Floats, y: Floats) -> list[float]:
    design, ridge = legvander(x, DEGREES[-1]), RidgeCV(alphas=[1e-6], fit_intercept=False)
    return [-ridge.fit(design[:, : degree + 1], y).best_score_ for degree in DEGREES]


def cv_matrix(x: Floats, y: Floats) -> Floats:
    """One set of products serves all degrees, and each degree's folds are solved in one call."""
    design = legvander(x, DEGREES[-1])
    folds = np.array_split(np.random.default_rng(0).permutation(len(y)), 10)
    products = CVMatrix(center_X=False, center_Y=False, scale_X=False, scale_Y=False, copy=False)
    products.fit(design, y)
    XTX, XTY = map(np.array, zip(*(products.training_XTX_XTY(f)[0] for f in folds), strict=True))
    coef = np.zeros((len(folds), len(DEGREES), design.shape[1]))
    for index, degree in enumerate(DEGREES):
        used = slice(degree + 1)
        coef[:, index, used] = np.linalg.solve(XTX[:, used, used], XTY[:, used])[:, :, 0]
    errors = (y[fold] - each @ design[fold].T for fold, each in zip(folds, coef, strict=True))
    return np.asarray(sum(np.vecdot(block, block) for block in errors) / len(y))


def bias_and_variance() -> Job:
    x, y = WORLD.sample(SAMPLE_ROWS)
    decompose = partial(cl.decompose, MODELS, n=SAMPLE_ROWS, repeats=SAMPLES)
    grid = decompose(WORLD).x

    def mlxtend() -> list[tuple[float, float]]:
        train, test, truth = legvander(x, 10), legvander(grid, 10), WORLD.truth(grid)
        line = LinearRegression(fit_intercept=False)
        parts = partial(bias_variance_decomp, loss="mse", num_rounds=SAMPLES, random_seed=0)
        return [parts(line, train[:, : d + 1], y, test[:, : d + 1], truth)[1:] for d in DEGREES]

    def on_the_same_samples(_: object) -> Floats:
        found = decompose(Bootstraps(x, y))
        # mlxtend counts the wobble of the average fit as bias.
        missed = np.mean((found.average_fit - found.truth) ** 2, axis=1)
        return np.column_stack([missed, found.variance * (1 - 1 / SAMPLES)])

    return Job(
        f"Bias and variance, 10 degrees × {SAMPLES} samples of {SAMPLE_ROWS}",
        Entrant(partial(decompose, WORLD), on_the_same_samples),
        {"mlxtend": Entrant(mlxtend)},
    )


class Bootstraps:
    """A population that deals out the resamples which mlxtend draws from one sample."""

    noise_sd, truth, grid = WORLD.noise_sd, WORLD.truth, WORLD.grid

    def __init__(self, x: Floats, y: Floats) -> None:
        self.x, self.y, self.random = x, y, np.random.RandomState(0)

    def sample(self, n: int, seed: object) -> tuple[Floats, Floats]:
        rows = self.random.choice(n, size=n)
        return self.x[rows], self.y[rows]
