"""Grow trees greedily, a whole level at a time and without recursion."""

from dataclasses import dataclass, field
from itertools import count

import numpy as np

from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.trees.engine.leaves import ConstantLeaves
from course_lib.stats.trees.engine.nodes import Lines, Nodes, category_key
from course_lib.stats.trees.engine.sample import Groups, Integers, Sample
from course_lib.stats.trees.engine.search import LEFT, RIGHT, Search
from course_lib.stats.trees.engine.threads import Mapper

_SIDES = np.array([LEFT, RIGHT], dtype=np.int8)


def grow(
    sample: Sample, leaves: type[ConstantLeaves], max_depth: int | None, min_leaf: int, run: Mapper
) -> Nodes:
    """Every tree of the sample. A node is split unless it fits exactly or no cut is allowed."""
    record = _Record(sample)
    order, members, groups = sample.order, np.arange(len(sample.y)), Groups(sample.tree_sizes)
    side_of_node = _SIDES[:1]
    spaces = np.empty((2, order.size), dtype=np.intp)  # used in turn, as new memory is slow
    for depth in count():
        fits = leaves(sample, members, groups)
        first_node = record.add_level(fits)
        is_open = fits.improvable & (fits.counts >= 2 * min_leaf)
        nodes = is_open.nonzero()[0]
        if depth == max_depth or not len(nodes):
            break

        # Finished nodes' entries go nowhere, so a level costs only as much as it has left to do.
        sides = np.zeros(len(sample.y), dtype=np.int8)
        sides[members] = groups.spread(side_of_node * is_open)
        search = Search(sample, fits, nodes, groups.sizes.take(nodes), min_leaf)
        columns, positions = search.best_cuts(order, sides, spaces[depth % 2], run)
        if not len(columns):
            break

        order = search.order
        cut = search.groups.owner.take(positions)
        members, groups = _children(search, cut, columns, positions)
        record.add_splits(first_node + nodes.take(cut), columns, members, groups)
        side_of_node = _SIDES.repeat(len(cut))
    return record.nodes()


def _children(search: Search, cut: Rows, columns: Rows, positions: Rows) -> tuple[Rows, Groups]:
    """The entries of the cut nodes' left children and then their right ones, and their groups."""
    starts = np.concatenate([search.groups.starts.take(cut), positions + 1])
    ends = np.concatenate([positions + 1, search.groups.ends.take(cut)])
    children = Groups(ends - starts)
    flat_starts = starts + np.concatenate([columns, columns]) * search.order.shape[1]
    flat = children.spread(flat_starts - children.starts) + np.arange(len(children.owner))
    return search.order.take(flat), children


@dataclass
class _Record:
    """What growth has decided so far, a list item per level."""

    sample: Sample
    n_nodes: int = 0
    counts: list[Integers] = field(default_factory=list)
    means: list[Floats] = field(default_factory=list)
    lines: list[tuple[Floats, Floats, Floats]] = field(default_factory=list)
    splits: list[Rows] = field(default_factory=lambda: [np.empty((6, 0), dtype=np.intp)])
    named: list[Integers] = field(default_factory=lambda: [np.empty(0, dtype=np.int64)])

    def add_level(self, fits: ConstantLeaves) -> int:
        """Number the level's nodes, and return the first number."""
        self.counts.append(fits.counts)
        self.means.append(fits.means)
        if fits.lines is not None:
            self.lines.append(fits.lines)
        self.n_nodes += len(fits.means)
        return self.n_nodes - len(fits.means)

    def add_splits(self, parents: Rows, columns: Rows, members: Rows, children: Groups) -> None:
        n = len(parents)
        pairs = np.arange(2 * n).reshape(2, n)
        if self.sample.categorical:
            pairs = self._name_categories(parents, columns, members, children, pairs)
        yes, no = pairs + self.n_nodes
        last_left, first_right = members[children.ends[:n] - 1], members[children.starts[n:]]
        self.splits.append(np.array([parents, yes, no, columns, last_left, first_right]))

    def _name_categories(
        self, parents: Rows, columns: Rows, members: Rows, children: Groups, pairs: Rows
    ) -> Rows:
        """Let the smaller child say yes, so that a category it has not seen joins the larger."""
        is_categorical = self.sample.is_categorical[columns]
        n_left, n_right = self.sample.count(members, children).reshape(2, -1)
        pairs = np.where(is_categorical & (n_left > n_right), pairs[::-1], pairs)
        says_yes = np.zeros(pairs.size, dtype=bool)
        says_yes[pairs[0]] = is_categorical
        positions = children.spread(says_yes).nonzero()[0]
        split = children.owner[positions] % len(parents)
        codes = self.sample.values[columns[split], members[positions]]
        keys = category_key(parents[split], codes)
        # A category's entries lie together, so only the first of each need be sorted.
        self.named.append(np.sort(keys[np.diff(keys, prepend=-1) != 0]))
        return pairs

    def nodes(self) -> Nodes:
        parents, yes, no, columns, last_left, first_right = np.hstack(self.splits)

        def by_node(of_splits: np.ndarray) -> np.ndarray:
            of_nodes = np.zeros(self.n_nodes, dtype=of_splits.dtype)
            of_nodes[parents] = of_splits
            return of_nodes

        lines = [np.vstack(levels) for levels in zip(*self.lines, strict=True)]
        numeric = np.flatnonzero(~self.sample.is_categorical)
        children = np.arange(self.n_nodes).repeat(2).reshape(-1, 2)
        children[parents, 0], children[parents, 1] = yes, no
        return Nodes(
            children=children,
            column=by_node(columns),
            below=by_node(self.sample.values[columns, last_left]),
            above=by_node(self.sample.values[columns, first_right]),
            is_categorical=by_node(self.sample.is_categorical[columns]),
            named=np.concatenate(self.named),
            counts=np.concatenate(self.counts),
            means=np.concatenate(self.means),
            lines=Lines(numeric, *lines) if lines else None,
        )
