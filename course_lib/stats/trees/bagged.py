"""Bagged trees, grown and asked many at a time. They equal the trees of the plain loop.

A row drawn three times is one entry of weight 3, and the columns are sorted once for all trees.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from course_lib.stats.inputs import Data, Floats, Rows
from course_lib.stats.trees.engine.nodes import Nodes
from course_lib.stats.trees.engine.sample import Integers, Sample
from course_lib.stats.trees.engine.threads import mapper
from course_lib.stats.trees.tree import RegressionTree

BATCH = 2**18  # cells of X, over all the trees that are grown in one pass
PREDICTIONS = 2**20  # held at a time


def grow_together(
    tree: RegressionTree, X: Data, y: Data, samples: Iterable[Rows]
) -> Iterator[RegressionTree]:
    """A copy of `tree`, which has constant leaves, fitted to each sample of row numbers."""
    encoding, features, target = tree.prepare(X, y)
    whole = Sample.of(features, target, tuple(encoding.categories), map)
    counts = np.array([np.bincount(rows, minlength=len(whole.y)) for rows in samples])
    cells = len(counts) * whole.values.size
    batches = np.array_split(counts, min(-(-cells // BATCH), len(counts)))

    def grow(batch: Integers) -> Nodes:
        return tree.grow(whole.redrawn(batch), map)

    settings = tree.get_params()
    with mapper(cells) as run:
        for nodes, batch in zip(run(grow, batches), batches, strict=True):
            for root in range(len(batch)):
                yield RegressionTree(**settings).adopt(nodes, encoding, root)


def predict_together(trees: Sequence[RegressionTree], X: Data) -> Iterator[Floats]:
    """The predictions of each tree from `grow_together`, in turn."""
    features = np.ascontiguousarray(trees[0].encoding_.encode(X))
    step = max(PREDICTIONS // len(features), 1)
    for _, same_batch in groupby(trees, key=lambda tree: id(tree.nodes_)):
        roots = [tree.root_ for tree in same_batch]
        indices = np.array([root.index for root in roots])
        for start in range(0, len(roots), step):
            yield from roots[0].nodes.predict(features, indices[start : start + step])
