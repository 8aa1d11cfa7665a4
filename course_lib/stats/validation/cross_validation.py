"""Estimate one model's prediction error by testing it on rows that it was not fitted to."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from course_lib.stats.display import Result, figure, negligible_error
from course_lib.stats.estimator import Model, as_models, describe
from course_lib.stats.inputs import Data, Floats, Rows
from course_lib.stats.losses import SQUARED, Loss
from course_lib.stats.metrics import r2, root_mean_square
from course_lib.stats.validation.folds import Folds
from course_lib.stats.validation.problem import Problem
from course_lib.stats.validation.shortcuts.choice import held_out


@dataclass(frozen=True, eq=False, repr=False)
class HeldOutErrors(Result):
    """Errors on test rows. `rows`, `observed` and `residuals` run fold by fold."""

    folds: Folds
    observed: Floats
    residuals: Floats
    loss: Loss

    def __post_init__(self) -> None:
        if self.loss is not SQUARED:
            _ = self.losses  # so that a loss that does not suit the model is refused at once
        super().__post_init__()

    @property
    def rows(self) -> Rows:
        return self.folds.rows.copy()

    @cached_property
    def losses(self) -> Floats:
        return losses_of(self.loss, self.observed, self.residuals)

    @property
    def error(self) -> float:
        """The mean loss over all test rows. By default, it is the MSE."""
        return self.mse if self.loss is SQUARED else float(self.losses.mean())

    @property
    def fold_error(self) -> Floats:
        return self._by_fold(self.losses)

    @cached_property
    def mse(self) -> float:
        """Pooled over all test rows, so a larger fold counts for more."""
        mse = float(self.residuals @ self.residuals / len(self.residuals))
        if not 1e-300 < mse < np.inf:
            size = np.abs(self.observed).max()
            if size and not 1e-130 < size < 1e130:
                raise ValueError(
                    f"y is about {size:.0e}, so its squared errors do not fit in a float. "
                    "Change its units."
                )
        return mse

    @property
    def rmse(self) -> float:
        return root_mean_square(self.residuals)

    @property
    def mae(self) -> float:
        return float(np.abs(self.residuals).mean())

    @property
    def r2(self) -> float:
        """Pooled over all test rows, so it exists even when each fold has only one."""
        return r2(self.observed, self.observed - self.residuals)

    @property
    def fold_mse(self) -> Floats:
        return self._by_fold(self.residuals**2)

    @property
    def standard_error(self) -> float:
        """The usual rough one, from the spread of the folds, or of the rows of a single fold.

        Folds share training rows, so this tends to be too small. Testing the same rows again, as
        in repeated folds, does not shrink it.
        """
        errors = self.fold_error if len(self.folds) > 1 else self.losses
        if len(errors) < 2:
            raise ValueError("A standard error needs at least two test rows.")
        passes = len(self.folds.rows) / np.count_nonzero(np.bincount(self.folds.rows))
        return root_mean_square(errors - errors.mean()) * float(np.sqrt(passes / (len(errors) - 1)))

    @property
    def predictions(self) -> Floats:
        """In the order of the data: NaN for a row never tested, the mean if tested often."""
        rows, n = self.folds.rows, self.folds.n
        totals = np.bincount(rows, self.observed - self.residuals, minlength=n)
        tests = np.bincount(rows, minlength=n)
        return np.asarray(totals / np.where(tests, tests, np.nan))

    def _by_fold(self, values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, self.folds.edges[:-1]) / self.folds.sizes)

    def _scores(self) -> str:
        if self.loss is not SQUARED:
            return f"{self.loss.name} {figure(self.error)} on {self.folds}"
        negligible = negligible_error(self.observed)
        scores = f"MSE {figure(self.mse, negligible)}, RMSE {figure(self.rmse, negligible**0.5)}"
        if np.ptp(self.observed):
            scores += f", R² {round(self.r2, 3) + 0:.3f}" if self.r2 > -100 else ", R² below -100"
        return f"{scores} on {self.folds}"


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(HeldOutErrors):
    """What `cross_validate` found. `method` says how it was computed."""

    model: Model
    method: str

    @classmethod
    def of(cls, model: Model, problem: Problem, residuals: Floats, method: str) -> Self:
        return cls(problem.folds, problem.observed, residuals, problem.loss, model, method)

    def __repr__(self) -> str:
        return f"{describe(self.model)}: {self._scores()}"


def losses_of(loss: Loss, observed: Floats, residuals: Floats) -> Floats:
    # A residual from a shortcut has more digits than the prediction that it implies.
    return residuals**2 if loss is SQUARED else loss.of_rows(observed, observed - residuals)


def cross_validate(
    model: Model,
    X: Data,
    y: Data = None,
    cv: Any = None,
    *,
    groups: Data = None,
    loss: Any = "squared",
    shortcut: bool = True,
) -> CrossValidation:
    """Fit a copy of `model` to each training set of `cv`, and score it on the test rows.

    `cv` is by default 10 shuffled folds. `shortcut=False` always refits, for the same answer.
    `loss` is "squared", "absolute", a `QuantileLoss` or a function of `(y, y_hat)`. For a yes/no
    `y` it is "log", "brier" or `Costs`, which judge a classifier's probabilities.

    >>> import course_lib as cl
    >>> cross_validate(cl.Linear(), [0, 1, 2, 3, 4], [1, 3, 2, 5, 4], cl.LeaveOneOut())
    Linear(): MSE 1.811, RMSE 1.346, R² 0.094 on 5 test rows in 5 folds
    """
    models = as_models([model])
    problem = Problem.of(models, X, y, cv, groups, loss)
    (found,) = held_out(models, problem, shortcut)
    return CrossValidation.of(model, problem, found.residuals, found.method)
