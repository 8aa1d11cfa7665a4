"""The one place that chooses between a plain loop and a shortcut.

Shortcuts go by a model's exact type, because a subclass may fit in some other way.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from course_lib.stats.estimator import Model, fitted_copy, predictions_of
from course_lib.stats.inputs import Data, Floats, Rows, groups_of, take_rows
from course_lib.stats.linear.models import Linear, Ridge
from course_lib.stats.linear.polynomial import Polynomial
from course_lib.stats.linear.rank_warning import one_rank_warning
from course_lib.stats.progress_line import progress
from course_lib.stats.series.autoregression import Autoregression
from course_lib.stats.trees.bagged import grow_together, predict_together
from course_lib.stats.trees.tree import RegressionTree
from course_lib.stats.validation.problem import Problem
from course_lib.stats.validation.shortcuts.ensemble_loops import side_by_side_loop
from course_lib.stats.validation.shortcuts.for_simulation import Simulation
from course_lib.stats.validation.shortcuts.for_validation import Outcome, Validation

PENALTY_DECADES = 12  # penalties further apart than this would lose digits in one fit

# A method gives a result for each model of a family: those with the same method and the same key.
Choice: TypeAlias = tuple[Callable[[list[Any]], Iterable[Any]], Hashable]


def held_out(
    models: Sequence[Model], problem: Problem, shortcut: bool, with_training: bool = False
) -> list[Outcome]:
    """Cross-validate every model on the same folds, sharing work where `shortcut` allows."""
    models = problem.predictors(models)
    with one_rank_warning(), progress(len(models) * len(problem.folds), "fits") as advance:
        job = Validation(models, problem, with_training, advance)
        return _by_family(models, [_to_validate(model, job, shortcut) for model in models])


def simulated_fits(
    models: Sequence[Model], x: Floats, y: Floats, x_new: Floats, shortcut: bool
) -> Floats:
    """Fit each model to each sample, a row of `x` and `y`: models × samples × `x_new`."""
    job = Simulation(x, y, x_new)
    return np.array(_by_family(models, [_to_simulate(model, job, shortcut) for model in models]))


def bagged_fits(
    model: Model, X: Data, y: Floats, groups: Data, samples: Iterable[Rows]
) -> Iterator[Model]:
    """A copy of the model fitted to each sample of row numbers."""
    if tree := _with_constant_leaves(model):
        return grow_together(tree, X, y, samples)
    return (
        fitted_copy(model, take_rows(X, rows), y[rows], groups_of(rows, groups)) for rows in samples
    )


def bagged_predictions(models: Sequence[Any], X: Data) -> Iterator[Floats]:
    """The predictions of each model from `bagged_fits`, in turn."""
    if all(map(_with_constant_leaves, models)):
        return predict_together(models, X)
    return (predictions_of(model, X) for model in models)


def _to_validate(model: Any, job: Validation, shortcut: bool) -> Choice:
    problem = job.problem
    if isinstance(model, Autoregression):
        model.check_settings(problem.series_length)
        if shortcut and _forecasts_by_one_line(model, problem):
            return job.by_updating_forecasts, None
        return job.by_refitting_forecasts, None
    if shortcut and type(model) is RegressionTree:
        return job.by_deepest_tree, _all_but_depth(model)
    if shortcut and (loop := side_by_side_loop(model, problem.X)):
        return partial(job.by_another_loop, loop), None
    if type(model) not in (Linear, Ridge, Polynomial):
        return job.by_refitting, None
    # The identities need each fold to train on all the other rows, or up to a rolling origin.
    if shortcut and not problem.folds.own_training:
        if type(model) is Polynomial and problem.features.shape[1] == 1:
            return job.by_one_fit, Polynomial
        if _is_line(model):
            model.check_settings()
            band = round(math.log10(model.penalty) / PENALTY_DECADES) if model.penalty else None
            return job.by_one_fit, (model.intercept, band)
    return job.by_refitting_on_an_array, None


def _to_simulate(model: Any, job: Simulation, shortcut: bool) -> Choice:
    if shortcut and type(model) is Polynomial:
        return job.by_one_basis, None
    if shortcut and type(model) is RegressionTree:
        return job.by_deepest_tree, _all_but_depth(model)
    return job.by_refitting, None


def _by_family(models: Sequence[Model], choices: list[Choice]) -> list[Any]:
    families: dict[Choice, list[int]] = {}
    for index, choice in enumerate(choices):
        families.setdefault(choice, []).append(index)
    results: dict[int, Any] = {}
    for (method, _), members in families.items():
        results.update(zip(members, method([models[index] for index in members]), strict=True))
    return [results[index] for index in range(len(models))]


def _all_but_depth(tree: RegressionTree) -> Hashable:
    tree.check_settings()
    return tree.min_leaf, tree.leaf


def _with_constant_leaves(model: object) -> RegressionTree | None:
    return model if type(model) is RegressionTree and model.leaf == "constant" else None


def _is_line(model: object) -> bool:
    """Standardising is left out, because it gives each fold its own penalty."""
    return type(model) is Linear or (type(model) is Ridge and not model.standardize)


def _forecasts_by_one_line(model: Autoregression, problem: Problem) -> bool:
    """Whether these are one-step forecasts, which are a line's predictions from the lag table."""
    inner: Any = model.inner_model
    if type(model) is not Autoregression or not _is_line(inner) or problem.folds.stretches is None:
        return False
    # Without an intercept, a jump before a window would stand in for one.
    if np.size(model.jumps) and not inner.intercept:
        return False
    start, end = problem.folds.stretches[:, 0]
    return bool(problem.folds.rows[0] == end and 0 < model.memory < end - start)
