"""Ensembles: models that average the predictions of other models."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from course_lib.stats.estimator import (
    Estimator,
    Model,
    as_models,
    check_model,
    fitted_copy,
    predictions_of,
    takes_groups,
)
from course_lib.stats.groups import label_numbers
from course_lib.stats.indexes import check_labels_agree
from course_lib.stats.inputs import (
    Columns,
    Data,
    Floats,
    Rows,
    as_array,
    as_target,
    check_same_length,
    check_whole_number,
)
from course_lib.stats.linear.rank_warning import one_rank_warning
from course_lib.stats.metrics import mse
from course_lib.stats.progress_line import progress
from course_lib.stats.series.horizon import horizon_of
from course_lib.stats.splits import RollingOrigin
from course_lib.stats.validation.problem import Problem
from course_lib.stats.validation.shortcuts.choice import bagged_fits, bagged_predictions, held_out

WEIGHT_FOLDS = 5


class Average(Estimator):
    """A weighted average of several models' predictions.

    `weights` is None for equal weights, one number per model, or "learnt" for the weights with
    the least error on out-of-fold predictions from the splitter `cv` (five folds if None).
    Given `groups`, those folds keep each group whole. For a lag table, they roll forward.
    The weights used, `weights_`, are never negative and add up to 1.

    >>> from course_lib.stats.trees import RegressionTree
    >>> mean, steps = RegressionTree(max_depth=0), RegressionTree()
    >>> Average([mean, steps], weights=[3, 1]).fit([1, 2], [0, 8]).predict([1, 2])
    array([3., 5.])
    """

    def __init__(self, models: Sequence[Model], weights: Data = None, cv: Any = None) -> None:
        self.models = models
        self.weights = weights
        self.cv = cv

    @property
    def learns_weights(self) -> bool:
        return isinstance(self.weights, str)

    @property
    def takes_groups(self) -> bool:
        members = self.models if isinstance(self.models, list | tuple) else ()
        return self.learns_weights or any(map(takes_groups, members))

    def fit(self, X: Data, y: Data, groups: Data = None) -> Self:
        if not isinstance(self.models, list | tuple) or not self.models:
            raise ValueError("models must be a list of one or more models: Average([a, b]).")
        check_same_length(X, as_array(y, "y"))
        check_labels_agree(X=X, y=y, groups=groups)
        with one_rank_warning():
            weights = self._choose_weights(X, y, groups)
            self.models_ = [fitted_copy(model, X, y, groups) for model in self.models]
        self.weights_, self.columns_ = weights, Columns.of(X)
        return self

    def predict(self, X: Data) -> Floats:
        self.check_fitted()
        X = self.columns_.align(X)
        predictions = np.array([predictions_of(model, X) for model in self.models_])
        return self.weights_ @ predictions

    def _choose_weights(self, X: Data, y: Data, groups: Data) -> Floats:
        if self.learns_weights:
            if self.weights != "learnt":
                raise ValueError(f'weights must be numbers or "learnt", not {self.weights!r}.')
            return best_weights(self._out_of_fold_errors(X, y, groups))
        weights = np.ones(len(self.models)) if self.weights is None else self.weights
        weights = as_target(weights, "weights")
        if len(weights) != len(self.models):
            raise ValueError(f"Give one weight per model: {len(self.models)}, not {len(weights)}.")
        if weights.min() < 0 or weights.max() == 0:
            raise ValueError(f"weights cannot be negative or all 0, but are {weights.tolist()}.")
        return np.asarray(weights / weights.sum())

    def _out_of_fold_errors(self, X: Data, y: Data, groups: Data) -> Floats:
        """A row for each held-out prediction, and a column for each model."""
        cv: Any = WEIGHT_FOLDS
        if groups is not None:
            cv = int(np.clip(label_numbers(groups, "groups").max() + 1, 2, WEIGHT_FOLDS))
        elif horizon := horizon_of(X, y):
            cv = RollingOrigin(horizon=horizon, step=-(-len(y) // (2 * WEIGHT_FOLDS)))
        models = as_models(self.models)
        problem = Problem.of(models, X, y, cv if self.cv is None else self.cv, groups)
        return np.array([found.residuals for found in held_out(models, problem, shortcut=True)]).T


class Bagging(Estimator):
    """The average of `n_models` copies of a model, each fitted to its own bootstrap sample.

    A row is *out of bag* for the copies whose samples missed it. Their average prediction is in
    `oob_predictions_`, and its error in `oob_mse_`. A row that every sample drew has NaN there
    and is left out of the error; `oob_rows_` lists the others.

    >>> from course_lib.stats.trees import RegressionTree
    >>> x = np.arange(40)
    >>> bag = Bagging(RegressionTree(), n_models=25).fit(x, 2 * x)
    >>> len(bag.models_), bag.oob_mse_ < 10
    (25, True)
    """

    def __init__(self, model: Model, n_models: int = 100, seed: int = 0) -> None:
        self.model = model
        self.n_models = n_models
        self.seed = seed

    @property
    def takes_groups(self) -> bool:
        return takes_groups(self.model)

    def fit(self, X: Data, y: Data, groups: Data = None) -> Self:
        check_model(self.model)
        check_whole_number(self.n_models, "n_models", least=1)
        check_whole_number(self.seed, "seed", least=0)
        check_labels_agree(X=X, y=y, groups=groups)
        given, y = y, as_target(y)
        check_same_length(X, y)
        samples = bootstrap_samples(len(y), self.n_models, self.seed)
        models: list[Model] = []
        with one_rank_warning(), progress(self.n_models, "fits") as advance:
            for model in bagged_fits(self.model, X, y, groups, samples):
                models.append(model)
                advance(1)
        self.models_, self.columns_ = models, Columns.of(X)
        horizon = horizon_of(X, given, lone_lag_counts=False)
        self._rows_are_related = groups is not None or horizon > 1
        self._predict_out_of_bag(X, y)
        return self

    def predict(self, X: Data) -> Floats:
        self.check_fitted()
        predictions = bagged_predictions(self.models_, self.columns_.align(X))
        return np.asarray(sum(predictions) / len(self.models_))

    @property
    def oob_predictions_(self) -> Floats:
        self.check_fitted()
        if self._rows_are_related:
            raise ValueError(
                "These rows come in groups or overlap in time, so a row that is out of the bag "
                "has close relatives in it, and its error would flatter. Use cl.cross_validate."
            )
        return self._out_of_bag

    @property
    def oob_rows_(self) -> Rows:
        return np.flatnonzero(~np.isnan(self.oob_predictions_))

    @property
    def oob_mse_(self) -> float:
        rows = self.oob_rows_
        return mse(self._y[rows], self._out_of_bag[rows]) if len(rows) else float("nan")

    def _predict_out_of_bag(self, X: Data, y: Floats) -> None:
        samples = bootstrap_samples(len(y), self.n_models, self.seed)
        predictions = bagged_predictions(self.models_, X)
        self._out_of_bag, self._y = out_of_bag_average(predictions, samples, len(y)), y.copy()


def bootstrap_samples(n_rows: int, n_samples: int, seed: int) -> Iterator[Rows]:
    """Samples of `n_rows` row numbers, drawn with replacement."""
    rng = np.random.default_rng(seed)
    for _ in range(n_samples):
        yield rng.integers(n_rows, size=n_rows)


def out_of_bag_average(
    predictions_by_model: Iterable[Floats], samples: Iterable[Rows], n_rows: int
) -> Floats:
    """Each row's average prediction by the models that never saw it; NaN if there are none."""
    total, n_votes = np.zeros(n_rows), np.zeros(n_rows)
    for predictions, sample in zip(predictions_by_model, samples, strict=True):
        unseen = np.bincount(sample, minlength=n_rows) == 0
        total += unseen * predictions
        n_votes += unseen
    return total / np.where(n_votes > 0, n_votes, np.nan)


def best_weights(errors: Floats) -> Floats:
    """The weights w ≥ 0, adding up to 1, that minimise |errors @ w|². A column is a model.

    >>> best_weights(np.array([[1.0, -3.0, 5.0], [2.0, -6.0, 11.0]])).round(3)
    array([0.75, 0.25, 0.  ])
    """
    from scipy.optimize import nnls

    sizes = np.abs(errors).max(axis=0)
    if (perfect := sizes == 0).any():
        return np.asarray(perfect / perfect.sum())
    # Minimising |errors @ u|² + (Σu − 1)² over u ≥ 0 gives a multiple of w. Each column is
    # scaled by its own size, so that one wild model cannot drown the others in rounding.
    scales = sizes.min() / sizes
    system = np.vstack([np.linalg.qr(errors / sizes / np.sqrt(len(errors)), mode="r"), scales])
    weights = scales * nnls(system, np.eye(len(system))[-1])[0]
    return np.asarray(weights / weights.sum())
