"""One least-squares fit to all the rows, from which several models' held-out errors follow."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.linear.engine.held_out import (
    by_downdate,
    by_leverage,
    by_update,
    training_mse,
)
from course_lib.stats.linear.engine.polynomial_basis import quick_orthonormal_values
from course_lib.stats.linear.polynomial import Polynomial, highest_degree, polynomial_basis
from course_lib.stats.validation.folds import Folds


@dataclass(frozen=True)
class SharedFit:
    """The names are those of `held_out`. Residuals are NaN in a fold that must be refitted."""

    Q: Floats
    shares: Floats
    y: Floats
    weights: Floats
    exactly_orthonormal: bool

    @classmethod
    def of(cls, models: list[Any], X: Floats, y: Floats) -> Self:
        first = models[0]
        if type(first) is Polynomial:
            Q = quick_orthonormal_values(X[:, 0], highest_degree(models))
            Q = polynomial_basis(X.T, models)[1][0] if Q is None else Q
            degrees = np.array([[model.degree] for model in models])
            shares = (np.arange(len(Q)) <= degrees).astype(float)
        else:
            Q, shares = first.basis(X, y, [model.penalty for model in models])
        if type(first) is Polynomial or first.intercept:
            y = y - y[0]  # not the mean, so that no later value touches a rolling forecast
        return cls(Q, shares, y, Q @ y, type(first) is Polynomial)

    def training_mse(self) -> Floats:
        if self.exactly_orthonormal:
            # Pythagoras needs no pass over Q, but loses digits if almost nothing is left over.
            total = self.y @ self.y
            left_over = total - self.shares @ self.weights**2
            if left_over.min() > total / 1000:
                return np.asarray(left_over / len(self.y))
        return training_mse(self.Q, self.y, self.weights, self.shares)

    def left_out(self, folds: Folds, tested: Rows | slice) -> tuple[str, Floats]:
        """The method's name, and residuals for folds that train on all the other rows."""
        arguments = self.Q[:, tested], self.y[tested], self.weights, self.shares
        if len(folds) == len(folds.rows):
            return "leverage", by_leverage(*arguments)
        return "downdate", by_downdate(*arguments, folds.edges)

    def rolled(self, folds: Folds, skipped: int = 0) -> tuple[str, Floats]:
        """The same for a rolling origin, of which each fit has no row for its first `skipped`."""
        training = np.array(folds.stretches)
        training[1] -= skipped
        edges = folds.rows[0] - skipped + folds.edges
        return "update", by_update(self.Q, self.y, self.shares, training, edges)
