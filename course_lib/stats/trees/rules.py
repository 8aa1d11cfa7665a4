"""A grown tree in words: one node at a time, or as rules."""

import math
from dataclasses import dataclass
from typing import Any

from course_lib.stats.display import count
from course_lib.stats.inputs import check_whole_number
from course_lib.stats.trees.encoding import Encoding
from course_lib.stats.trees.engine.nodes import Nodes

DEEPEST_RULE = 100  # indentation alone grows as the square of the depth


class Text(str):
    """Text that a notebook shows line by line, without `print`."""

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True, eq=False)
class Node:
    """One node. A split has a `question` and two `children`; a leaf has neither."""

    nodes: Nodes
    encoding: Encoding
    index: int

    @property
    def is_leaf(self) -> bool:
        return bool(self.nodes.is_leaf[self.index])

    @property
    def n_rows(self) -> int:
        return int(self.nodes.counts[self.index])

    @property
    def n_leaves(self) -> int:
        return (sum(map(len, self.nodes.levels(self.index))) + 1) // 2

    @property
    def mean(self) -> float:
        return float(self.nodes.means[self.index])

    @property
    def children(self) -> tuple["Node", ...]:
        """The nodes for yes and for no, or nothing for a leaf."""
        indices = [] if self.is_leaf else self.nodes.children[self.index].tolist()
        return tuple(Node(self.nodes, self.encoding, index) for index in indices)

    @property
    def column(self) -> int | None:
        """The position in X of the column that is asked about."""
        return None if self.is_leaf else int(self.nodes.column[self.index])

    @property
    def threshold(self) -> float | None:
        """At a numeric split, values up to this say yes."""
        if self.is_leaf or self.nodes.is_categorical[self.index]:
            return None
        return float(self.nodes.threshold[self.index])

    @property
    def categories(self) -> list[Any] | None:
        """At a categorical split, the categories that say yes."""
        if self.column is None or self.threshold is not None:
            return None
        known = self.encoding.categories[self.column]
        return [known[code] for code in self.nodes.named_codes(self.index)]

    @property
    def question(self) -> str | None:
        if self.column is None:
            return None
        name = self.encoding.names[self.column]
        if (categories := self.categories) is not None:
            listed = ", ".join(map(str, categories))
            return f"{name} is {listed}" if len(categories) == 1 else f"{name} in {{{listed}}}"
        threshold = self.nodes.threshold[self.index]
        resolution = threshold - self.nodes.below[self.index]
        if math.isclose(threshold, float(f"{threshold:.6g}"), rel_tol=1e-12):
            resolution = min(resolution, abs(threshold) / 1e5)  # a short one is shown in full
        return f"{name} <= {_number(threshold, resolution)}"

    @property
    def prediction(self) -> str:
        """The node's mean, or the formula of its line."""
        if (lines := self.nodes.lines) is None:
            return _number(self.mean, self._resolution_of_means())
        slopes, centres = lines.slopes[self.index], lines.centres[self.index]
        at_centres = float(slopes @ centres)
        is_rounding = math.isclose(self.mean, at_centres, rel_tol=1e-12)
        formula = _number(0 if is_rounding else self.mean - at_centres)
        for slope, column in zip(slopes, lines.columns, strict=True):
            if slope:
                sign = "+" if slope > 0 else "-"
                formula += f" {sign} {_number(abs(slope))} * {self.encoding.names[column]}"
        return formula

    def _resolution_of_means(self) -> float:
        """A tenth of the topmost means' range, so that a y far from 0 shows its differences."""
        top = self.nodes.means[:64]
        return float(top.max() - top.min()) / 10

    def __repr__(self) -> str:
        return f"Node({self.question or f'predict {self.prediction}'}, {count(self.n_rows, 'row')})"


def rules(root: Node, max_depth: int | None) -> Text:
    if max_depth is not None:
        check_whole_number(max_depth, "max_depth", least=0)
    deepest = DEEPEST_RULE if max_depth is None else max_depth
    lines = []
    to_write: list[tuple[Node | str, int]] = [(root, 0)]
    while to_write:
        node, depth = to_write.pop()
        if isinstance(node, str):
            line = node
        elif node.is_leaf:
            line = f"predict {node.prediction}  ({count(node.n_rows, 'row')})"
        elif depth == deepest:
            line = f"... {node.n_leaves:,} leaves  ({count(node.n_rows, 'row')})"
        else:
            line = f"if {node.question}:"
            yes, no = node.children
            to_write += [(no, depth + 1), ("else:", depth), (yes, depth + 1)]
        lines.append("    " * depth + line)
    return Text("\n".join(lines))


def _number(value: float, resolution: float = 0) -> str:
    """Four significant digits, or as many more as it takes to be right to within `resolution`."""
    digits = 4
    if value and resolution > 0:
        digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(resolution)) + 1
    whole_digits = len(f"{abs(value):.0f}") if abs(value) < 1e15 else 0
    return f"{value:.{min(max(digits, whole_digits, 4), 17)}g}"
