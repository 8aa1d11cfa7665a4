"""Choose among models by their held-out error."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from course_lib.stats.display import Result, figure, negligible_error, table
from course_lib.stats.estimator import Model, as_models, describe, varied_setting
from course_lib.stats.inputs import Data, Floats
from course_lib.stats.losses import SQUARED, Loss
from course_lib.stats.validation.cross_validation import CrossValidation
from course_lib.stats.validation.problem import Problem
from course_lib.stats.validation.shortcuts.choice import held_out

# Settings that make a model more flexible (+1) or less (-1) as they grow. None is no limit.
FLEXIBILITY = {
    **dict.fromkeys(["degree", "max_depth", "memory", "max_leaf_nodes", "C"], +1),
    **dict.fromkeys(["penalty", "min_leaf", "alpha", "min_samples_leaf", "n_neighbors"], -1),
}


@dataclass(frozen=True, eq=False, repr=False)
class ErrorCurve(Result):
    """Training and held-out error of several models. `results` has each one's details."""

    models: tuple[Model, ...]
    train_error: Floats
    results: tuple[CrossValidation, ...]

    @property
    def cv_error(self) -> Floats:
        return np.array([result.error for result in self.results])

    @property
    def cv_mse(self) -> Floats:
        return np.array([result.mse for result in self.results])

    @property
    def train_mse(self) -> Floats:
        if self.loss is not SQUARED:
            raise ValueError(f"This curve measures the {self.loss.name}: use .train_error.")
        return self.train_error

    @property
    def loss(self) -> Loss:
        return self.results[0].loss

    @property
    def best(self) -> Model:
        """The model with the lowest held-out error; of equals, the simplest. It is not fitted."""
        return self._simplest_below(self.cv_error.min())

    @property
    def standard_error(self) -> Floats:
        return np.array([result.standard_error for result in self.results])

    def simplest_within(
        self, fraction: float | None = None, *, standard_errors: float | None = None
    ) -> Model:
        """The simplest model whose held-out error is close enough to the lowest.

        `simplest_within(0.05)` allows 5% more. `simplest_within(standard_errors=1)`, the default,
        is the one-standard-error rule. Models that differ in one known setting, such as degree or
        penalty, are ordered by it. Others must be listed simplest first.
        """
        lowest = self.results[int(self.cv_error.argmin())]
        if fraction is None:
            count = 1 if standard_errors is None else standard_errors
            if not isinstance(count, Real) or not count >= 0:
                raise ValueError(f"standard_errors must be a number, 0 or more, not {count!r}.")
            return self._simplest_below(lowest.error + count * lowest.standard_error)
        if standard_errors is not None or not isinstance(fraction, Real) or not 0 <= fraction < 1:
            raise ValueError(
                "Give either a fraction below 1, as in simplest_within(0.05) for 5%, "
                "or standard errors, as in simplest_within(standard_errors=1)."
            )
        return self._simplest_below(lowest.error + abs(lowest.error) * fraction)

    def plot(self, ax: Any = None) -> Any:
        """Draw both errors against the models."""
        from course_lib.teaching.display.plots import plot_error_curve

        return plot_error_curve(self, ax)

    def _simplest_below(self, limit: float) -> Model:
        limit = limit + abs(limit) * 1e-10 + negligible_error(self.results[0].observed)
        errors = self.cv_error
        return next(self.models[i] for i in simplest_first(self.models) if errors[i] <= limit)

    def __repr__(self) -> str:
        negligible, best = negligible_error(self.results[0].observed), self.best
        name = self.loss.name
        return table(
            {
                "model": [describe(model) for model in self.models],
                f"training {name}": [figure(error, negligible) for error in self.train_error],
                f"held-out {name}": [figure(error, negligible) for error in self.cv_error],
                "": ["<- lowest" * (model is best) for model in self.models],
            }
        )


def error_curve(
    models: Iterable[Model],
    X: Data,
    y: Data = None,
    cv: Any = None,
    *,
    groups: Data = None,
    loss: Any = "squared",
    shortcut: bool = True,
) -> ErrorCurve:
    """Cross-validate each model on the same splits. The arguments are those of `cross_validate`.

    >>> import course_lib as cl
    >>> models = [cl.Polynomial(degree) for degree in (0, 1, 2)]
    >>> error_curve(models, [0, 1, 2, 3, 4], [1, 3, 2, 5, 4], cl.LeaveOneOut()).best
    Polynomial(degree=1)
    """
    candidates = as_models(models)
    return curve_of(candidates, Problem.of(candidates, X, y, cv, groups, loss), shortcut)


def curve_of(models: tuple[Model, ...], problem: Problem, shortcut: bool) -> ErrorCurve:
    found = held_out(models, problem, shortcut, with_training=True)
    results = tuple(
        CrossValidation.of(model, problem, each.residuals, each.method)
        for model, each in zip(models, found, strict=True)
    )
    return ErrorCurve(models, np.array([each.train_error for each in found]), results)


def simplest_first(models: Sequence[Any]) -> list[int]:
    """The models' positions, ordered by the one setting that tells them apart, or as listed."""
    name, values = varied_setting(models) or ("", [])
    if name not in FLEXIBILITY:
        return list(range(len(models)))
    flexibility = [FLEXIBILITY[name] * (np.inf if value is None else value) for value in values]
    return sorted(range(len(models)), key=flexibility.__getitem__)
