from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from course_lib.stats.ensembles import Bagging
from course_lib.stats.trees import RegressionTree
from course_lib.teaching.display.tree_plots import draw_regions, draw_tree

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "price in $ per $^": rng.uniform(size=300),
        "district": rng.choice([f"district number {k}" for k in range(30)], 300),
    }
)
Y = rng.normal(size=300)


def new_axes(size=(7.5, 3.8)):
    return Figure(figsize=size, layout="constrained").subplots()


def assert_readable(ax):
    ax.figure.draw_without_rendering()
    boxes = [text.get_bbox_patch() for text in ax.texts if text.get_bbox_patch()]
    extents = [box.get_window_extent() for box in boxes]
    assert len(extents) >= 3
    assert not any(a.overlaps(b) for a, b in combinations(extents, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in extents for corner in box.corners())


@pytest.mark.parametrize("leaf", ["constant", "linear"])
def test_a_deep_tree_is_cut_off_before_its_labels_overlap(leaf):
    ax = draw_tree(RegressionTree(leaf=leaf).fit(TABLE, Y))
    plt.close(ax.figure)
    assert_readable(ax)
    assert any("leaves" in text.get_text() for text in ax.texts)


def test_labels_stay_apart_when_the_axes_shrink():
    ax = draw_tree(RegressionTree(3).fit(np.arange(64), np.arange(64)), new_axes())
    ax.figure.set_size_inches(3, 3)
    assert_readable(ax)


def test_yes_is_on_the_left():
    ax = draw_tree(RegressionTree(1).fit([1, 2, 3, 4], [10, 12, 30, 32]), new_axes())
    boxes = sorted((text.get_position(), text.get_text()) for text in ax.texts[:3])
    assert [label for _, label in boxes] == ["11\n2 rows", "x ≤\xa02.5?\n4 rows", "31\n2 rows"]


def test_every_branch_is_marked_and_no_mark_covers_another():
    ax = draw_tree(RegressionTree(3).fit(np.arange(8), np.arange(8)), new_axes())
    ax.figure.draw_without_rendering()
    marks = [text for text in ax.texts if text.get_text() in ("yes", "no")]
    assert [mark.get_text() for mark in marks] == ["yes", "no"] * 7
    extents = [mark.get_window_extent() for mark in marks]
    assert all(yes.x1 < no.x0 for yes, no in zip(extents[::2], extents[1::2], strict=True))
    assert not any(a.overlaps(b) for a, b in combinations(extents, 2))


def test_one_input_gives_steps_that_meet_at_the_threshold():
    x, y = [1, 2, 3, 4], [10, 12, 30, 32]
    ax = draw_regions(RegressionTree(1).fit(x, y), x, y, new_axes())
    (steps,) = (line for line in ax.lines if line.get_label() == "tree")
    assert_allclose(steps.get_ydata(), [11, 11, np.nan, 31, 31])
    assert_allclose(steps.get_xdata()[[1, 3]], 2.5)


def test_two_inputs_give_a_map_of_predictions():
    X, y = [[0, "a"], [0, "b"], [1, "a"], [1, "b"]], [1, 2, 10, 10]
    ax = draw_regions(RegressionTree().fit(X, y), X, y, new_axes())
    mesh, borders, points = ax.collections
    assert mesh.get_array().tolist() == [[1, 10], [2, 10]]
    assert sorted(text.get_text() for text in ax.texts) == ["1", "10", "2"]
    first, second, third, fourth = points.get_sizes()
    assert first < second < third == fourth
    assert len(borders.get_segments()) == 3
    assert [label.get_text() for label in ax.get_yticklabels()] == ["a", "b"]


def test_what_cannot_be_drawn_is_explained():
    X, y = np.eye(3), [1, 2, 3]
    with pytest.raises(ValueError, match="one or two inputs"):
        draw_regions(RegressionTree().fit(X, y), X, y)
    with pytest.raises(ValueError, match=r"models_\[0\]"):
        draw_tree(Bagging(RegressionTree(), 2).fit(X, y))
    with pytest.raises(ValueError, match="not been fitted"):
        draw_tree(RegressionTree())
