"""How often `compare` names a winner, falsely and truly.

python benchmarks/verdicts.py [REPEATS]    prints the rates in docs/library.md

In every setting the two models have exactly the same expected error when `edge` is 0, by symmetry
or by arithmetic, so any winner is false. With an `edge`, the second model is truly better.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

import course_lib as cl
from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.validation.comparison import Comparison

Noise = Callable[[Generator, int], Floats]
Setting = Callable[[Generator, float], Comparison]

SPIKE, SPIKE_SHARE = 400 / 30, 1 / 30  # lesson 07's café, in SDs of an ordinary day
NOISES: dict[str, Noise] = {
    "normal": lambda rng, n: rng.normal(size=n),
    "t(5)": lambda rng, n: rng.standard_t(5, n) * np.sqrt(3 / 5),
    "skewed": lambda rng, n: rng.exponential(size=n) - 1,
    "spiked": lambda rng, n: (
        (rng.normal(size=n) + SPIKE * ((rng.random(n) < SPIKE_SHARE) - SPIKE_SHARE))
        / np.sqrt(1 + SPIKE**2 * SPIKE_SHARE * (1 - SPIKE_SHARE))
    ),
}  # each with mean 0 and variance 1


class OnColumns:
    """A model that sees only some of the columns."""

    def __init__(self, model: Any, columns: slice) -> None:
        self.model, self.columns = model, columns

    def fit(self, X: Floats, y: Floats) -> Self:
        self.model.fit(X[:, self.columns], y)
        return self

    def predict(self, X: Floats) -> Any:
        return self.model.predict(X[:, self.columns])


class Always:
    """A model that predicts one number, whatever it is shown."""

    def __init__(self, value: float) -> None:
        self.value = value

    def fit(self, X: Floats, y: Floats) -> Self:
        return self

    def predict(self, X: Floats) -> Floats:
        return np.full(len(X), self.value)


def rivals(
    n: int, noise: Noise, cv: Any = None, model: Any = None, width: int = 1, groups: Any = None
) -> Setting:
    """Each model sees its own half of the predictors. The halves matter equally."""
    halves = slice(width), slice(width, None)
    a, b = (OnColumns(cl.Linear() if model is None else model, half) for half in halves)

    def run(rng: Generator, edge: float) -> Comparison:
        X = np.column_stack([noise(rng, n) for _ in range(2 * width)])
        y = X @ np.repeat([1, 1 + edge], width) / np.sqrt(width) + noise(rng, n)
        return cl.compare(a, b, X, y, cv, groups=groups)

    return run


def nested(n: int, width: int, cv: Any) -> Setting:
    """The mean against a line whose slopes gain exactly what it costs to estimate them."""
    training = n - n // cv.get_n_splits(range(n))

    def run(rng: Generator, edge: float) -> Comparison:
        X = rng.normal(size=(n, width))
        slope = 1 / np.sqrt(training - width - 2) + edge / np.sqrt(width)
        y = slope * X.sum(axis=1) + rng.normal(size=n)
        return cl.compare(OnColumns(cl.Polynomial(0), slice(1)), cl.Linear(), X, y, cv)

    return run


def either_side(n: int, noise: Noise, cv: Any) -> Setting:
    """One guess is too low and one too high. Under spikes, the low one wins on ordinary rows."""
    return lambda rng, edge: cl.compare(
        Always(-0.5), Always(0.5), np.zeros(n), noise(rng, n) + edge, cv
    )


def grouped(sizes: list[int], within: float) -> Setting:
    """Predictors and noise have the correlation `within` among the rows of a group."""
    groups: Rows = np.repeat(np.arange(len(sizes)), sizes)

    def noise(rng: Generator, n: int) -> Floats:
        shared, own = rng.normal(size=len(sizes))[groups], rng.normal(size=n)
        return np.asarray(np.sqrt(within) * shared + np.sqrt(1 - within) * own)

    return rivals(len(groups), noise, groups=groups)


class ShareByBand:
    """The share of yes in each of four bands of one column: a classifier that is quick to fit."""

    def fit(self, X: Floats, y: Floats) -> Self:
        band = self.bands(X)
        self.shares = (np.bincount(band, y, 4) + 0.1) / (np.bincount(band, minlength=4) + 1)
        return self

    def predict(self, X: Floats) -> Floats:
        return np.asarray(self.shares[self.bands(X)])

    def bands(self, X: Floats) -> Rows:
        return np.digitize(X[:, 0], [-0.5, 0.5, 1.2])


def rare_yes(n: int, loss: Any) -> Setting:
    """One row in twenty is yes. Each model sees one of two predictors that matter equally."""
    a, b = (OnColumns(ShareByBand(), half) for half in (slice(1), slice(1, None)))

    def run(rng: Generator, edge: float) -> Comparison:
        X = rng.normal(size=(n, 2))
        risk = X @ [1, 1 + edge] + rng.logistic(size=n)
        return cl.compare(a, b, X, risk > np.quantile(risk, 0.95), loss=loss)

    return run


def drifting(correlation: float) -> Noise:
    def noise(rng: Generator, n: int) -> Floats:
        shocks = rng.normal(size=n)
        shocks[1:] *= np.sqrt(1 - correlation**2)
        return np.asarray(lfilter([1], [1, -correlation], shocks))

    return noise


def grid() -> dict[str, Setting]:
    normal, spiked = NOISES["normal"], NOISES["spiked"]
    settings: dict[str, Setting] = {}
    for n in (30, 100, 1000):
        for name, noise in NOISES.items():
            settings[f"10 folds, {n} rows, {name}"] = rivals(n, noise)
    settings["10 folds, 100 rows, 10 predictors each"] = rivals(100, normal, width=10)
    settings["10 folds, 100 rows, trees"] = rivals(100, normal, model=cl.RegressionTree(3))
    for width in (1, 5):
        settings[f"10 folds, 100 rows, mean or {width}-slope line"] = nested(100, width, cl.KFold())
    settings["Leave-one-out, 40 rows, mean or line"] = nested(40, 1, cl.LeaveOneOut())
    for n in (100, 333):
        settings[f"Hold-out, {n} rows, normal"] = rivals(n, normal, cl.HoldOut())
        settings[f"Hold-out, {n} rows, one-sided spikes"] = either_side(n, spiked, cl.HoldOut())
    settings["10 folds, 100 rows, one-sided spikes"] = either_side(100, spiked, cl.KFold())
    settings["8 groups of 20"] = grouped([20] * 8, 0.5)
    settings["40 groups of 5"] = grouped([5] * 40, 0.5)
    settings["30 groups of 1 to 30"] = grouped(list(range(1, 31)), 0.5)
    settings["41 groups, one with 10% of the rows"] = grouped([22] + [5] * 40, 0.8)
    settings["41 groups, one with 51% of the rows"] = grouped([208] + [5] * 40, 0.8)
    for n in (200, 2000):
        rolling = cl.RollingOrigin(step=n // 20)
        for correlation in (0, 0.5, 0.8, 0.95):
            name = f"Rolling, {n} rows, autocorrelation {correlation}"
            settings[name] = either_side(n, drifting(correlation), rolling)
    settings["Rolling, 400 rows, lines, autocorrelation 0.95"] = rivals(
        400, drifting(0.95), cl.RollingOrigin(step=20)
    )
    settings["Rolling, 200 rows, one-sided spikes"] = either_side(
        200, spiked, cl.RollingOrigin(step=10)
    )
    for correlation in (0.5, 0.95):
        name = f"10 folds, 400 rows, autocorrelation {correlation}"
        settings[name] = rivals(400, drifting(correlation))
    for n in (200, 1000):
        settings[f"10 folds, {n} rows, 5% yes, log loss"] = rare_yes(n, "log")
        costs = cl.Costs(false_positive=1, false_negative=10)
        settings[f"10 folds, {n} rows, 5% yes, costs"] = rare_yes(n, costs)
    return settings | _other_shapes()


def _other_shapes() -> dict[str, Setting]:
    """Other sizes, tails, groups, memories and splitters."""
    normal, settings = NOISES["normal"], {}
    tails: dict[str, Noise] = {
        "Laplace": lambda rng, n: rng.laplace(size=n),
        "t(3)": lambda rng, n: rng.standard_t(3, n),
        "lognormal": lambda rng, n: rng.lognormal(size=n) - np.exp(0.5),
    }
    for (name, noise), n, k in zip(tails.items(), (20, 250, 60), (4, 5, 3), strict=True):
        settings[f"{k} folds, {n} rows, {name}"] = rivals(n, noise, k)
        settings[f"Hold-out, 150 rows, {name}"] = either_side(150, noise, cl.HoldOut(0.4))
    settings["5 folds, 50 rows, one-sided lognormal"] = either_side(50, tails["lognormal"], 5)
    settings["5 folds, 60 rows, 4 predictors each"] = rivals(60, normal, 5, width=4)
    settings["5 groups of 40"] = grouped([40] * 5, 0.3)
    settings["12 groups, each 1.3 times the last"] = grouped(
        [int(3 * 1.3**i) for i in range(12)], 0.7
    )
    settings["3 groups of 40 and 30 of 2"] = grouped([40] * 3 + [2] * 30, 0.9)
    for n, correlation in [(60, 0.7), (150, 0.3), (150, 0.9), (800, 0.4), (800, 0.8), (800, 0.98)]:
        noise, name = drifting(correlation), f"{n} rows, autocorrelation {correlation}"
        settings[f"5 folds, {name}, lines"] = rivals(n, noise, 5)
        settings[f"5 folds, {name}"] = either_side(n, noise, 5)
        settings[f"Rolling, {name}"] = either_side(n, noise, cl.RollingOrigin(step=n // 10))
    for name, cv in [("Hold-out", cl.HoldOut()), ("5 unshuffled folds", cl.KFold(5, False))]:
        settings[f"{name}, 300 rows, autocorrelation 0.85"] = rivals(300, drifting(0.85), cv)
    return settings


class Rates(NamedTuple):
    first_wins: float
    second_wins: float
    no_verdict: float

    @property
    def any_winner(self) -> float:
        return self.first_wins + self.second_wins


def rates(setting: Setting, repeats: int, edge: float = 0) -> Rates:
    results = map(partial(setting, edge=edge), np.random.default_rng(0).spawn(repeats))
    outcomes = [
        (each.winner is each.a.model, each.winner is each.b.model, bool(each.no_verdict))
        for each in results
    ]
    return Rates(*np.mean(outcomes, axis=0))


def main(repeats: int = 200) -> None:
    print("| Setting | False winner | No verdict | Power |\n|---|---|---|---|")
    for name, setting in grid().items():
        equal, power = rates(setting, repeats), rates(setting, repeats // 4, 0.5).second_wins
        print(f"| {name} | {equal.any_winner:.1%} | {equal.no_verdict:.0%} | {power:.0%} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
