"""What a cross-validation is asked about: the data, and how to split them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any, Self

from course_lib.stats.estimator import Model
from course_lib.stats.inputs import (
    Data,
    Floats,
    Rows,
    as_array,
    as_features,
    as_target,
    check_same_length,
    groups_of,
    take_rows,
)
from course_lib.stats.series.autoregression import Autoregression
from course_lib.stats.series.lags import as_series, check_horizon
from course_lib.stats.splits import GroupKFold, HoldOut, KFold, LeaveOneOut, RollingOrigin
from course_lib.stats.validation.folds import Folds


@dataclass(frozen=True, eq=False)
class Problem:
    X: Data  # as it was given, so that a model can read a DataFrame's names and text
    y: Floats
    groups: Data
    cv: Any
    series_length: int  # of the whole data, when these rows are only a part of it

    @classmethod
    def of(cls, models: Sequence[Model], X: Data, y: Data, cv: Any, groups: Data) -> Self:
        """Check the arguments of a public function, and fill in those left out."""
        forecasts = [isinstance(model, Autoregression) for model in models]
        if all(forecasts):
            if cv is None and hasattr(y, "split"):
                y, cv = None, y
            X, y = _series_and_target(X, y)
            cv = RollingOrigin() if cv is None else cv
        elif any(forecasts):
            raise ValueError(
                "Compare an Autoregression only with others, such as cl.SameAsToday() or "
                "cl.Autoregression(memory, model=your_model)."
            )
        elif y is None:
            raise ValueError("y is missing: pass the values to predict after X.")
        y = as_target(y)
        check_same_length(X, y)
        if groups is not None:
            check_same_length(y=y, groups=groups)
        X = X if hasattr(X, "shape") else as_array(X, "X")
        return cls(X, y, groups, as_splitter(cv, groups), len(y))

    @cached_property
    def folds(self) -> Folds:
        if type(self.cv) is RollingOrigin:
            check_horizon(self.X, self.y, self.cv.horizon)
        return Folds.draw(self.cv, self.X, self.y, self.groups)

    @cached_property
    def features(self) -> Floats:
        return as_features(self.X)

    @cached_property
    def observed(self) -> Floats:
        """y on the test rows, fold by fold."""
        return self.y.take(self.folds.rows)

    def within(self, rows: Rows, cv: Any) -> Self:
        """The same question about some of the rows."""
        groups = groups_of(rows, self.groups)
        return replace(self, X=take_rows(self.X, rows), y=self.y[rows], groups=groups, cv=cv)


def as_splitter(cv: Any, groups: Data) -> Any:
    """A splitter or a list of splits. A number, or nothing, means that many folds, or the usual."""
    folds = KFold if groups is None else GroupKFold
    if cv is None:
        return folds()
    if isinstance(cv, Integral):
        return folds(int(cv))
    if isinstance(cv, type):
        raise ValueError(f"{cv.__name__} is a kind of split. Make one: {cv.__name__}(...).")
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise ValueError(f"cv must be a way to split the rows, such as cl.KFold(10), not {cv!r}.")
    if groups is not None and type(cv) in (HoldOut, LeaveOneOut, KFold):
        raise ValueError(
            f"{cv!r} would put rows of one group on both sides of a split. "
            "Use cl.GroupKFold, or leave groups out."
        )
    return cv


def _series_and_target(X: Data, y: Data) -> tuple[Floats, Data]:
    values = as_series(y if X is None else X)
    if y is None and values.shape[1] > 1:
        raise ValueError("With several series in X, pass the one to score as y.")
    return values, values if y is None else y
