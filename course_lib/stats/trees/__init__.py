"""Regression trees. Start reading at `definition`, then `tree`."""

from course_lib.stats.trees.tree import RegressionTree

__all__ = ["RegressionTree"]
