"""The drawings that the lessons share. Each draws on `ax`, or a new figure, and returns it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_lib.stats.estimator import describe, show_setting, varied_setting
from course_lib.stats.losses import SQUARED
from course_lib.teaching.display import colors

if TYPE_CHECKING:
    from course_lib.stats.validation.decomposition import Decomposition
    from course_lib.stats.validation.selection import ErrorCurve

_ROLES = {
    "training": (colors.TRAIN, "o"),
    "validation": (colors.VALIDATION, "s"),
    "test": (colors.TEST, "^"),
}


def axes_or_new(ax: Axes | None) -> Axes:
    return plt.subplots()[1] if ax is None else ax


def legend_above(ax: Axes, **options: Any) -> None:
    """A legend in a row above the axes, where it can cover nothing."""
    place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.2, "borderpad": 0}
    spacing = {"ncols": 4, "columnspacing": 1, "handlelength": 1.6, "handletextpad": 0.5}
    ax.legend(**place | spacing | options)


def plot_rows(
    x: ArrayLike, y: ArrayLike, role: str = "training", ax: Axes | None = None, **style: Any
) -> Axes:
    """Rows as dots, in the colour and shape of their role: training, validation or test."""
    ax = axes_or_new(ax)
    color, marker = _ROLES[role]
    crowded = np.size(x) > 100
    look: dict[str, Any] = {"s": 12, "alpha": 0.45} if crowded else {"s": 26, "alpha": 0.9}
    look.update(color=color, marker=marker, label=f"{role} rows", linewidths=0)
    ax.scatter(x, y, **look | style)
    return ax


def plot_fit(model: Any, x: ArrayLike, ax: Axes | None = None, **style: Any) -> Axes:
    """A fitted model's curve across the range of x. However wild, it never stretches the y axis."""
    ax = axes_or_new(ax)
    grid = np.linspace(np.min(np.asarray(x)), np.max(np.asarray(x)), 400)
    if ax.has_data():
        ax.set_ylim(ax.get_ylim())
    ax.plot(grid, model.predict(grid[:, None]), **_line_style(style, color=colors.MODEL))
    return ax


def plot_truth(population: Any, ax: Axes | None = None, **style: Any) -> Axes:
    """The true curve of a simulated population."""
    ax = axes_or_new(ax)
    grid = population.grid()
    style = _line_style(style, color=colors.TRUTH, linestyle="--", linewidth=1.4, label="truth")
    ax.plot(grid, population.truth(grid), **style)
    return ax


def plot_errors(
    x: ArrayLike,
    ax: Axes | None = None,
    *,
    noise: float | None = None,
    legend: bool = True,
    **errors: ArrayLike,
) -> Axes:
    """Curves of `training=`, `validation=` and `test=` MSE against x, above the noise floor."""
    ax = axes_or_new(ax)
    curves = {role: np.asarray(values, dtype=float) for role, values in errors.items()}
    for role, values in curves.items():
        color, marker = _ROLES[role]
        ax.plot(x, values, color=color, marker=marker, label=f"{role} error")
    if noise is not None:
        ax.axhline(noise, color=colors.BASELINE, linestyle=":", linewidth=1.5, label="noise floor")
    top = max(_ceiling(values) for values in curves.values())
    ax.set(ylim=(0, top), ylabel="mean squared error")
    _whole_ticks(ax, x)
    if legend:
        legend_above(ax)
    return ax


def plot_error_curve(curve: "ErrorCurve", ax: Axes | None = None) -> Axes:
    """Training and cross-validated error for each model, with the lowest ringed."""
    ax = axes_or_new(ax)
    x = _model_axis(curve.models, ax)
    plot_errors(x, ax, training=curve.train_error, validation=curve.cv_error)
    if curve.loss is not SQUARED:
        ax.set(ylabel=curve.loss.name, ylim=sorted(ax.get_ylim()))  # a cost can be negative
        ax.autoscale(axis="y")
    best = int(np.nanargmin(curve.cv_error))
    ax.scatter(x[best], curve.cv_error[best], s=190, facecolors="none", edgecolors=colors.TRUTH)
    return ax


def plot_decomposition(parts: "Decomposition", ax: Axes | None = None) -> Axes:
    """Noise, bias² and variance stacked into each model's expected error."""
    ax = axes_or_new(ax)
    x = _model_axis(parts.models, ax)
    layers = [
        ("noise", np.full(len(x), parts.noise), colors.NOISE),
        ("bias²", parts.bias_squared, colors.BIAS),
        ("variance", parts.variance, colors.VARIANCE),
    ]
    total = np.zeros(len(x))
    width = 0.8 * np.min(np.diff(np.sort(x))) if len(x) > 1 else 0.8
    for label, heights, color in layers:
        ax.bar(x, heights, width, bottom=total, color=color, label=label)
        total = total + heights
    ax.set(ylim=(0, _ceiling(total)), ylabel="expected squared error")
    _whole_ticks(ax, x)
    legend_above(ax)
    return ax


def plot_splits(cv: Any, n: int, ax: Axes | None = None, groups: ArrayLike | None = None) -> Axes:
    """One strip for each split of n rows, showing which rows train and which are held out."""
    ax = axes_or_new(ax)
    splits = list(cv.split(np.zeros((n, 1)), np.zeros(n), groups))
    roles = np.zeros((len(splits), n))
    for strip, (train, held_out) in zip(roles, splits, strict=True):
        strip[train], strip[held_out] = 1, 2
    palette = {"unused": "#EEEEEE", "training": colors.TRAIN, "held out": colors.VALIDATION}
    edges = np.arange(n + 1) - 0.5, np.arange(len(splits) + 1) + 0.5
    lines: dict[str, Any] = {"edgecolors": "white", "linewidth": 1.5 if n <= 60 else 0}
    ax.pcolormesh(*edges, roles, cmap=ListedColormap([*palette.values()]), vmin=0, vmax=2, **lines)
    ax.set(xlabel="row", ylabel="split", ylim=(len(splits) + 0.5, 0.5))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    used = [Patch(color=c, label=k) for role, (k, c) in enumerate(palette.items()) if role in roles]
    legend_above(ax, handles=used)
    return ax


def _line_style(chosen: dict[str, Any], **defaults: Any) -> dict[str, Any]:
    return defaults | normalize_kwargs(chosen, Line2D)


def _ceiling(errors: np.ndarray) -> float:
    """The top of an error axis: the simplest model shows, and a wild one leaves the picture."""
    finite = errors[np.isfinite(errors)]
    in_view = max(3 * finite.min(), min(finite[0], 30 * finite.min()), np.median(finite) / 10)
    return float(1.15 * min(finite.max(), in_view)) or 1.0


def _whole_ticks(ax: Axes, x: ArrayLike) -> None:
    values = np.asarray(x)
    if values.dtype.kind in "iu" and type(ax.xaxis.get_major_locator()).__name__ == "AutoLocator":
        ax.xaxis.set_major_locator(MaxNLocator(nbins=min(len(values) + 1, 12), integer=True))


def _model_axis(models: Sequence[Any], ax: Axes) -> np.ndarray:
    """Place models by the one setting in which they differ, or else in order, by name."""
    places = np.arange(len(models))
    name, values = varied_setting(models) or ("", [])
    if not name:
        ax.set_xticks(places, list(map(describe, models)), rotation=20, ha="right")
        return places
    ax.set_xlabel(name.replace("_", " "))
    if np.array(values).dtype.kind in "iu" and len(set(np.diff(values))) == 1:
        return np.array(values)
    ax.set_xticks(places, list(map(show_setting, values)))
    return places
