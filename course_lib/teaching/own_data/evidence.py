"""The baseline for rows in time order, and what the final test shows against a baseline."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.validation.cross_validation import CrossValidation
from course_lib.teaching.own_data.report import cautions, interval, rmse_in_words, rounded
from course_lib.teaching.own_data.rows import blocks_of


class LatestValue:
    """Predict the last training row's target for every row."""

    def fit(self, X: Any, y: Any) -> "LatestValue":
        self.latest = np.asarray(y)[-1]
        return self

    def predict(self, X: Any) -> Floats:
        return np.full(len(X), self.latest)


@dataclass(frozen=True, eq=False)
class Evidence:
    """The chosen model's test error, and its gain over the baseline, each with an interval."""

    chosen: str
    baseline: str
    error: float
    baseline_error: float
    interval: Floats
    gain_interval: Floats
    blocks: Rows

    @property
    def verdict(self) -> str:
        least_gain, most_gain = self.gain_interval
        if self.chosen == self.baseline:
            return "No candidate was good enough in cross-validation to replace the baseline."
        if least_gain > 0:
            return "The model beats the baseline by more than the luck of the test rows explains."
        if most_gain < 0:
            return "The model was clearly worse than the baseline on the test rows. Do not use it."
        return "The test rows are too few or too varied to show that model and baseline differ."

    def in_words(self) -> dict[str, str]:
        """The report's last lines, by heading, where the error is an MSE."""
        baseline_rmse = rounded(self.baseline_error**0.5)
        return {
            "Test RMSE": rmse_in_words(self.error, self.interval),
            "Baseline": f"{baseline_rmse} on the same rows, using {self.baseline}.",
            "Verdict": self.verdict,
            "Limits": "This holds for rows like the test rows. It says nothing about causes.",
        } | cautions(self.error, self.baseline_error, self.blocks)


def weigh(
    chosen: str,
    baseline: str,
    losses: Mapping[str, pd.Series],
    scores: Mapping[str, CrossValidation],
    test: pd.DataFrame,
    working: pd.DataFrame,
    group: str | None,
    time: str | None,
) -> Evidence:
    """Weigh two models' `losses` on the test rows. Their `scores` are from the working rows."""
    blocks = blocks_of(test, group, time)
    cv_blocks = blocks_of(working.iloc[scores[chosen].folds.rows], group, time)
    cv_losses = scores[chosen].losses
    gains, cv_gains = losses[baseline] - losses[chosen], scores[baseline].losses - cv_losses
    return Evidence(
        chosen,
        baseline,
        error=losses[chosen].mean(),
        baseline_error=losses[baseline].mean(),
        interval=interval(losses[chosen], blocks, (cv_losses, cv_blocks), in_time=bool(time)),
        gain_interval=interval(gains, blocks, (cv_gains, cv_blocks), in_time=bool(time)),
        blocks=blocks,
    )
