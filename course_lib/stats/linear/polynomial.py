"""Least squares on the powers of x."""

from typing import Self

import numpy as np

from course_lib.stats.estimator import Estimator
from course_lib.stats.inputs import Columns, Data, Floats, as_training_data, check_whole_number
from course_lib.stats.linear.engine.polynomial_basis import PolynomialBasis, orthonormal_polynomials
from course_lib.stats.linear.models import Linear
from course_lib.stats.linear.rank_warning import warn_of_rank

MAX_DEGREE = 1000


class Polynomial(Estimator):
    """The polynomial of this degree with the smallest RSS. Degree 0 predicts the mean.

    `coef_[k - 1]` multiplies `x**k`. With several columns, each gets a polynomial of its own and
    they are added up, with no products between columns; `coef_[k - 1]` then has one per column.

    >>> curve = Polynomial(2).fit([0, 1, 2, 3], [1, 6, 17, 34])
    >>> round(curve.intercept_, 6), curve.coef_.round(6)
    (1.0, array([2., 3.]))
    """

    def __init__(self, degree: int) -> None:
        self.degree = degree

    def fit(self, X: Data, y: Data) -> Self:
        features, target = as_training_data(X, y)
        x = np.ascontiguousarray(features.T)
        basis, Q = polynomial_basis(x, [self])
        self.basis_ = basis.pinned(x, Q) if self.degree > 2 else basis
        self.columns_, self.mean_ = Columns.of(X), float(target.mean())
        curves, supported = Q[:, 1:], self.basis_.scales[:, 1:] > 0
        if len(Q) == 1 or not supported.any():
            # On orthonormal curves, least squares is one dot product for each.
            self.weights_ = curves @ (target - self.mean_)
        else:
            self.weights_ = np.zeros(supported.shape)
            self.weights_[supported] = Linear().fit(curves[supported].T, target).coef_
        return self

    def predict(self, X: Data) -> Floats:
        self.check_fitted()
        curves = self.basis_.at(self.columns_.features(X).T)[:, 1:]
        return np.asarray(self.mean_ + (self.weights_[:, None, :] @ curves).sum(axis=(0, 1)))

    @property
    def intercept_(self) -> float:
        return float(self._on_powers()[0].sum() + self.mean_)

    @property
    def coef_(self) -> Floats:
        coef = self._on_powers()[1:]
        coef = np.pad(coef, [(0, self.degree - len(coef)), (0, 0)])
        return coef[:, 0] if self.columns_.count == 1 else coef

    def _on_powers(self) -> Floats:
        """The fit in powers × columns. Only for reading: predicting from it would lose digits."""
        self.check_fitted()
        return np.asarray(np.einsum("ck,ckp->pc", self.weights_, self.basis_.as_powers()[:, 1:]))


def highest_degree(models: list[Polynomial]) -> int:
    for model in models:
        check_whole_number(model.degree, "degree", least=0)
    degree = max(int(model.degree) for model in models)
    if degree > MAX_DEGREE:
        raise ValueError(f"degree can be at most {MAX_DEGREE}, not {degree}.")
    return degree


def polynomial_basis(x: Floats, models: list[Polynomial]) -> tuple[PolynomialBasis, Floats]:
    """One basis that serves all these models, for each row of `x`."""
    degree = highest_degree(models)
    basis, Q = orthonormal_polynomials(x, degree)
    if np.count_nonzero(basis.scales, axis=1).max() <= degree:
        warn_of_rank(
            "Many polynomials fit equally well, because the training rows do not have more "
            "different x values than the degree. Using the one of lowest degree."
        )
    return basis, Q
