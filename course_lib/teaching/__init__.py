"""Plots, explorers, checks, quizzes and each lesson's exercises.

Names load on first use, so that judging an answer does not wait for matplotlib.
"""

import importlib
from typing import Any

HOMES = {
    "Exercise": "exercise",
    "Mistake": "exercise",
    "Task": "task",
    "drag": "display.dragging",
    "draw_regions": "display.tree_plots",
    "draw_tree": "display.tree_plots",
    "explore": "display.explorer",
    "legend_above": "display.plots",
    "lesson": "guide",
    "plot_errors": "display.plots",
    "plot_fit": "display.plots",
    "plot_rows": "display.plots",
    "plot_splits": "display.plots",
    "plot_truth": "display.plots",
    "show": "display.figures",
    "source": "display.listings",
}


def __getattr__(name: str) -> Any:
    if name == "colors":
        return importlib.import_module(f"{__name__}.display.colors")
    if name not in HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{HOMES[name]}"), name)
