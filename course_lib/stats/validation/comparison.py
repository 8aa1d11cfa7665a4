"""Is one model really better than another? Compare their losses row by row."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from course_lib.stats.display import Result, figure, negligible_error
from course_lib.stats.estimator import Model, as_models, describe
from course_lib.stats.groups import label_numbers
from course_lib.stats.inputs import Data, Floats, Rows
from course_lib.stats.validation.cross_validation import CrossValidation
from course_lib.stats.validation.folds import Folds
from course_lib.stats.validation.interval import blocked_interval
from course_lib.stats.validation.problem import Problem
from course_lib.stats.validation.shortcuts.choice import held_out


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """`difference` is the MSE of `a` minus that of `b`, so a negative one favours `a`."""

    a: CrossValidation
    b: CrossValidation
    differences: Floats  # of the squared errors, one for each of `a.rows`
    difference: float
    standard_error: float
    interval: tuple[float, float]
    level: float

    @property
    def winner(self) -> Model | None:
        """The better model, or None if the interval includes no difference."""
        (low, high), negligible = self.interval, self._negligible
        return self.a.model if high < -negligible else self.b.model if low > negligible else None

    @property
    def _negligible(self) -> float:
        return negligible_error(self.a.observed) + 1e-10 * min(self.a.mse, self.b.mse)

    def __repr__(self) -> str:
        numbers = (self.a.mse, self.b.mse, self.difference, *self.interval)
        a, b, difference, low, high = (figure(number, self._negligible) for number in numbers)
        verdict = "These rows cannot tell them apart."
        if self.winner is not None:
            verdict = f"{describe(self.winner)} predicts better."
        return (
            f"{describe(self.a.model)}: MSE {a}\n{describe(self.b.model)}: MSE {b}\n"
            f"Difference {difference}, roughly {100 * self.level:g}% interval {low} to {high}\n"
            f"{verdict}"
        )


def compare(
    model_a: Model,
    model_b: Model,
    X: Data,
    y: Data = None,
    cv: Any = None,
    *,
    groups: Data = None,
    level: float = 0.95,
) -> Comparison:
    """Test two models on the same splits, and put an interval on the difference in MSE.

    The interval is approximate, and wider than the textbook one. Rows of one group, or close
    together in time, count as one block, and there is an allowance for folds sharing their
    training rows. With a single split, it is about the two models fitted to that split.
    """
    if not isinstance(level, Real) or not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    models = as_models([model_a, model_b])
    problem = Problem.of(models, X, y, cv, groups)
    folds = problem.folds
    a, b = (
        CrossValidation(folds, problem.y[folds.rows], found.residuals, model, found.method)
        for model, found in zip(models, held_out(models, problem, shortcut=True), strict=True)
    )
    differences = a.residuals**2 - b.residuals**2
    blocks = _independent_blocks(problem)
    if not blocks.any():
        raise ValueError("An interval needs at least two test rows, from different groups.")
    error, interval = blocked_interval(differences, blocks, level, _overlap_allowance(folds))
    return Comparison(a, b, differences, float(differences.mean()), error, interval, level)


def _independent_blocks(problem: Problem) -> Rows:
    """Number the tests so that those which may move together share a number."""
    folds = problem.folds
    blocks = np.unique(folds.rows, return_inverse=True)[1]
    if problem.groups is not None:
        groups = label_numbers(problem.groups, "groups")[folds.rows]
        return np.unique(groups, return_inverse=True)[1]
    if folds.looks_forward:
        tested, horizon = blocks.max() + 1, max(test.min() - train.max() for train, test in folds)
        # About √n stretches, each long enough to outlast the overlap of far-ahead forecasts.
        count = max(min(round(tested**0.5), tested // (4 * horizon)), min(tested, 2))
        return np.asarray(blocks * count // tested)
    return blocks


def _overlap_allowance(folds: Folds) -> float:
    """Nadeau and Bengio's (2003) rule of thumb: 1 + rows tested / rows trained on.

    For K folds it about doubles the variance.
    """
    if len(folds) == 1 or folds.looks_forward:
        return 1
    return float(1 + len(np.unique(folds.rows)) / (folds.n - folds.sizes.mean()))
