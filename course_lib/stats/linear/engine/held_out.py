"""Held-out residuals of least squares from a single fit to all the rows.

`Q` is as in `identities`. `shares` says how much of each direction each model uses: a polynomial
uses all of the first few and none of the rest, and ridge a part of each. So models share the work.

Each identity divides by what the training rows still know about a direction. Where that is
nearly nothing it would return rounding error, so it returns NaN, and the caller refits.
"""

from collections.abc import Iterator

import numpy as np

from course_lib.stats.identities import equations_without, leave_one_out_residuals, leverages
from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.linear.engine.triangles import blocks

SAFE = 1e-5  # dividing by this much still leaves about 10 digits


def by_leverage(Q: Floats, y: Floats, weights: Floats, shares: Floats) -> Floats:
    """Leave-one-out residuals, models × rows. `weights` is Q @ y from all the rows."""
    coef = shares * weights
    held_out = np.empty((len(shares), len(y)))
    for rows in blocks(0, len(y), len(Q) + len(shares)):
        leverage = leverages(Q[:, rows], shares)
        if leverage.max() > 1 - SAFE:
            leverage[leverage > 1 - SAFE] = np.nan
        held_out[:, rows] = leave_one_out_residuals(y[rows] - coef @ Q[:, rows], leverage)
    return held_out


def by_downdate(Q: Floats, y: Floats, weights: Floats, shares: Floats, edges: Rows) -> Floats:
    """Residuals of folds that lie side by side, each fitted on all the other rows."""
    held_out = np.empty((len(shares), len(y)))
    for rows, Q_folds, y_folds in _equal_folds(Q, y, edges):
        coef = _solve(*equations_without(Q_folds, y_folds, weights[:, None]), shares)
        _subtract_fits(y[rows], coef, Q_folds, out=held_out[:, rows])
    return held_out


def by_update(Q: Floats, y: Floats, shares: Floats, training: Rows, edges: Rows) -> Floats:
    """The same for folds that each train on a stretch of rows, given as (starts, ends).

    A stretch's normal equations are the difference of two running sums over the rows.
    """
    held_out = np.empty((len(shares), edges[-1] - edges[0]))
    penalty = np.eye(len(Q)) - Q @ Q.T
    starts, ends, done = _RunningSums(Q, y), _RunningSums(Q, y), 0
    for rows, Q_folds, _ in _equal_folds(Q, y, edges):
        start, end = training[:, done : (done := done + len(Q_folds))]
        sums = ends.up_to(end) - starts.up_to(start)
        coef = _solve(penalty + sums[:, :, :-1], sums[:, :, -1:], shares)
        out = held_out[:, rows.start - edges[0] : rows.stop - edges[0]]
        _subtract_fits(y[rows], coef, Q_folds, out)
    return held_out


def training_mse(Q: Floats, y: Floats, weights: Floats, shares: Floats) -> Floats:
    """Each model's MSE on the rows that it was fitted to."""
    rss, squares = 0.0, np.zeros(len(Q))  # the RSS is of the model that uses all of every direction
    for rows in blocks(0, len(y), len(Q)):
        residuals = y[rows] - weights @ Q[:, rows]
        rss += float(residuals @ residuals)
        squares += np.vecdot(Q[:, rows], Q[:, rows])
    # The others give some weight up. A penalty leaves Q's rows a little shorter than 1.
    lost = (1 - shares) * weights
    extra = np.vecdot(lost, squares * lost + 2 * (1 - squares) * weights)
    return np.asarray((rss + extra) / len(y))


class _RunningSums:
    """The products of Q with Q and with y, over the rows before points that only move on."""

    def __init__(self, Q: Floats, y: Floats) -> None:
        self.Q, self.y = Q, y
        self.reached, self.total = 0, np.zeros((len(Q), len(Q) + 1))

    def up_to(self, points: Rows) -> Floats:
        if points[-1] == self.reached:
            return self.total[None]
        steps = _equal_folds(self.Q, self.y, np.append(self.reached, points))
        sums = np.concatenate([np.dstack([Q @ Q.mT, Q @ y]) for _, Q, y in steps])
        sums[0] += self.total
        sums.cumsum(axis=0, out=sums)
        self.reached, self.total = points[-1], sums[-1]
        return sums


def _equal_folds(Q: Floats, y: Floats, edges: Rows) -> Iterator[tuple[slice, Floats, Floats]]:
    """Batches of neighbouring folds of one size, so that one call serves each batch.

    Each is its rows, Q as folds × directions × rows, and y as folds × rows × 1.
    """
    sizes = edges[1:] - edges[:-1]
    changes = ((sizes[1:] != sizes[:-1]).nonzero()[0] + 1).tolist()
    for first, last in zip([0, *changes], [*changes, len(sizes)], strict=True):
        size = int(sizes[first])
        for batch in blocks(first, last, len(Q) * (len(Q) + size)):
            rows, count = slice(edges[batch.start], edges[batch.stop]), batch.stop - batch.start
            Q_folds = Q[:, rows].reshape(len(Q), count, size).swapaxes(0, 1)
            yield rows, Q_folds, y[rows].reshape(count, size, 1)


def _subtract_fits(y: Floats, coef: Floats, Q_folds: Floats, out: Floats) -> None:
    np.matmul(coef, Q_folds, out=out.reshape(len(out), len(coef), -1).swapaxes(0, 1))
    np.subtract(y, out, out=out)


def _solve(left: Floats, right: Floats, shares: Floats) -> Floats:
    """Each fold's equations, solved for each model: folds × models × directions."""
    if (shares == shares.astype(bool)).all():
        return _solve_nested(left, right, shares)
    # In directions shrunk by the root of their shares, ridge is least squares on all of them.
    everything, solutions = np.ones((1, shares.shape[1])), []
    for share in shares:
        root = np.sqrt(share)[:, None]
        shrunk = root * left * root.T + np.diag(1 - share)
        solutions.append(root.T * _solve_nested(shrunk, root * right, everything))
    return np.hstack(solutions)


def _solve_nested(left: Floats, right: Floats, shares: Floats) -> Floats:
    """For models that each use the first few directions."""
    identity = np.eye(shares.shape[1])
    try:
        np.linalg.cholesky(left - SAFE * identity)  # the quickest test that all are safe
    except np.linalg.LinAlgError:
        sizes = shares.sum(axis=1).astype(np.intp)
        safe_size = _safe_sizes(left, sizes)[:, None]
        safe = np.arange(len(identity)) < safe_size
        coef = _solve_safe(
            np.where(safe[:, :, None] & safe[:, None], left, identity), right, shares
        )
        coef[sizes > safe_size] = np.nan
        return coef
    return _solve_safe(left, right, shares)


def _solve_safe(left: Floats, right: Floats, shares: Floats) -> Floats:
    if len(shares) == 1 and shares.all():
        return np.asarray(np.linalg.solve(left, right).mT)
    # The corner of a Cholesky factor is the factor of the corner, so one serves every size.
    inverse = np.linalg.inv(np.linalg.cholesky(left))
    return np.asarray(shares @ (inverse * (inverse @ right)))


def _safe_sizes(left: Floats, sizes: Rows) -> Rows:
    """For each fold, the largest of the sizes whose equations can be trusted, or 0."""
    safe_size = np.zeros(len(left), dtype=np.intp)
    for size in sorted(set(sizes.tolist()) - {0}, reverse=True):
        unsettled = np.flatnonzero(safe_size == 0)
        if not len(unsettled):
            break
        weakest = np.linalg.eigvalsh(left[unsettled, :size, :size])[:, 0]
        safe_size[unsettled[weakest > SAFE]] = size
    return safe_size
