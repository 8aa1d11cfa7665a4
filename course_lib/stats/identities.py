"""The identities by which one least-squares fit to all the rows gives its held-out errors.

`Q` has a row for each orthonormal direction that the model can fit, and a column for each case.
`linear.engine.held_out` applies them to many folds and models at once.
"""

import numpy as np

from course_lib.stats.inputs import Floats


def leverages(Q: Floats, shares: Floats) -> Floats:
    """How far each row's fitted value follows its own y, given the share used of each direction."""
    return shares @ Q**2


def leave_one_out_residuals(residuals: Floats, leverage: Floats) -> Floats:
    """What each row's residual would have been, had the row been left out of the fit."""
    return residuals / (1 - leverage)


def equations_without(Q_fold: Floats, y_fold: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Both sides of the normal equations, I b = weights, with one fold's rows taken out."""
    return np.eye(len(weights)) - Q_fold @ Q_fold.mT, weights - Q_fold @ y_fold
