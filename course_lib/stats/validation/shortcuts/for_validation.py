"""The ways to find models' residuals on the test rows of each fold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from course_lib.stats.estimator import Model, fresh_copy, takes_groups
from course_lib.stats.inputs import Floats, take_rows
from course_lib.stats.losses import SQUARED
from course_lib.stats.refit import refit_loop, refit_loop_with_groups
from course_lib.stats.series.autoregression import Autoregression, scored_column
from course_lib.stats.series.horizon import with_horizon
from course_lib.stats.splits import Split
from course_lib.stats.trees.depths import predictions_by_depth
from course_lib.stats.trees.tree import RegressionTree
from course_lib.stats.validation.problem import Problem
from course_lib.stats.validation.shortcuts.shared_fit import SharedFit

Loop: TypeAlias = Callable[[Iterable[Split]], Iterator[Floats]]  # gives each split's predictions


class Outcome(NamedTuple):
    residuals: Floats  # in the order of `Folds.rows`
    method: str
    train_error: float | None


@dataclass(frozen=True, eq=False)
class Validation:
    """Each `by_` method takes some of `all_models`, and gives an outcome for each."""

    all_models: Sequence[Any]
    problem: Problem
    with_training: bool
    advance: Callable[[int], None]

    def by_refitting(self, models: list[Model]) -> Iterator[Outcome]:
        X, y, groups = self.problem.X, self.problem.y, self.problem.groups
        ahead = with_horizon(y, self.problem.horizon)  # for the folds that a model draws itself
        for model in models:
            if takes_groups(model):
                yield from self._run(partial(refit_loop_with_groups, model, X, ahead, groups))
            else:
                yield from self._run(partial(refit_loop, model, X, ahead))

    def by_another_loop(self, loop: Callable[..., Any], models: list[Model]) -> Iterator[Outcome]:
        ahead = with_horizon(self.problem.y, self.problem.horizon)
        for model in models:
            yield from self._run(partial(loop, model, self.problem.X, ahead))

    def by_refitting_on_an_array(self, models: list[Model]) -> Iterator[Outcome]:
        """An array is checked once, and is quicker to slice than a DataFrame."""
        for model in models:
            yield from self._run(partial(refit_loop, model, self.problem.features, self.problem.y))

    def by_deepest_tree(self, trees: list[RegressionTree]) -> Iterator[Outcome]:
        X, y = self.problem.X, self.problem.y

        def loop(splits: Iterable[Split]) -> Iterator[Floats]:
            for train, test in splits:
                yield predictions_by_depth(trees, take_rows(X, train), y[train], take_rows(X, test))

        return self._run(loop, "deepest tree" if len(trees) > 1 else "refit", len(trees))

    def by_one_fit(self, models: list[Model]) -> Iterator[Outcome]:
        X, y, folds = self.problem.features, self.problem.y, self.problem.folds
        # Putting the rows in fold order before the fit saves shuffling the much larger Q after it.
        if in_fold_order := folds.tests_each_row_once:
            fit = SharedFit.of(models, X.take(folds.rows, axis=0), self.problem.observed)
        else:
            fit = SharedFit.of(models, X, y)
        if folds.stretches is None:
            method, residuals = fit.left_out(folds, slice(None) if in_fold_order else folds.rows)
        else:
            method, residuals = fit.rolled(folds)
        loops: list[Loop] = [partial(refit_loop, model, X, y) for model in models]
        self._refit_unsafe_folds(residuals, loops)
        if self.with_training and self.problem.loss is SQUARED:
            train_error = fit.training_mse().tolist()
        else:
            train_error = [next(self._training_errors(loop)) for loop in loops]
        return map(Outcome, residuals, repeat(method), train_error)

    def by_refitting_forecasts(self, models: list[Autoregression]) -> Iterator[Outcome]:
        folds = self.problem.folds
        if not (folds.looks_forward and folds.trains_on_unbroken_stretches):
            raise ValueError(
                "A forecast must be trained on an unbroken stretch of the past: use "
                "cl.RollingOrigin(). To try other splits, fit cl.Linear() to cl.lag_table(...)."
            )
        values = self.problem.features
        column = scored_column(values, self.problem.y)
        for model in map(fresh_copy, models):
            residuals = self._residuals(partial(model.backtest, values, column), fits_each=1)
            yield Outcome(residuals, "refit", self._forecast_training_error(model, column))

    def by_updating_forecasts(self, models: list[Autoregression]) -> Iterator[Outcome]:
        values, y = self.problem.features, self.problem.y
        column = scored_column(values, y)
        for model in map(fresh_copy, models):
            inputs = model.training_inputs(values, np.arange(len(y)))
            fit = SharedFit.of([model.inner_model], inputs, y[model.memory :])
            method, residuals = fit.rolled(self.problem.folds, skipped=model.memory)
            self._refit_unsafe_folds(residuals, [partial(model.backtest, values, column)])
            yield Outcome(residuals[0], method, self._forecast_training_error(model, column))

    def _run(self, loop: Loop, method: str = "refit", fits_each: int = 1) -> Iterator[Outcome]:
        """Run a loop that predicts for one model, or has a row of predictions for each."""
        train_error = self._training_errors(loop)
        residuals = np.atleast_2d(self._residuals(loop, fits_each))
        return map(Outcome, residuals, repeat(method), train_error)

    def _training_errors(self, loop: Loop) -> Iterator[float | None]:
        if not self.with_training:
            return repeat(None)
        y, every_row = self.problem.y, np.arange(len(self.problem.y))
        fitted = np.atleast_2d(*loop([(every_row, every_row)]))
        return (float(self.problem.loss.of_rows(y, row).mean()) for row in fitted)

    def _residuals(self, loop: Loop, fits_each: int) -> Floats:
        predictions: list[Floats] = []
        try:
            for fold in loop(self.problem.folds):
                predictions.append(fold)
                self.advance(fits_each)
        except ValueError as error:
            error.add_note(f"This was in fold {len(predictions) + 1}. Row numbers count within it.")
            raise
        return np.asarray(self.problem.observed - np.concatenate(predictions, axis=-1))

    def _refit_unsafe_folds(self, residuals: Floats, loops: Sequence[Loop]) -> None:
        """Fill in the folds that an identity left as NaN. Each model has a row and a loop."""
        folds = self.problem.folds
        unsafe = {
            model: np.isnan(residuals[model, folds.edges[:-1]]).nonzero()[0].tolist()
            for model in np.isnan(np.vecdot(residuals, residuals)).nonzero()[0]
        }
        self.advance(len(loops) * len(folds) - sum(map(len, unsafe.values())))
        for model, numbers in unsafe.items():
            refitted = loops[model](folds[number] for number in numbers)
            for span, predictions in zip(map(folds.span, numbers), refitted, strict=True):
                residuals[model, span] = self.problem.observed[span] - predictions
                self.advance(1)

    def _forecast_training_error(self, model: Autoregression, column: int) -> float | None:
        if not self.with_training:
            return None
        start = max(each.memory for each in self.all_models)  # so that all score the same rows
        fitted = model.fitted_values(self.problem.features, start)[:, column]
        return float(self.problem.loss.of_rows(self.problem.y[start:], fitted).mean())
