"""A figure whose points can be dragged up and down, with no kernel.

A least-squares fit is linear in y, so the page needs only matrices from here and their products.
"""

import html
import json
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

from course_lib.stats.estimator import fresh_copy
from course_lib.stats.inputs import Floats, as_training_data
from course_lib.teaching.display import colors
from course_lib.teaching.display.figures import HEIGHT, WIDTH, publish_figure, render
from course_lib.teaching.display.live import assets_html, live_html
from course_lib.teaching.display.plots import plot_fit, plot_rows

MAX_ROWS = 60
READOUTS = ("rss", "residual", "pull", "left_out")
_CURVE_POINTS = 120
_HELP = (
    "Drag any point up or down. With a keyboard, press Tab to reach the ringed point. "
    "Then ↑ and ↓ move it, and ← and → choose another point."
)


def drag(
    models: Mapping[str, Any],
    x: ArrayLike,
    y: ArrayLike,
    alt: str,
    *,
    row: int = 0,
    readouts: Sequence[str] = READOUTS,
    **view: Any,
) -> None:
    """A panel for each titled least-squares model, which is refitted as a point is dragged.

    `row` is the point that starts with the ring. `readouts` are the numbers under each panel, and
    "left_out" also draws the fit without that point. `view` goes to `Axes.set`, as in `ylim=`.
    """
    table, target = as_training_data(x, y)
    if table.shape[1] != 1 or len(target) > MAX_ROWS:
        raise ValueError(f"A drag figure takes one predictor and at most {MAX_ROWS} rows.")
    if unknown := sorted({*readouts} - {*READOUTS}):
        raise ValueError(f"There is no readout {unknown[0]!r}. Choose among {READOUTS}.")
    places = table[:, 0]
    row = range(len(target))[row]

    size = (WIDTH + 1.5 * (len(models) > 1), HEIGHT)
    figure, axes = plt.subplots(1, len(models), figsize=size, sharey=True, squeeze=False)
    plt.close(figure)
    for ax, (title, model) in zip(axes[0], models.items(), strict=True):
        plot_rows(places, target, ax=ax).margins(y=0.4)
        ax.set(title=title, **view)
        ax.set_xlim(ax.get_xlim())
        plot_fit(fresh_copy(model).fit(table, target), ax.get_xlim(), ax)
        ax.scatter(places[row], target[row], s=170, facecolors="none", edgecolors=colors.TRUTH)
        ax.label_outer()

    first = axes[0, 0]
    left, right = first.get_xlim()
    grid = np.linspace(left, right, _CURVE_POINTS)
    data = {
        "x": places.tolist(),
        "y": target.tolist(),
        "grid": grid.tolist(),
        "row": row,
        "readouts": list(readouts),
        "across": _axis(first.xaxis),
        "up": _axis(first.yaxis),
        "colors": {"rows": colors.TRAIN, "fit": colors.MODEL, "leftOut": colors.TEST},
        "panels": [
            {"title": title, **_matrices(model, table, target, grid)}
            for title, model in models.items()
        ],
    }
    body = (
        f'<div class="wip-drag" role="group" aria-label="{html.escape(alt)}" '
        f'data-figure="{html.escape(json.dumps(data))}"><p>{_HELP}</p><div class="panels"></div>'
        '<p class="key"></p><button type="button">Put the points back</button></div>'
    )
    publish_figure(figure, render(figure), alt, live_html("figure", body, assets_html("drag")))


def _matrices(model: Any, table: Floats, y: Floats, grid: Floats) -> dict[str, Any]:
    """What to multiply y by for the curve, the fitted values and the left-out predictions."""
    fits = [fresh_copy(model).fit(table, unit) for unit in np.eye(len(y))]
    curve = np.transpose([fit.predict(grid[:, None]) for fit in fits])
    fitted = np.transpose([fit.predict(table) for fit in fits])
    if not np.allclose(fitted @ y, fresh_copy(model).fit(table, y).predict(table)):
        raise ValueError(f"A drag figure needs a plain least-squares model, not {model!r}.")
    leverage = np.diag(fitted)
    if leverage.max() > 1 - 1e-9:
        raise ValueError(f"{model!r} follows a row exactly. Use more rows or fewer parameters.")
    left_out = (fitted - np.diag(leverage)) / (1 - leverage[:, None])
    return {"curve": curve.tolist(), "fitted": fitted.tolist(), "leftOut": left_out.tolist()}


def _axis(axis: Any) -> dict[str, Any]:
    low, high = map(float, axis.get_view_interval())
    ticks = [[float(tick), f"{tick:g}"] for tick in axis.get_ticklocs() if low <= tick <= high]
    return {"low": low, "high": high, "ticks": ticks, "label": axis.get_label_text()}
