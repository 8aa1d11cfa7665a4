"""Score the whole procedure of choosing a model, on rows that took no part in the choice."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from course_lib.stats.estimator import Model, as_models, describe
from course_lib.stats.indexes import check_labels_agree
from course_lib.stats.inputs import Data, Rows, take_rows
from course_lib.stats.linear.rank_warning import one_rank_warning
from course_lib.stats.progress_line import progress
from course_lib.stats.series.autoregression import Autoregression
from course_lib.stats.splits import HoldOut, RollingOrigin
from course_lib.stats.validation.cross_validation import HeldOutErrors
from course_lib.stats.validation.problem import Problem, as_splitter
from course_lib.stats.validation.selection import curve_of
from course_lib.stats.validation.shortcuts.choice import held_out


@dataclass(frozen=True, eq=False, repr=False)
class NestedCrossValidation(HeldOutErrors):
    """Errors on the outer test rows, and the model `chosen` in each outer fold."""

    chosen: tuple[Model, ...]

    def __repr__(self) -> str:
        counts = Counter(map(describe, self.chosen)).most_common()
        choices = "".join(f"\n  {count} × {name}" for name, count in counts)
        return f"Choosing, then testing: {self._scores()}\nChosen:{choices}"


def nested_cross_validate(
    models: Iterable[Model],
    X: Data,
    y: Data = None,
    outer: Any = None,
    inner: Any = None,
    *,
    groups: Data = None,
    loss: Any = "squared",
    standard_errors: float = 0,
    shortcut: bool = True,
) -> NestedCrossValidation:
    """In each `outer` fold, choose a model by `inner` splits of the training rows, and test it.

    `inner` is by default the same scheme as `outer`. The lowest inner error wins, or with
    `standard_errors=1` the simplest model within one standard error of it.

    >>> import course_lib as cl
    >>> x = np.arange(12)
    >>> nested_cross_validate([cl.Polynomial(1), cl.Polynomial(2)], x, x**2, cl.KFold(3))
    Choosing, then testing: MSE 0, RMSE 0, R² 1.000 on 12 test rows in 3 folds
    Chosen:
      3 × Polynomial(degree=2)
    """
    candidates = as_models(models)
    check_labels_agree(X=X, y=y, stratify=getattr(inner, "stratify", None))
    problem = Problem.of(candidates, X, y, outer, groups, loss)
    folds, inner = problem.folds, _inner_splitter(problem, inner)
    chosen, residuals = [], []
    with one_rank_warning(), progress(len(folds), "outer folds") as advance:
        for train, test in folds:
            curve = curve_of(
                candidates, _inner_problem(problem, train, inner, candidates), shortcut
            )
            chosen.append(
                curve.simplest_within(standard_errors=standard_errors)
                if standard_errors
                else curve.best
            )
            (found,) = held_out(chosen[-1:], replace(problem, cv=[(train, test)]), shortcut=False)
            residuals.append(found.residuals)
            advance(1)
    return NestedCrossValidation(
        folds, problem.observed, np.concatenate(residuals), problem.loss, tuple(chosen)
    )


def _inner_problem(problem: Problem, train: Rows, inner: Any, models: tuple[Model, ...]) -> Problem:
    if type(inner) is HoldOut and np.shape(inner.stratify)[:1] == problem.y.shape:
        inner = replace(inner, stratify=take_rows(inner.stratify, train))
    within = problem.within(train, inner)
    if isinstance(models[0], Autoregression) and train[0] > 0:
        # Jumps are counted from the start of the series, so a window must keep its positions.
        splits = [(train[known], train[test]) for known, test in within.folds]
        return problem.within(np.arange(train[-1] + 1), splits)
    return within


def _inner_splitter(problem: Problem, inner: Any) -> Any:
    if inner is None:
        inner = problem.cv
        if type(inner) is RollingOrigin:
            inner = replace(inner, min_train=None)  # the first outer fold has only that many rows
    inner = as_splitter(inner, problem.groups, problem.loss)
    if not hasattr(inner, "split"):
        raise ValueError("inner must be a splitter, such as cl.KFold(5), not a list of splits.")
    return inner
