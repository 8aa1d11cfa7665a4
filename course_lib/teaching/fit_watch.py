"""Which steps an answer fits, and to what: seen as the calls happen, under any spelling."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

from course_lib.teaching.probing import tracing

_FITS = ("fit", "fit_transform", "fit_resample")
_CUTS_FOLDS = ("cross_validate", "cross_val_predict")
_CONTAINERS = ("Pipeline", "ColumnTransformer", "FeatureUnion")
# These learn at most which columns and categories exist.
_HARMLESS = (
    "OneHotEncoder",
    "OrdinalEncoder",
    "LabelEncoder",
    "FunctionTransformer",
    "PolynomialFeatures",
    "Normalizer",
    "MissingIndicator",
)


def kind_of(step: Any) -> str:
    """What a step is called in a message, or "" if it learns no numbers."""
    name, module = type(step).__name__, type(step).__module__
    if name in _HARMLESS or not hasattr(step, "fit"):
        return ""
    if hasattr(step, "param_grid") or hasattr(step, "param_distributions"):
        return "search"
    if module.startswith("sklearn.feature_selection"):
        return "selector"
    if hasattr(step, "predict") and not hasattr(step, "transform"):
        return "model"
    if name in _CONTAINERS:
        return next(filter(None, map(kind_of, step.get_params().values())), "")
    if hasattr(step, "fit_resample"):
        return "oversampler"
    return "imputer" if "Imputer" in name else "scaler" if "Scaler" in name else "step"


@dataclass(frozen=True)
class Fit:
    kind: str
    rows: int
    copies: frozenset[Any]  # the values in the rows, if a tenth or more of them repeat another


@dataclass
class FitWatch:
    fits: list[Fit] = field(default_factory=list)  # those that no other step's fit made
    before_folds: str = ""  # the kind of the first step whose output was cut into folds
    _open: list[Any] = field(default_factory=list)
    _outputs: list[tuple[Any, Any]] = field(default_factory=list)

    def called(self, frame: FrameType) -> Any:
        code, given = frame.f_code, frame.f_locals
        if code.co_name in _CUTS_FOLDS:
            self._cutting(given.get("X"))
            return None
        if code.co_argcount < 2 or code.co_varnames[0] != "self":
            return None
        step, rows = given["self"], given[code.co_varnames[1]]
        if code.co_name in _FITS:
            if not self._open and kind_of(step):
                self.fits.append(_fit_of(step, rows))
            if hasattr(step, "cv") and kind_of(step) == "search":
                self._cutting(rows)
        self._open.append(step)
        frame.f_trace_lines = False
        return self._returned

    def _returned(self, frame: FrameType, event: str, result: Any) -> Any:
        if event == "return":
            step = self._open.pop()
            if "transform" in frame.f_code.co_name and self._in_plain_view():
                self._outputs = [*self._outputs[-20:], (result, step)]
        return self._returned

    def _cutting(self, rows: Any) -> None:
        if self._in_plain_view() and not self.before_folds:
            kinds = (kind_of(step) for output, step in self._outputs if output is rows)
            self.before_folds = next(filter(None, kinds), "")

    def _in_plain_view(self) -> bool:
        """Folds that a model such as RidgeCV cuts for itself are not the learner's doing."""
        return all(
            type(step).__name__ == "Pipeline" or hasattr(step, "param_grid") for step in self._open
        )


def _fit_of(step: Any, rows: Any) -> Fit:
    table = np.asarray(rows)
    if table.ndim == 0:  # a sparse matrix
        return Fit(kind_of(step), getattr(rows, "shape", [0])[0], frozenset())
    repeats = len({str(row) for row in table.tolist()}) <= 0.9 * len(table)
    return Fit(kind_of(step), len(table), frozenset(table.ravel() if repeats else ()))


@contextmanager
def watching_fits() -> Iterator[FitWatch]:
    watch, other = FitWatch(), sys.gettrace()
    watched = {*_FITS, *_CUTS_FOLDS, "transform"}

    def on_call(frame: FrameType, event: Any, argument: Any) -> Any:
        theirs = other(frame, event, argument) if other else None
        return watch.called(frame) if frame.f_code.co_name in watched else theirs

    with tracing(on_call):
        yield watch
