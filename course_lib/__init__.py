"""Will It Predict? The library behind the lessons.

Importing it loads NumPy only. The teaching tools, which need matplotlib, load on first use.
"""

from importlib import import_module as _import_module
from typing import Any

from course_lib import teaching as _teaching
from course_lib.data.datasets import data_path, load
from course_lib.data.population import Population
from course_lib.data.tables.reader import read_table
from course_lib.stats.ensembles import Average, Bagging
from course_lib.stats.estimator import fresh_copy
from course_lib.stats.linear.models import Linear, Ridge
from course_lib.stats.linear.polynomial import Polynomial
from course_lib.stats.linear.rank_warning import RankWarning
from course_lib.stats.losses import Costs, QuantileLoss
from course_lib.stats.metrics import adjusted_r2, mae, mse, r2, residuals, rmse, rss
from course_lib.stats.prepared import Prepared
from course_lib.stats.series.autoregression import Autoregression, SameAsToday
from course_lib.stats.series.lags import lag_table
from course_lib.stats.splits import (
    GroupKFold,
    HoldOut,
    KFold,
    LeaveOneOut,
    RollingOrigin,
    StratifiedKFold,
)
from course_lib.stats.trees import RegressionTree
from course_lib.stats.validation.comparison import compare
from course_lib.stats.validation.cross_validation import cross_validate
from course_lib.stats.validation.decomposition import decompose
from course_lib.stats.validation.nested import nested_cross_validate
from course_lib.stats.validation.selection import error_curve

__all__ = [
    "Autoregression",
    "Average",
    "Bagging",
    "Costs",
    "GroupKFold",
    "HoldOut",
    "KFold",
    "LeaveOneOut",
    "Linear",
    "Polynomial",
    "Population",
    "Prepared",
    "QuantileLoss",
    "RankWarning",
    "RegressionTree",
    "Ridge",
    "RollingOrigin",
    "SameAsToday",
    "StratifiedKFold",
    "adjusted_r2",
    "compare",
    "cross_validate",
    "data_path",
    "decompose",
    "error_curve",
    "fresh_copy",
    "lag_table",
    "load",
    "mae",
    "mse",
    "nested_cross_validate",
    "r2",
    "read_table",
    "residuals",
    "rmse",
    "rss",
]

_IN_AN_ASSIGNMENT = ("repair_notebook", "score_notebook")


def __getattr__(name: str) -> Any:
    if name in _IN_AN_ASSIGNMENT:
        return getattr(_import_module("course_lib.workflow.learner.in_notebook"), name)
    if name not in _teaching_names():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_teaching, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_teaching_names(), *_IN_AN_ASSIGNMENT})


def _teaching_names() -> set[str]:
    return {*_teaching.HOMES, "colors"}
