"""A figure is drawn once if it fits its canvas, and nothing of it is ever cut off."""

import base64
import io

import numpy as np
import pytest
from IPython.core.pylabtools import print_figure
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from course_lib.workflow.grading.sandbox.figures import as_png


def ink(png):
    grey = Image.open(io.BytesIO(base64.b64decode(png))).convert("L")
    return np.sum(255 - np.asarray(grey, dtype=int))


ADDITIONS = {
    "nothing": lambda ax: None,
    "a legend inside": lambda ax: ax.legend(),
    "a legend across the edge": lambda ax: ax.legend(loc=2, bbox_to_anchor=(1.05, 1)),
    "a legend outside": lambda ax: ax.legend(loc=2, bbox_to_anchor=(1.6, 1)),
    "long tick labels": lambda ax: ax.set_yticks([1, 2], ["a long   label", "and   another"]),
    "ticks on the right": lambda ax: (ax.yaxis.tick_right(), ax.set_yticks([1], ["a long one"])),
    "distant ticks": lambda ax: ax.tick_params(pad=90),
    "distant ticks on the right": lambda ax: (ax.yaxis.tick_right(), ax.tick_params("y", pad=90)),
    "a distant label": lambda ax: ax.set_xlabel("a label for the axis", labelpad=90),
    "a high title": lambda ax: ax.set_title("a title for the axes", loc="left", y=1.5),
    "a high heading": lambda ax: ax.figure.suptitle("a heading for the figure", y=1.3),
    "a note outside": lambda ax: ax.text(3, 1, "a note far to the right"),
    "a distant spine": lambda ax: ax.twinx().spines["right"].set_position(("outward", 99)),
    "other axes outside": lambda ax: ax.figure.add_axes((1.3, 0.2, 0.3, 0.3)),
    "an inset outside": lambda ax: ax.inset_axes((1.5, 0.2, 0.3, 0.3)),
    "polar axes": lambda ax: ax.figure.add_axes((0.9, 0.2, 0.4, 0.4), polar=True),
}


@pytest.mark.parametrize("addition", ADDITIONS)
def test_a_marker_sees_all_that_jupyter_shows(addition):
    figure = FigureCanvasAgg(Figure(figsize=(5, 4))).figure
    axes = figure.subplots()
    axes.plot([1, 2], label="a long name for a line")
    ADDITIONS[addition](axes)
    assert ink(as_png(figure)) == pytest.approx(ink(print_figure(figure, base64=True)), rel=0.02)


def test_the_ticks_of_a_figure_that_fits_are_not_measured_again(monkeypatch):
    figure = FigureCanvasAgg(Figure()).figure
    figure.subplots().set(title="A title", xlabel="x")
    monkeypatch.setattr(Figure, "get_tightbbox", None)
    assert ink(as_png(figure)) > 0


def test_an_empty_figure_shows_nothing():
    assert as_png(Figure()) is None
