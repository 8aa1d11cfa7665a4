"""Figures that must look right whatever the learner's table holds."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from course_lib.stats.inputs import Floats
from course_lib.stats.validation.cross_validation import CrossValidation
from course_lib.teaching.display import colors
from course_lib.teaching.display.plots import legend_above, plot_rows
from course_lib.teaching.own_data.report import rounded


def plot_scores(
    scores: Mapping[str, CrossValidation], chosen: str, baseline: str, target: str
) -> None:
    """A bar for each model's RMSE. One that is far worse than the baseline is cut short."""
    errors = np.array([score.rmse for score in scores.values()])
    shades = [colors.MODEL if name == chosen else colors.VALIDATION for name in scores]
    _, ax = plt.subplots(figsize=(7.5, 3))
    bars = ax.barh(list(scores), errors.clip(max=2 * scores[baseline].rmse), color=shades)
    ax.bar_label(bars, [rounded(error) for error in errors], padding=4)
    ax.set(title=f"Chosen: {chosen}", xlabel=f"cross-validated RMSE of {target}")
    ax.margins(x=0.12)
    ax.invert_yaxis()


def plot_predictions(predicted: Floats, actual: pd.Series, target: str) -> None:
    """The test rows' targets against their predictions, round the line of no error."""
    _, ax = plt.subplots(figsize=(5.5, 4))
    plot_rows(predicted, actual, "test", ax)
    ends = [actual.min(), actual.max()]
    ax.plot(ends, ends, color=colors.TRUTH, linestyle="--", linewidth=1.2, label="no error")
    ax.set(xlabel=f"predicted {target}", ylabel=f"actual {target}")
    ax.locator_params(nbins=5)
    legend_above(ax)


def plot_calibration(probabilities: Floats, happened: Floats, threshold: float) -> None:
    """The share of yes in bands of similar probability, with the spread that chance gives it."""
    bands = int(np.clip(len(happened) // 50, 3, 10))
    edges = np.quantile(probabilities, np.linspace(0, 1, bands + 1)[1:-1])
    _, band, sizes = np.unique(
        np.digitize(probabilities, edges), return_inverse=True, return_counts=True
    )
    said, seen = (np.bincount(band, values) / sizes for values in (probabilities, happened))
    chance = 2 * np.sqrt(np.bincount(band, probabilities * (1 - probabilities)).clip(0)) / sizes
    top = min(1.0, 1.15 * max(said.max(), seen.max(), threshold))
    _, ax = plt.subplots(figsize=(6.5, 4))
    ax.plot([0, top], [0, top], color=colors.TRUTH, linestyle="--", lw=1.2, label="calibrated")
    ax.axvline(threshold, color=colors.BASELINE, linestyle=":", label="threshold")
    ax.errorbar(said, seen, chance, fmt="o", color=colors.VALIDATION, label="similar rows")
    ax.set(xlabel="predicted probability", ylabel="share that were yes")
    legend_above(ax)
