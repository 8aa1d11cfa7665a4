"""The one place that chooses between refitting and a shortcut.

Shortcuts go by a model's exact type, because a subclass may fit in some other way.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np

from course_lib.stats.estimator import Model, fitted_copy, fresh_copy, predictions_of, takes_groups
from course_lib.stats.inputs import Floats, take_rows
from course_lib.stats.linear.engine.polynomial_basis import weights_on
from course_lib.stats.linear.models import Linear, Ridge
from course_lib.stats.linear.polynomial import Polynomial, polynomial_basis
from course_lib.stats.linear.rank_warning import one_rank_warning
from course_lib.stats.metrics import mse
from course_lib.stats.progress_line import progress
from course_lib.stats.refit import refit_loop, refit_loop_with_groups
from course_lib.stats.series.autoregression import Autoregression, scored_column
from course_lib.stats.splits import Split
from course_lib.stats.trees.depths import differ_only_in_depth, predictions_by_depth
from course_lib.stats.trees.tree import RegressionTree
from course_lib.stats.validation.problem import Problem
from course_lib.stats.validation.shortcuts.shared_fit import SharedFit, can_share_a_fit, kin_of

_LEAST_SQUARES = (Linear, Ridge, Polynomial)


@dataclass(frozen=True)
class HeldOut:
    """One model's residuals on the test rows, in the order of `Folds.rows`."""

    residuals: Floats
    method: str
    train_mse: float | None = None


Advance: TypeAlias = Callable[[int], None]
Loop: TypeAlias = Callable[[Iterable[Split]], Iterator[Floats]]  # gives each split's predictions
Method: TypeAlias = Callable[[list[Any], Problem, bool, Advance], list[HeldOut]]


def held_out(
    models: Sequence[Model], problem: Problem, shortcut: bool, with_training: bool = False
) -> list[HeldOut]:
    """Cross-validate every model on the same folds, sharing work where `shortcut` allows."""
    families: dict[tuple[Method, Any], list[int]] = {}
    for index, model in enumerate(models):
        method, kin = _choose(model, problem, shortcut)
        families.setdefault((method, index if kin is None else kin), []).append(index)
    results: dict[int, HeldOut] = {}
    with one_rank_warning(), progress(len(models) * len(problem.folds), "fits") as advance:
        for (method, _), members in families.items():
            family = [models[index] for index in members]
            found = method(family, problem, with_training, advance)
            results.update(zip(members, found, strict=True))
    return [results[index] for index in range(len(models))]


def simulated_fits(
    models: Sequence[Model], x: Floats, y: Floats, x_new: Floats, shortcut: bool
) -> Floats:
    """Fit each model to each sample, a row of `x` and `y`: models × samples × `x_new`."""
    fits = np.empty((len(models), len(x), len(x_new)))
    curves = {i: m for i, m in enumerate(models) if shortcut and type(m) is Polynomial}
    trees = {i: m for i, m in enumerate(models) if shortcut and type(m) is RegressionTree}
    if curves:
        basis, Q = polynomial_basis(x, list(curves.values()))
        mean = y.mean(axis=1, keepdims=True)
        terms = basis.at(x_new) * weights_on(Q, y - mean)[:, :, None]
        for index, curve in curves.items():
            fits[index] = mean + terms[:, 1 : curve.degree + 1].sum(axis=1)
    if not differ_only_in_depth(family := list(trees.values())):
        trees = {}
    for sample in range(len(x)) if trees else ():
        fits[list(trees), sample] = predictions_by_depth(family, x[sample], y[sample], x_new)
    for index in sorted(set(range(len(models))) - curves.keys() - trees.keys()):
        for sample in range(len(x)):
            fitted = fitted_copy(models[index], x[sample].copy(), y[sample].copy())
            fits[index, sample] = predictions_of(fitted, x_new.copy())
    return fits


def _choose(model: Any, problem: Problem, shortcut: bool) -> tuple[Method, Any]:
    """A method, and a key shared by the models that it can do together (None: on its own)."""
    if isinstance(model, Autoregression):
        return _backtests if shortcut else _refitted_backtests, "series"
    if problem.groups is not None and takes_groups(model):
        return _refits_with_groups, None
    if shortcut and type(model) is RegressionTree:
        model.check_settings()
        return _one_deep_tree, (model.min_leaf, model.leaf)
    # The identities need each fold to train on all the other rows, or up to a rolling origin.
    least_squares = shortcut and type(model) in _LEAST_SQUARES and not problem.folds.own_training
    if least_squares and can_share_a_fit(model, problem.features.shape[1]):
        return _one_fit, kin_of(model)
    return _refits, None


def _refits(
    models: list[Model], problem: Problem, with_training: bool, advance: Advance
) -> list[HeldOut]:
    (model,) = models
    # Checked once, and quicker to slice than a DataFrame.
    X = problem.features if type(model) in _LEAST_SQUARES else problem.X
    return [_looped(partial(refit_loop, model, X, problem.y), problem, with_training, advance)]


def _refits_with_groups(
    models: list[Model], problem: Problem, with_training: bool, advance: Advance
) -> list[HeldOut]:
    (model,) = models
    loop = partial(refit_loop_with_groups, model, problem.X, problem.y, problem.groups)
    return [_looped(loop, problem, with_training, advance)]


def _looped(loop: Loop, problem: Problem, with_training: bool, advance: Advance) -> HeldOut:
    y, train_mse = problem.y, None
    if with_training:
        every_row = np.arange(len(y))
        train_mse = mse(y, next(loop([(every_row, every_row)])))
    predictions = _collect(loop(problem.folds), advance, 1)
    return HeldOut(problem.observed - predictions, "refit", train_mse)


def _one_fit(
    models: list[Any], problem: Problem, with_training: bool, advance: Advance
) -> list[HeldOut]:
    X, y, folds = problem.features, problem.y, problem.folds
    # Putting the rows in fold order before the fit saves shuffling the much larger Q after it.
    if in_fold_order := folds.tests_each_row_once:
        fit = SharedFit.of(models, X.take(folds.rows, axis=0), problem.observed)
    else:
        fit = SharedFit.of(models, X, y)
    if folds.stretches is None:
        method, residuals = fit.left_out(folds, slice(None) if in_fold_order else folds.rows)
    else:
        method, residuals = fit.rolled(folds)
    loops = [partial(refit_loop, model, X, y) for model in models]
    _refit_unsafe_folds(residuals, loops, problem, advance)
    train_mse = fit.training_mse().tolist() if with_training else repeat(None)
    return list(map(HeldOut, residuals, repeat(method), train_mse))


def _refit_unsafe_folds(
    residuals: Floats, loops: Sequence[Loop], problem: Problem, advance: Advance
) -> None:
    """Fill in the folds that an identity left as NaN. There is a row and a loop for each model."""
    folds = problem.folds
    unsafe = {
        model: np.isnan(residuals[model, folds.edges[:-1]]).nonzero()[0].tolist()
        for model in np.isnan(np.vecdot(residuals, residuals)).nonzero()[0]
    }
    advance(len(loops) * len(folds) - sum(map(len, unsafe.values())))
    for model, numbers in unsafe.items():
        refitted = loops[model](folds[number] for number in numbers)
        for span, predictions in zip(map(folds.span, numbers), refitted, strict=True):
            residuals[model, span] = problem.observed[span] - predictions
            advance(1)


def _one_deep_tree(
    trees: list[RegressionTree], problem: Problem, with_training: bool, advance: Advance
) -> list[HeldOut]:
    X, y = problem.X, problem.y

    def predict(split: Split) -> Floats:
        train, test = split
        return predictions_by_depth(trees, take_rows(X, train), y[train], take_rows(X, test))

    fitted = predictions_by_depth(trees, X, y, X) if with_training else None
    predictions = _collect(map(predict, problem.folds), advance, len(trees))
    method = "deepest tree" if len(trees) > 1 else "refit"
    train_mse = repeat(None) if fitted is None else [mse(y, row) for row in fitted]
    return list(map(HeldOut, problem.observed - predictions, repeat(method), train_mse))


def _backtests(
    models: list[Autoregression],
    problem: Problem,
    with_training: bool,
    advance: Advance,
    shortcut: bool = True,
) -> list[HeldOut]:
    values, y, folds = problem.features, problem.y, problem.folds
    if not (folds.looks_forward and folds.trains_on_unbroken_stretches):
        raise ValueError(
            "A forecast must be trained on an unbroken stretch of the past: use "
            "cl.RollingOrigin(). To try other splits, fit cl.Linear() to cl.lag_table(...)."
        )
    column = scored_column(values, y)
    for model in models:
        model.check_settings(problem.series_length)
    start = max(model.memory for model in models)  # so that all are scored on the same rows
    results = []
    for model in map(fresh_copy, models):
        loop = partial(model.backtest, values, column)
        if shortcut and _is_rolling_least_squares(model, problem):
            inputs = model.training_inputs(values, np.arange(len(y)))
            fit = SharedFit.of([model.inner_model], inputs, y[model.memory :])
            method, residuals = fit.rolled(folds, skipped=model.memory)
            _refit_unsafe_folds(residuals, [loop], problem, advance)
            result = HeldOut(residuals[0], method)
        else:
            result = _looped(loop, problem, False, advance)
        if with_training:
            fitted = model.fitted_values(values, start)[:, column]
            result = replace(result, train_mse=mse(y[start:], fitted))
        results.append(result)
    return results


_refitted_backtests = partial(_backtests, shortcut=False)


def _is_rolling_least_squares(model: Autoregression, problem: Problem) -> bool:
    """Whether these are one-step forecasts, which are a line's predictions from the lag table."""
    if type(model) is not Autoregression or problem.folds.stretches is None:
        return False
    inner: Any = model.inner_model
    start, end = problem.folds.stretches[:, 0]
    is_line = type(inner) is not Polynomial and can_share_a_fit(inner, model.memory)
    # Without an intercept, a jump before a window would stand in for one.
    if not is_line or (np.size(model.jumps) and not inner.intercept):
        return False
    return bool(problem.folds.rows[0] == end and 0 < model.memory < end - start)


def _collect(predictions: Iterator[Floats], advance: Advance, fits_each: int) -> Floats:
    """Every fold's predictions, end to end."""
    collected: list[Floats] = []
    try:
        for fold in predictions:
            collected.append(fold)
            advance(fits_each)
    except ValueError as error:
        error.add_note(f"This was in fold {len(collected) + 1}. Row numbers count within it.")
        raise
    return np.concatenate(collected, axis=-1)
