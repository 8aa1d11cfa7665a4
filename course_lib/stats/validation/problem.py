"""What a cross-validation is asked about: the data, and how to split them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np

from course_lib.stats.estimator import Model, describe, takes_groups
from course_lib.stats.groups import label_numbers
from course_lib.stats.indexes import check_labels_agree, check_time_order
from course_lib.stats.inputs import (
    Data,
    Floats,
    Rows,
    as_array,
    as_features,
    check_same_length,
    groups_of,
    take_rows,
)
from course_lib.stats.losses import Loss, as_loss
from course_lib.stats.probability import giving_probabilities
from course_lib.stats.series.autoregression import INSIDE_OUT, Autoregression
from course_lib.stats.series.horizon import check_lags_in_order, horizon_of
from course_lib.stats.series.lags import as_series
from course_lib.stats.splits import GroupKFold, HoldOut, KFold, RollingOrigin, StratifiedKFold
from course_lib.stats.validation.folds import Folds


@dataclass(frozen=True, eq=False)
class Problem:
    X: Data  # as it was given, so that a model can read a DataFrame's names and text
    y: Floats
    groups: Data
    cv: Any
    series_length: int  # of the whole data, when these rows are only a part of it
    horizon: int  # how far ahead y lies, if it is the target of a lag table
    loss: Loss

    @classmethod
    def of(
        cls, models: Sequence[Model], X: Data, y: Data, cv: Any, groups: Data, loss: Any = "squared"
    ) -> Self:
        """Check the arguments of a public function, and fill in those left out."""
        check_labels_agree(X=X, y=y, groups=groups, stratify=getattr(cv, "stratify", None))
        forecasts = [isinstance(model, Autoregression) for model in models]
        if all(forecasts):
            if cv is None and hasattr(y, "split"):
                y, cv = None, y
            if groups is not None:
                raise ValueError(
                    "A forecaster reads its rows as one series, so it cannot keep groups apart. "
                    "Score each group's series on its own, or give each a column."
                )
            X, y = _series_and_target(X, y)
            cv = RollingOrigin() if cv is None else cv
        elif any(forecasts):
            raise ValueError(
                "Compare an Autoregression only with others, such as cl.SameAsToday() or "
                "cl.Autoregression(memory, model=your_model)."
            )
        elif y is None or isinstance(y, RollingOrigin):
            raise ValueError(
                "y is missing: pass the values to predict after X. Only a forecaster takes a "
                f"series alone. {INSIDE_OUT}"
            )
        loss = as_loss(loss)
        target = loss.target(y)
        check_same_length(X, target)
        X = X if hasattr(X, "shape") else as_array(X, "X")
        horizon = 0 if all(forecasts) else horizon_of(X, y, lone_lag_counts=cv is None)
        if groups is not None:
            check_same_length(y=target, groups=groups)
            for model in models:
                _check_groups_get_through(model)
        elif horizon and cv is None:
            cv = RollingOrigin(horizon=horizon)
        if type(cv) is RollingOrigin:
            check_time_order(y, "y")
        return cls(X, target, groups, as_splitter(cv, groups, loss), len(target), horizon, loss)

    @cached_property
    def folds(self) -> Folds:
        if isinstance(self.cv, Folds):
            return self.cv
        folds = Folds.draw(self.cv, self.X, self.y, self.groups)
        if self.groups is not None and not folds.looks_forward:
            if type(self.cv) is not GroupKFold:
                _check_groups_stay_whole(folds, label_numbers(self.groups, "groups"))
            return folds  # whole groups are separate series
        if hasattr(self.X, "iloc") and type(self.cv) is not HoldOut and folds.looks_forward:
            check_time_order(self.X, "X")
        # One step ahead, no target overlaps another.
        if self.horizon > 1 and folds.gaps.min() < self.horizon:
            raise ValueError(
                f"y is the target of a lag table and lies {self.horizon} steps ahead, so these "
                "splits would train on values from after the forecast is made. "
                f"Use cl.RollingOrigin(horizon={self.horizon}), or leave cv out."
            )
        if self.horizon and self.groups is None and folds.looks_forward:
            check_lags_in_order(self.X, self.y)
        return folds

    @cached_property
    def features(self) -> Floats:
        return as_features(self.X)

    @cached_property
    def observed(self) -> Floats:
        """y on the test rows, fold by fold."""
        return self.y.take(self.folds.rows)

    def predictors(self, models: Sequence[Model]) -> Sequence[Model]:
        """The models, each predicting what the loss judges."""
        return [*map(giving_probabilities, models)] if self.loss.of_probabilities else models

    def within(self, rows: Rows, cv: Any) -> Self:
        """The same question about some of the rows."""
        groups = groups_of(rows, self.groups)
        return replace(self, X=take_rows(self.X, rows), y=self.y[rows], groups=groups, cv=cv)


def as_splitter(cv: Any, groups: Data, loss: Loss) -> Any:
    """A splitter or a list of splits. A number, or nothing, means that many folds, or the usual."""
    of_rows = StratifiedKFold if loss.of_probabilities else KFold
    folds = of_rows if groups is None else GroupKFold
    if cv is None:
        return folds()
    if isinstance(cv, Integral):
        return folds(int(cv))
    if isinstance(cv, type):
        raise ValueError(f"{cv.__name__} is a kind of split. Make one: {cv.__name__}(...).")
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise ValueError(f"cv must be a way to split the rows, such as cl.KFold(10), not {cv!r}.")
    return cv


def _check_groups_stay_whole(folds: Folds, groups: Rows) -> None:
    if any(np.isin(groups[test], groups[train], kind="table").any() for train, test in folds):
        raise ValueError(
            "These splits would put rows of one group on both sides. "
            "Use cl.GroupKFold, or leave groups out."
        )


def _check_groups_get_through(model: Model) -> None:
    if not takes_groups(model) and hasattr(model, "get_params"):
        for inner in filter(takes_groups, model.get_params().values()):
            raise ValueError(
                f"{describe(inner)} draws folds of its own, but the model around it would not "
                "pass the groups on. Put it on the outside, with a pipeline for each of its models."
            )


def _series_and_target(X: Data, y: Data) -> tuple[Floats, Data]:
    values = as_series(y if X is None else X)
    if y is None and values.shape[1] > 1:
        raise ValueError("With several series in X, pass the one to score as y.")
    return values, values if y is None else y
