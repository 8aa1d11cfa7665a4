"""Straight-line models in one or more predictors."""

from collections.abc import Iterable
from numbers import Real
from typing import Self

import numpy as np

from course_lib.stats.estimator import Estimator
from course_lib.stats.inputs import Columns, Data, Floats, as_training_data
from course_lib.stats.linear.engine.normal_equations import quick_solution
from course_lib.stats.linear.engine.solver import Solution, StreamSummary, Summary
from course_lib.stats.linear.rank_warning import warn_of_rank


class LinearModel(Estimator):
    """Predicts `intercept_ + X @ coef_`, both in the units of the data."""

    intercept: bool
    penalty: float = 0
    standardize: bool = False

    def fit(self, X: Data, y: Data) -> Self:
        features, target = as_training_data(X, y)
        self.check_settings()
        intercept = bool(self.intercept)
        if not self.standardize and (
            quick := quick_solution(features, target, self.penalty, intercept)
        ):
            self._check_rank(len(target), len(quick[1]), rank=len(target) - intercept)
            return self._keep(*quick, Columns.of(X))
        summary = Summary(features, target, intercept)
        solution = self._solve(summary, self.penalty)
        if not self.penalty:
            solution = summary.refine(solution, features, target)
        return self._keep(solution.intercept, solution.coef, Columns.of(X))

    def fit_chunks(self, chunks: Iterable[tuple[Data, Data]]) -> Self:
        """Fit to all the rows of a stream of `(X, y)` pieces, holding one piece at a time.

        >>> Linear().fit_chunks([([10, 20], [23, 43]), ([30], [63])]).coef_.round(6)
        array([2.])
        """
        self.check_settings()
        summary = None
        for chunk in chunks:
            if not isinstance(chunk, tuple | list) or len(chunk) != 2:
                raise ValueError("Each chunk must be a pair (X, y).")
            X, y = chunk
            if len(X) == len(y) == 0:
                continue
            if summary is None:
                columns = Columns.of(X)
                summary = StreamSummary(*as_training_data(X, y), bool(self.intercept))
            else:
                summary.add(*as_training_data(columns.align(X), y))
        if summary is None:
            raise ValueError("The chunks hold no rows. A generator can be read only once.")
        solution = self._solve(summary, self.penalty)
        if not self.penalty:
            solution = summary.refined(solution)
        return self._keep(solution.intercept, solution.coef, columns)

    def predict(self, X: Data) -> Floats:
        self.check_fitted()
        return self.intercept_ + self.columns_.features(X) @ self.coef_

    def basis(self, X: Floats, y: Floats, penalties: list[float]) -> tuple[Floats, Floats]:
        """Directions and shares for the cross-validation shortcuts, as in `held_out`."""
        self.check_settings()
        summary = Summary(X, y, bool(self.intercept))
        return summary.basis(self._solve(summary, min(penalties)), X, np.array(penalties))

    def check_settings(self) -> None:
        if not isinstance(self.intercept, bool | np.bool_):
            raise ValueError(f"intercept must be True or False, not {self.intercept!r}.")
        if not isinstance(self.penalty, Real) or not 0 <= self.penalty < np.inf:
            raise ValueError(f"penalty must be a number, 0 or more, not {self.penalty!r}.")

    def _solve(self, summary: Summary, penalty: float) -> Solution:
        solution = summary.solve(penalty, self.standardize)
        self._check_rank(summary.n, *solution.whitener.shape)
        return solution

    def _check_rank(self, n: int, p: int, rank: int) -> None:
        if rank < p and not self.penalty:
            cause = (
                "there are more coefficients than training rows"
                if n < p + self.intercept
                else "in the training rows a column is constant, or follows from other columns"
            )
            warn_of_rank(f"Many fits are equally good, because {cause}. Using the smallest one.")

    def _keep(self, intercept: float, coef: Floats, columns: Columns) -> Self:
        self.intercept_, self.coef_, self.columns_ = intercept, coef, columns
        return self


class Linear(LinearModel):
    """Least squares: the coefficients with the smallest RSS.

    >>> line = Linear().fit([10, 20, 30], [23, 43, 63])
    >>> round(line.intercept_, 6), line.coef_.round(6)
    (3.0, array([2.]))
    """

    def __init__(self, intercept: bool = True) -> None:
        self.intercept = intercept


class Ridge(LinearModel):
    """The coefficients with the smallest RSS + penalty × Σ coef². The intercept is free.

    With `standardize`, each coefficient is charged per standard deviation of its column, so
    that the columns' units do not matter.

    >>> Ridge(penalty=200).fit([10, 20, 30], [23, 43, 63]).coef_.round(6)
    array([1.])
    """

    def __init__(self, penalty: float, intercept: bool = True, standardize: bool = False) -> None:
        self.penalty = penalty
        self.intercept = intercept
        self.standardize = standardize
