"""Forecast a series from its own past."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Real
from typing import Self

import numpy as np

from course_lib.stats.estimator import (
    FITTING_TO_A_TABLE,
    Estimator,
    Model,
    fitted_copy,
    predictions_of,
)
from course_lib.stats.indexes import check_carries_on
from course_lib.stats.inputs import Columns, Data, Floats, Rows, as_target, check_whole_number
from course_lib.stats.linear.models import Linear, LinearModel
from course_lib.stats.series.lags import as_series, check_long_enough, values_before
from course_lib.stats.splits import Split

INSIDE_OUT = (
    "Put the forecaster on the outside, as in cl.Autoregression(memory, model=cl.Bagging(...)), "
    "or fit the other model to cl.lag_table(series, memory)."
)


class Autoregression(Estimator):
    """Predict each value from the `memory` values before it, with `model` (by default a line).

    Given a table, each column is predicted from the past of all of them. More inputs can be
    added, all in terms of a row's position, counting from 0:

    - `trend`: the position itself.
    - `season`: a cycle of this many rows, with a level for each place in it or, given
      `harmonics`, that many smooth waves.
    - `jumps`: the positions at which the level shifts.

    >>> Autoregression(memory=1).fit([1, 2, 4, 8]).forecast(2).round(6)
    array([16., 32.])
    """

    def __init__(
        self,
        memory: int,
        model: Model | None = None,
        trend: bool = False,
        season: float | None = None,
        harmonics: int | None = None,
        jumps: Sequence[int] = (),
    ) -> None:
        self.memory = memory
        self.model = model
        self.trend = trend
        self.season = season
        self.harmonics = harmonics
        self.jumps = jumps

    def fit(self, series: Data, y: Data = None) -> Self:
        """Fit to a series or a table of them. `y` is the one that `predict` should return."""
        if FITTING_TO_A_TABLE.get():
            raise ValueError(
                f"{self!r} is inside another model, which would hand it rows as if they had no "
                f"order in time. {INSIDE_OUT}"
            )
        values = as_series(series)
        self.check_settings(len(values))
        self.scored_ = None if y is None else scored_column(values, y)
        self._fit_rows(values, np.arange(len(values)))
        self.columns_, self.history_ = Columns.of(series), values.copy()
        self.labelled_ = series.copy() if hasattr(series, "iloc") else None
        return self

    def forecast(self, steps: int) -> Floats:
        """The next values. Beyond the first step, forecasts stand in for what is not yet known."""
        self.check_fitted()
        check_whole_number(steps, "steps", least=1)
        path = self._paths(self.history_, np.array([len(self.history_)]), steps)
        return path[0, :, 0] if path.shape[2] == 1 else path[0, :, :]

    def predict(self, X: Data) -> Floats:
        """For rows that carry on where the fitted series ended, each one's forecast from before."""
        self.check_fitted()
        new = as_series(self.columns_.align(X))
        check_carries_on(self.labelled_, X)
        if np.array_equal(new, self.history_):
            raise ValueError(
                "These are the rows that it was fitted to, and predict takes the rows that follow "
                "them. To score it on one series, use cl.cross_validate(model, series)."
            )
        values = np.vstack([self.history_, new])
        ahead = self._paths(values, np.arange(len(self.history_), len(values)), 1)[:, 0]
        column = 0 if ahead.shape[1] == 1 else self.scored_
        return ahead if column is None else ahead[:, column]

    @property
    def intercept_(self) -> float | Floats:
        intercepts = np.array([line.intercept_ for line in self._lines()])
        return float(intercepts[0]) if len(intercepts) == 1 else intercepts

    @property
    def coef_(self) -> Floats:
        """The weight of each lag, lag 1 first. For several series: lag × predicted × predictor."""
        count = len(lines := self._lines())
        coef = np.array([line.coef_[: self.memory * count] for line in lines])
        return coef[0] if count == 1 else coef.reshape(count, self.memory, count).swapaxes(0, 1)

    def backtest(self, values: Floats, column: int, splits: Iterable[Split]) -> Iterator[Floats]:
        """Each split's forecasts, made as far ahead as its test rows begin after its training."""
        for train, test in splits:
            horizon = test.min() - train.max()
            self._fit_rows(values, train)
            yield self._paths(values, test - horizon + 1, horizon)[:, -1, column]

    def fitted_values(self, values: Floats, start: int) -> Floats:
        """One-step predictions for the rows from `start` on, from a fit to just those rows."""
        check_long_enough(len(values), start)
        self._fit_rows(values, np.arange(start - self.memory, len(values)))
        return self._paths(values, np.arange(start, len(values)), 1)[:, 0]

    @property
    def inner_model(self) -> Model:
        return Linear() if self.model is None else self.model

    def training_inputs(self, values: Floats, rows: Rows) -> Floats:
        """The inner model's X for a stretch of rows. This settles which jumps it measures."""
        check_long_enough(len(rows), self.memory)
        times = rows[self.memory :]
        # A jump outside the stretch cannot be measured from it.
        self.jumps_ = [jump for jump in np.atleast_1d(self.jumps) if times[0] < jump <= times[-1]]
        return self._inputs(values_before(values, times, self.memory), times)

    def check_settings(self, length: int) -> None:
        check_whole_number(self.memory, "memory", least=0)
        if self.harmonics is not None:
            check_whole_number(self.harmonics, "harmonics", least=1)
            if not isinstance(self.season, Real) or not 2 * self.harmonics < self.season < np.inf:
                raise ValueError("With harmonics, season must be more than twice their number.")
        elif self.season is not None:
            check_whole_number(self.season, "Without harmonics, season", least=2)
            if self.season > length:
                raise ValueError(f"A season of {self.season} rows is longer than the series.")
        for jump in np.atleast_1d(self.jumps).tolist():
            if jump not in range(1, length):
                raise ValueError(
                    f"A jump is a row's position, from 1 to {length - 1}, not {jump!r}. "
                    "For a year, subtract the series' first year."
                )

    def _fit_rows(self, values: Floats, rows: Rows) -> None:
        """Fit on a stretch of rows, of which the first `memory` serve only as inputs."""
        inputs = self.training_inputs(values, rows)
        model = self.inner_model if inputs.shape[1] else _Mean()
        targets = values[rows[self.memory :]].T
        self.models_ = [fitted_copy(model, inputs, target) for target in targets]

    def _paths(self, values: Floats, starts: Rows, steps: int) -> Floats:
        """Forecasts from each start, knowing only the rows before it: starts × steps × series."""
        lags = values_before(values, starts, self.memory)
        paths = np.empty((len(starts), steps, values.shape[1]))
        for step in range(steps):
            paths[:, step] = self._next_values(self._inputs(lags, starts + step))
            lags = np.hstack([paths[:, step], lags])[:, : lags.shape[1]]
        return paths

    def _next_values(self, inputs: Floats) -> Floats:
        return np.column_stack([predictions_of(model, inputs) for model in self.models_])

    def _inputs(self, lags: Floats, times: Rows) -> Floats:
        columns: list[Data] = [lags, times] if self.trend else [lags]
        if self.season and self.harmonics:
            angles = 2 * np.pi / self.season * np.outer(times, np.arange(1, self.harmonics + 1))
            columns += [np.sin(angles), np.cos(angles)]
        elif self.season:
            columns.append(times[:, None] % self.season == np.arange(1, self.season))
        return np.column_stack(columns + [times >= jump for jump in self.jumps_])

    def _lines(self) -> list[LinearModel]:
        self.check_fitted()
        lines = [model for model in self.models_ if isinstance(model, LinearModel)]
        if not lines:
            raise AttributeError(f"{self!r} has no coefficients. Its fits are in .models_.")
        return lines


class SameAsToday(Autoregression):
    """The baseline that forecasts no change.

    >>> SameAsToday().fit([3, 1, 4]).forecast(2)
    array([4., 4.])
    """

    def __init__(self) -> None:
        super().__init__(memory=1)

    def _fit_rows(self, values: Floats, rows: Rows) -> None:
        self.jumps_, self.models_ = [], []

    def _next_values(self, inputs: Floats) -> Floats:
        return inputs


class _Mean(LinearModel):
    """What is left of a line that has no inputs."""

    def fit(self, X: Data, y: Data) -> Self:
        self.intercept_, self.coef_ = float(np.mean(y)), np.empty(0)
        return self

    def predict(self, X: Data) -> Floats:
        return np.full(len(X), self.intercept_)


def scored_column(values: Floats, y: Data) -> int:
    """Which of the series is `y`."""
    target = as_target(y)
    for index, column in enumerate(values.T):
        if np.array_equal(column, target):
            return index
    raise ValueError(
        "An Autoregression makes its own lag table, so give it just the series. With a table "
        "of several series as X, y must be the column to score."
    )
