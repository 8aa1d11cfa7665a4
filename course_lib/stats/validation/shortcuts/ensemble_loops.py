"""Which of scikit-learn's models gain from fitting folds side by side, and can safely do so."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from numbers import Number
from typing import Any

import numpy as np

from course_lib.stats.inputs import Data, Floats
from course_lib.stats.prepared import Prepared
from course_lib.stats.probability import ProbabilityOfYes

FEWEST_CELLS = 2000  # of X; on fewer, a fit holds the interpreter for most of its time
LEAST_WORK = 100_000  # cells × trees: a fit of about 30 ms
_HISTOGRAMS = "HistGradientBoosting"
_ENSEMBLES = ("RandomForest", "ExtraTrees", "GradientBoosting", _HISTOGRAMS)


def side_by_side_loop(model: object, X: Data) -> Callable[..., Iterator[Floats]] | None:
    """For a forest or booster with no part of the user's own, which may not be safe to move."""
    # A debugger, or a check that watches the fits, sees only this thread.
    if "sklearn.ensemble" not in sys.modules or sys.gettrace() or np.size(X) < FEWEST_CELLS:
        return None
    parts = list(_parts(model))
    if not all(map(_is_safe, parts)):
        return None
    ensembles = [part for part in parts if type(part).__name__.startswith(_ENSEMBLES)]
    unseeded = [part for part in ensembles if part.random_state is None]
    if np.size(X) * sum(map(_trees, ensembles)) < LEAST_WORK or any(map(_draws_rows, unseeded)):
        return None
    from course_lib.stats.validation.shortcuts import side_by_side

    # A tree takes one random number for its seed. A histogram booster takes two in all.
    draws = sum(2 if _uses_histograms(part) else _trees(part) for part in unseeded)
    if any(map(_uses_histograms, ensembles)):
        return partial(side_by_side.loop_in_processes, draws)
    return partial(side_by_side.loop_on_threads, draws)


def _uses_histograms(ensemble: object) -> bool:
    return type(ensemble).__name__.startswith(_HISTOGRAMS)


def _trees(ensemble: Any) -> int:
    count = ensemble.max_iter if _uses_histograms(ensemble) else ensemble.n_estimators
    return int(count) if isinstance(count, int | np.integer) else 0  # The fit will refuse it.


def _draws_rows(ensemble: Any) -> bool:
    """Then a fold's random numbers cannot be known until the folds before it have finished."""
    return type(ensemble).__name__.startswith("GradientBoosting") and (
        ensemble.subsample != 1 or ensemble.n_iter_no_change is not None
    )


def _parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, list | tuple):
        for item in value:
            yield from _parts(item)
    elif hasattr(value, "get_params") and _is_safe(value):
        yield from _parts([*value.get_params(deep=False).values()])


def _is_safe(part: Any) -> bool:
    if type(part).__module__.startswith("sklearn.") or type(part) in (Prepared, ProbabilityOfYes):
        return not any(getattr(part, name, None) for name in ("n_jobs", "verbose", "memory", "cv"))
    is_dtype = isinstance(part, type) and issubclass(part, np.generic)
    return is_dtype or isinstance(part, str | Number | list | tuple | slice | None)
