"""Is one model really better than another? Compare their losses row by row."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from course_lib.stats.display import Result, figure, negligible_error
from course_lib.stats.estimator import Model, as_models, describe
from course_lib.stats.groups import label_numbers
from course_lib.stats.inputs import Data, Floats, Rows, check_share
from course_lib.stats.linear.rank_warning import one_rank_warning
from course_lib.stats.losses import Costs
from course_lib.stats.refit import refit_loop_with_groups
from course_lib.stats.validation.cross_validation import CrossValidation, losses_of
from course_lib.stats.validation.folds import Folds
from course_lib.stats.validation.interval import (
    blocked_interval,
    effective_count,
    error_and_skew,
    stretches,
)
from course_lib.stats.validation.problem import Problem
from course_lib.stats.validation.shortcuts.choice import held_out

# benchmarks/verdicts.py measures what these five lead to.
FEWEST_BLOCKS = 2.5  # three of about equal size
ALIKE = 0.2  # a correlation between neighbouring rows that is too large to pass over
SHUFFLED_MEMORIES = 8  # in a stretch; longer than for forecasts, since folds learn from neighbours
SHARED = 1 / 3  # of the variance due to the training set
SHARED_BY_DECISIONS = 2  # one training row can tip a whole set of rows over the threshold


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """`difference` is the error of `a` minus that of `b`, so a negative one favours `a`.

    Where the data cannot support a verdict, `no_verdict` says why, and the interval has no ends.
    """

    a: CrossValidation
    b: CrossValidation
    differences: Floats  # of the losses, one for each of `a.rows`
    difference: float
    standard_error: float
    interval: tuple[float, float]
    level: float
    no_verdict: str | None

    @property
    def winner(self) -> Model | None:
        """The better model, or None if the interval includes no difference."""
        (low, high), negligible = self.interval, self._negligible
        return self.a.model if high < -negligible else self.b.model if low > negligible else None

    @property
    def _negligible(self) -> float:
        return negligible_error(self.a.observed) + 1e-10 * min(abs(self.a.error), abs(self.b.error))

    def __repr__(self) -> str:
        numbers = (self.a.error, self.b.error, self.difference, *self.interval)
        a, b, difference, low, high = (figure(number, self._negligible) for number in numbers)
        name = self.a.loss.name
        scores = f"{describe(self.a.model)}: {name} {a}\n{describe(self.b.model)}: {name} {b}\n"
        if self.no_verdict:
            return f"{scores}Difference {difference}\nNo verdict: {self.no_verdict}."
        verdict = "These rows cannot tell them apart."
        if self.winner is not None:
            verdict = f"{describe(self.winner)} predicts better."
        return (
            f"{scores}Difference {difference}, roughly {100 * self.level:g}% interval {low} to "
            f"{high}\n{verdict}"
        )


def compare(
    model_a: Model,
    model_b: Model,
    X: Data,
    y: Data = None,
    cv: Any = None,
    *,
    groups: Data = None,
    loss: Any = "squared",
    level: float = 0.95,
) -> Comparison:
    """Test two models on the same splits, and put an interval on the difference in error.

    Rows of one group, or close together in time, count as one block. The interval allows for a
    few huge losses, and for folds that share their training rows. With a single split, it is
    about the two models fitted to that split.
    """
    check_share(level, "level", such_as=0.95)
    models = as_models([model_a, model_b])
    problem = Problem.of(models, X, y, cv, groups, loss)
    a, b = (
        CrossValidation.of(model, problem, found.residuals, found.method)
        for model, found in zip(models, held_out(models, problem, shortcut=True), strict=True)
    )
    differences = a.losses - b.losses
    units = np.arange(len(problem.y)) if groups is None else label_numbers(groups, "groups")
    blocks, doubt = _independent_blocks(problem, units, a, b)
    if doubt:
        error, ends = np.inf, (-np.inf, np.inf)
    else:
        shared = _training_error(models, problem, units)
        untested = _untested_rows(models, problem, units)
        error, ends = blocked_interval(differences, blocks, level, shared, untested)
    return Comparison(a, b, differences, a.error - b.error, error, ends, level, doubt)


def _independent_blocks(
    problem: Problem, units: Rows, a: CrossValidation, b: CrossValidation
) -> tuple[Rows, str | None]:
    """A number shared by the tests that may move together, and why they are too few, if so.

    `units` numbers each row's group. Without groups, each row is its own.
    """
    folds = problem.folds
    blocks = _renumbered(units[folds.rows])
    doubt = "there are too few test rows"

    def by_row(values: Floats) -> Floats:
        return np.asarray(np.bincount(blocks, values) / np.bincount(blocks))

    if problem.groups is not None:
        doubt = "the test rows come from too few groups, or mostly from one or two"
    elif folds.looks_forward:
        blocks = stretches(by_row(a.losses - b.losses), int(folds.gaps.max()))[blocks]
        doubt = "the test period is too short for errors that last as long as these"
    elif _neighbours_are_alike(by_row(a.residuals)) and _neighbours_are_alike(by_row(b.residuals)):
        blocks = stretches(by_row(a.losses - b.losses), memories=SHUFFLED_MEMORIES)[blocks]
        doubt = (
            "neighbouring rows have much the same errors. If they are in time order, use "
            "cl.RollingOrigin(). If they come in groups, pass groups=. If they are only sorted, "
            "shuffle them"
        )
    return blocks, doubt if effective_count(blocks) < FEWEST_BLOCKS else None


def _neighbours_are_alike(residuals: Floats) -> bool:
    """Whether the order of the rows shows that they are not independent."""
    centred = (residuals - residuals.mean()) / (np.ptp(residuals) or 1)
    least = max(ALIKE, 2 / np.sqrt(len(centred)))
    return bool(centred[1:] @ centred[:-1] > least * (centred @ centred))


def _training_error(models: tuple[Model, ...], problem: Problem, units: Rows) -> float:
    """The standard error that comes of folds training on each other's test rows.

    The variance that the rows' spread leaves out lies between none and all of the variance that
    a row's difference owes to its training set. That is measured by dealing the folds twice
    more, and a share of it is added: little for steady models, more for unsteady ones.
    Yes/no decisions jump together, which that measure misses, so they get a multiple of it.
    """
    if len(problem.folds) == 1 or problem.folds.looks_forward:
        return 0
    count = int(units.max()) + 1
    k = int(np.clip(count // 2, 2, 5))
    deals: list[Floats] = []
    for seed in (1, 2):
        fold_of_row = (np.random.default_rng(seed).permutation(count) % k)[units]
        dealt = replace(problem, cv=Folds.dealt(fold_of_row, k), horizon=0)
        a, b = (
            losses_of(problem.loss, dealt.observed, found.residuals)
            for found in held_out(models, dealt, shortcut=True)
        )
        deals.append(np.bincount(dealt.folds.rows, a - b).astype(float))
    # Two training sets of a k-fold deal differ by 2 / k of what two fresh ones would.
    share = SHARED_BY_DECISIONS if isinstance(problem.loss, Costs) else SHARED
    return error_and_skew(deals[0] - deals[1], units)[0] * float(np.sqrt(share * k / 2))


def _untested_rows(
    models: tuple[Model, ...], problem: Problem, units: Rows
) -> tuple[Floats, Rows] | None:
    """After a single split, the differences on its training rows, with their blocks."""
    if len(problem.folds) > 1 or problem.folds.looks_forward:
        return None
    X, y, (train, _) = problem.X, problem.y, problem.folds[0]
    with one_rank_warning():
        a, b = (
            next(refit_loop_with_groups(model, X, y, problem.groups, [(train, train)]))
            for model in problem.predictors(models)
        )
    loss = problem.loss.of_rows
    return loss(y[train], a) - loss(y[train], b), _renumbered(units[train])


def _renumbered(numbers: Rows) -> Rows:
    """0, 1, 2, ... in the same order, with none skipped."""
    return np.asarray(np.cumsum(np.bincount(numbers) > 0)[numbers] - 1)
