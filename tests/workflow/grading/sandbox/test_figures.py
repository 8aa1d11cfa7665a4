"""A figure is drawn once if it fits its canvas, and nothing of it is ever cut off."""

import base64
import io

import numpy as np
import pytest
from IPython.core.pylabtools import print_figure
from matplotlib.figure import Figure
from PIL import Image

from course_lib.workflow.grading.sandbox.shell import _as_png


def ink(png):
    grey = Image.open(io.BytesIO(base64.b64decode(png))).convert("L")
    return np.sum(255 - np.asarray(grey, dtype=int))


@pytest.mark.parametrize("anchor", [0, 1.05, 1.6])
def test_a_marker_sees_all_that_jupyter_shows(anchor):
    figure = Figure(figsize=(3, 2))
    axes = figure.subplots()
    axes.plot([1, 2], label="a long name for a line")
    axes.legend(loc="upper left", bbox_to_anchor=(anchor, 1))
    axes.set_xticks([])
    assert ink(_as_png(figure)) == pytest.approx(ink(print_figure(figure, base64=True)), rel=0.02)


def test_an_empty_figure_shows_nothing():
    assert _as_png(Figure()) is None
