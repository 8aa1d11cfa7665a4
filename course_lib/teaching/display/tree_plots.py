"""Drawings of a fitted `RegressionTree`: its questions, and the regions that they cut out."""

import re
import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_hex
from matplotlib.text import Text

from course_lib.stats.display import count
from course_lib.stats.inputs import (
    Data,
    Floats,
    Rows,
    as_target,
    check_same_length,
    check_whole_number,
)
from course_lib.stats.trees import RegressionTree
from course_lib.stats.trees.rules import Node
from course_lib.teaching.display import colors
from course_lib.teaching.display.figures import WIDTH
from course_lib.teaching.display.plots import axes_or_new, plot_rows

MOST_LEVELS = 5
FONT_SIZES = (10, 9, 8)
GAP_ACROSS, GAP_DOWN = 11, 26  # points between the texts of neighbouring boxes
LINE_LENGTH, MOST_LINES = 24, 4  # of a question or a formula
MOST_EDGES = 500  # along one input; more could not be seen
MOST_TICKS = 12
SMALLEST_LABELLED = 0.12  # share of the axes that a region needs, each way, to hold its number
# Pale throughout, so that text and rows stand out against every shade.
SHADES = LinearSegmentedColormap.from_list("prediction", ["#F3FAF8", "#8AD2BF"])


def draw_tree(tree: RegressionTree, ax: Axes | None = None, max_depth: int | None = None) -> Axes:
    """The tree's questions from the top down, with yes to the left.

    It draws as many levels as can be read, up to `max_depth`. A dashed box stands for the rest.
    """
    _check_tree(tree)
    max_depth = MOST_LEVELS if max_depth is None else max_depth
    check_whole_number(max_depth, "max_depth", least=0)
    is_new = ax is None
    ax = axes_or_new(ax)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_axis_off()
    figure: Any = ax.figure
    if is_new:
        figure.set_size_inches(WIDTH, 1)
    figure.draw_without_rendering()  # settles the size of the axes
    width, height = _points(ax)

    depths = range(min(tree.depth_, max_depth, MOST_LEVELS), -1, -1)
    for depth, font_size in ((depth, size) for depth in depths for size in FONT_SIZES):
        boxes = _lay_out(tree.root_, depth, font_size, ax)
        needed = _level_heights(boxes).sum()
        if np.ptp(_extent(boxes)) <= width and (is_new or needed <= height):
            break
    if is_new:
        figure.set_size_inches(WIDTH, 1.15 * needed / 72 + 0.3)
    _draw_boxes(boxes, width, ax)
    ax.add_artist(_ShrinkToFit(ax, np.array([np.ptp(_extent(boxes)), needed]), font_size))
    return ax


def draw_regions(tree: RegressionTree, X: Data, y: Data, ax: Axes | None = None) -> Axes:
    """The rows, and what the tree predicts in each region of its one or two inputs."""
    _check_tree(tree)
    if (inputs := tree.encoding_.columns.count) > 2:
        raise ValueError(
            f"Regions can be drawn for one or two inputs, but this tree has {inputs}. "
            "Fit it to fewer columns, or use draw_tree."
        )
    features, target = tree.encoding_.encode(X), as_target(y)
    check_same_length(features, target)
    ax = axes_or_new(ax)
    edges = [_cell_edges(tree, column, features[:, column]) for column in range(inputs)]
    for column, axis in enumerate([ax.xaxis, ax.yaxis][:inputs]):
        axis.set_label_text(tree.encoding_.names[column], parse_math=False)
        if categories := tree.encoding_.categories.get(column):
            _name_ticks(axis, categories)
    y_name = "y" if getattr(y, "name", None) is None else str(y.name)
    draw = _draw_steps if inputs == 1 else _draw_map
    draw(tree, edges, features, target, y_name, ax)
    return ax


def _check_tree(tree: Any) -> None:
    if not isinstance(tree, RegressionTree):
        raise ValueError(
            f"Expected a fitted cl.RegressionTree, but got a {type(tree).__name__}. "
            "For one tree of an ensemble, pass ensemble.models_[0]."
        )
    tree.check_fitted()


@dataclass
class _Box:
    node: Node
    text: Text
    width: float  # all lengths are in points, gaps included
    height: float
    children: list["_Box"]
    level: int = 0
    x: float = 0


class _ShrinkToFit(Artist):
    """Shrinks the labels if the axes later lose room, say to a neighbour's colour bar."""

    zorder = 0

    def __init__(self, ax: Axes, needed: Floats, font_size: float) -> None:
        super().__init__()
        self.ax, self.needed, self.font_size, self.texts = ax, needed, font_size, list(ax.texts)

    def draw(self, renderer: Any) -> None:
        scale = min(1, *_points(self.ax) / self.needed)
        for text in self.texts:
            text.set_fontsize(scale * self.font_size)


def _points(artist: Any) -> Floats:
    """An artist's width and height in points."""
    return np.asarray(artist.get_window_extent().size * 72 / artist.figure.dpi)


def _lay_out(node: Node, depth: int, font_size: float, ax: Axes) -> list[_Box]:
    """Boxes down to `depth` below this node, its own first. Branches lie as close as they can."""
    text = Text(text=_label(node, is_last=depth == 0), size=font_size, parse_math=False)
    text.set_figure(ax.figure)
    width, height = _points(text)
    top = _Box(node, text, width + GAP_ACROSS, height + GAP_DOWN, [])
    if node.is_leaf or depth == 0:
        return [top]
    yes, no = (_lay_out(child, depth - 1, font_size, ax) for child in node.children)
    apart = max(a.x - b.x + (a.width + b.width) / 2 for a in yes for b in no if a.level == b.level)
    for boxes, shift in ((yes, -apart / 2), (no, apart / 2)):
        for box in boxes:
            box.x, box.level = box.x + shift, box.level + 1
    top.children = [yes[0], no[0]]
    return [top, *yes, *no]


def _label(node: Node, is_last: bool) -> str:
    if node.is_leaf:
        lines = re.split(r" (?=[-+] \d)", node.prediction)  # a term to a line
        lines = [re.sub("^-", "−", line.replace(" * ", " × ")) for line in lines]
    elif is_last:
        lines = [f"{node.n_leaves:,} leaves"]
    else:
        question = f"{node.question}?".replace(" <= ", " ≤\N{NO-BREAK SPACE}")
        lines = textwrap.wrap(question, LINE_LENGTH)
    if len(lines) > MOST_LINES:
        lines = [*lines[: MOST_LINES - 1], "…"]
    return "\n".join([*lines, count(node.n_rows, "row")])


def _extent(boxes: list[_Box]) -> Floats:
    """The left and right ends of the drawing."""
    sides = [box.x + side * box.width for box in boxes for side in (-0.5, 0.5)]
    return np.array([min(sides), max(sides)])


def _level_heights(boxes: list[_Box]) -> Floats:
    heights = np.zeros(max(box.level for box in boxes) + 1)
    np.maximum.at(heights, [box.level for box in boxes], [box.height for box in boxes])
    return heights


def _draw_boxes(boxes: list[_Box], width: float, ax: Axes) -> None:
    extent, heights = _extent(boxes), _level_heights(boxes)
    middles = 1 - (heights.cumsum() - heights / 2) / heights.sum()
    span = max(np.ptp(extent), width / 2)  # a narrow tree is spread out, but only so far
    shade = Normalize(min(box.node.mean for box in boxes), max(box.node.mean for box in boxes))
    for box in boxes:
        style: dict[str, Any] = {"boxstyle": "round,pad=0.35", "fc": "white", "ec": colors.BASELINE}
        if box.node.is_leaf:
            style |= {"fc": to_hex(SHADES(shade(box.node.mean))), "ec": colors.MODEL}
        elif not box.children:
            style |= {"linestyle": "--"}
        box.text.set(ha="center", va="center", bbox=style, in_layout=False)
        box.text.set_position((0.5 + (box.x - extent.mean()) / span, middles[box.level]))
        ax.add_artist(box.text).set_clip_on(False)
    _connect(boxes, ax)


def _connect(boxes: list[_Box], ax: Axes) -> None:
    """Join each box to its children, and mark each branch as yes or no."""
    line = {"arrowstyle": "-", "color": colors.BASELINE, "shrinkA": 0, "shrinkB": 0}
    top, bottom = (0.5, 1), (0.5, 0)
    marks = [("yes", (-3, 7), "right"), ("no", (3, 7), "left")]
    for box in boxes:
        for child, (answer, offset, side) in zip(box.children, marks, strict=False):
            ax.annotate("", top, bottom, child.text, box.text, line, zorder=1, in_layout=False)
            mark = ax.annotate(answer, top, offset, child.text, "offset points")
            mark.set(ha=side, style="italic", in_layout=False)


def _cell_edges(tree: RegressionTree, column: int, values: Floats) -> Floats:
    """Edges along one input, between which the tree never changes leaf."""
    if column in tree.encoding_.categories:
        return np.arange(min(values.min(), 0), len(tree.encoding_.categories[column]) + 1) - 0.5
    margin = 0.03 * np.ptp(values) or 0.5
    low, high = values.min() - margin, values.max() + margin
    nodes = tree.nodes_
    own = np.concatenate(nodes.levels(tree.root_.index))
    cuts = np.unique(nodes.threshold[own[~nodes.is_leaf[own] & (nodes.column[own] == column)]])
    if len(cuts) > MOST_EDGES:
        return np.linspace(low, high, MOST_EDGES)
    steady = np.linspace(low, high, 2 if nodes.lines is None else 200)
    return np.union1d(steady, cuts[(low < cuts) & (cuts < high)])


def _name_ticks(axis: Any, categories: list[Any]) -> None:
    shown = range(0, len(categories), -(-len(categories) // MOST_TICKS))
    names = [str(categories[code]) for code in shown]
    names = [name if len(name) <= LINE_LENGTH else f"{name[:LINE_LENGTH]}…" for name in names]
    is_crowded = axis.axis_name == "x" and len(names) * max(map(len, names)) > 40
    slant = {"rotation": 40, "ha": "right"} if is_crowded else {}
    axis.set_ticks(shown, names, parse_math=False, **slant)


def _cells(tree: RegressionTree, edges: list[Floats]) -> tuple[Any, Floats]:
    """The leaf and the prediction at the middle of each cell, indexed by input."""
    grids = np.meshgrid(*[side[:-1] / 2 + side[1:] / 2 for side in edges], indexing="ij")
    points = np.column_stack([grid.ravel() for grid in grids])
    rows = np.arange(len(points))
    leaves = tree.nodes_.leaves(points, rows, np.full_like(rows, tree.root_.index))
    predictions = tree.nodes_.predict_at(points, rows, leaves)
    return leaves.reshape(grids[0].shape), predictions.reshape(grids[0].shape)


def _draw_steps(
    tree: RegressionTree, edges: list[Floats], X: Floats, y: Floats, y_name: str, ax: Axes
) -> None:
    (sides,) = edges
    leaves, _ = _cells(tree, edges)
    plot_rows(X[:, 0], y, ax=ax)
    # Each cell is drawn from its left edge to its right: thinly where the leaf changes.
    x: Floats = np.column_stack([sides[:-1], sides[1:]]).reshape(-1, 1)
    heights = tree.nodes_.predict_at(x, np.arange(len(x)), leaves.repeat(2))
    changes = np.flatnonzero(np.diff(leaves)) + 1
    ax.plot(x, heights, color=colors.MODEL, lw=0.7)
    x, heights = np.insert(x, 2 * changes, np.nan), np.insert(heights, 2 * changes, np.nan)
    ax.plot(x, heights, color=colors.MODEL, lw=2.5, solid_capstyle="butt", label="tree")
    if len(changes) <= MOST_TICKS:
        for threshold in sides[changes]:
            ax.axvline(threshold, color=colors.NOISE, lw=1, ls=":", zorder=0)
    ax.set_xlim(sides[0], sides[-1])
    ax.set_ylabel(y_name, parse_math=False)


def _draw_map(
    tree: RegressionTree, edges: list[Floats], X: Floats, y: Floats, y_name: str, ax: Axes
) -> None:
    across, up = edges
    leaves, predictions = _cells(tree, edges)
    mesh = ax.pcolormesh(across, up, predictions.T, cmap=SHADES)
    corner = np.stack(np.meshgrid(across, up, indexing="ij"), axis=-1)
    upright = np.stack([corner[1:-1, :-1], corner[1:-1, 1:]], axis=2)[leaves[1:] != leaves[:-1]]
    level = np.stack([corner[:-1, 1:-1], corner[1:, 1:-1]], axis=2)[leaves[:, 1:] != leaves[:, :-1]]
    thickness = min(4 / tree.n_leaves_**0.5, 1)
    ax.add_collection(LineCollection([*upright, *level], colors=colors.TRUTH, lw=thickness))
    sizes = np.clip(8000 / len(y), 2, 28) * (0.15 + 1.6 * Normalize()(y))
    ax.scatter(X[:, 0], X[:, 1], s=sizes, c=colors.TRAIN, edgecolors="white", lw=0.3, zorder=3)
    bar = ax.figure.colorbar(mesh, ax=ax)
    bar.set_label(f"predicted {y_name}\n(point size: actual value)", parse_math=False)
    if tree.nodes_.lines is None:
        _label_regions(edges, leaves, predictions, ax)


def _label_regions(edges: list[Floats], leaves: Rows, predictions: Floats, ax: Axes) -> None:
    """Write each leaf's prediction in its roomiest cell, if there is room."""
    room = np.minimum.outer(*[np.diff(side) / np.ptp(side) for side in edges])
    style = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": colors.MODEL}
    for leaf in np.unique(leaves[room >= SMALLEST_LABELLED]):
        cell = np.unravel_index(np.argmax(room * (leaves == leaf)), room.shape)
        x, y = (side[at : at + 2].mean() for side, at in zip(edges, cell, strict=True))
        ax.text(x, y, f"{predictions[cell]:.4g}", ha="center", va="center", bbox=style, zorder=4)
