"""The ways to fit models to many simulated samples."""

from dataclasses import dataclass

import numpy as np

from course_lib.stats.estimator import Model, fitted_copy, predictions_of
from course_lib.stats.inputs import Floats
from course_lib.stats.linear.engine.polynomial_basis import weights_on
from course_lib.stats.linear.polynomial import Polynomial, polynomial_basis
from course_lib.stats.trees.depths import predictions_by_depth
from course_lib.stats.trees.tree import RegressionTree


@dataclass(frozen=True, eq=False)
class Simulation:
    """A row of `x` and `y` is a sample. Each method predicts models × samples × `x_new`."""

    x: Floats
    y: Floats
    x_new: Floats

    def by_refitting(self, models: list[Model]) -> Floats:
        fits = np.empty((len(models), len(self.x), len(self.x_new)))
        for index, sample in np.ndindex(fits.shape[:2]):
            fitted = fitted_copy(models[index], self.x[sample].copy(), self.y[sample].copy())
            fits[index, sample] = predictions_of(fitted, self.x_new.copy())
        return fits

    def by_one_basis(self, curves: list[Polynomial]) -> list[Floats]:
        basis, Q = polynomial_basis(self.x, curves)
        mean = self.y.mean(axis=1, keepdims=True)
        terms = basis.at(self.x_new) * weights_on(Q, self.y - mean)[:, :, None]
        return [mean + terms[:, 1 : curve.degree + 1].sum(axis=1) for curve in curves]

    def by_deepest_tree(self, trees: list[RegressionTree]) -> Floats:
        samples = zip(self.x, self.y, strict=True)
        return np.stack([predictions_by_depth(trees, x, y, self.x_new) for x, y in samples], axis=1)
