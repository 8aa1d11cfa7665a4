"""`refit_loop` with the folds side by side, for models that let go of the interpreter as they fit.

The plain loop stays the authority. It fits the first fold, and takes over again at the first
error, warning or surprise in the random numbers, so all of those come out as they would have.
"""

import copy
import warnings
from collections.abc import Iterable, Iterator
from contextvars import copy_context
from functools import partial
from itertools import islice
from time import perf_counter
from typing import Any, Self

import numpy as np

from course_lib.stats.estimator import fresh_copy
from course_lib.stats.inputs import Data, Floats
from course_lib.stats.refit import refit_loop
from course_lib.stats.splits import Split

SLOW_SECONDS = 0.03  # a quicker fit does not repay threads
MOST_CORES = 8  # each thread holds a fitted model
MOST_DRAWS = 2**14  # a fit that draws more is drawing for each row, so folds will differ
# scikit-learn takes another thread's change of the warning filters for a misuse of joblib.
_FALSE_ALARM = "sklearn.utils.parallel.delayed"


class _Stream(np.random.RandomState):
    """Stands in for NumPy's global generator: like that, it is shared by every copy of a model."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    @classmethod
    def from_global(cls) -> Self:
        stream = cls(copy.deepcopy(np.random.get_bit_generator()))  # type: ignore[attr-defined]
        stream.set_state(_global_state())
        return stream

    def draw(self, count: int) -> bytes:
        return self.randint(2**32, size=count, dtype=np.uint32).tobytes()


def threaded_loop(model: Any, X: Data, y: Floats, splits: Iterable[Split]) -> Iterator[Floats]:
    from joblib import cpu_count

    waiting, before, started = iter(splits), _Stream.from_global(), perf_counter()
    yield from refit_loop(model, X, y, islice(waiting, 1))
    is_slow, cores = perf_counter() - started > SLOW_SECONDS, min(cpu_count(), MOST_CORES)
    # A model without a seed must find the global generator where the folds before it left it.
    place = before.draw(MOST_DRAWS).find(_Stream.from_global().draw(2)) if is_slow else -1
    while cores > 1 and place >= 0 and (batch := list(islice(waiting, 8 * cores))):
        done = 0
        for predictions in _side_by_side(model, X, y, batch, place // 4, cores):
            done += 1
            yield predictions
        if done < len(batch):
            yield from refit_loop(model, X, y, batch[done:])
            break
    yield from refit_loop(model, X, y, waiting)


def _side_by_side(
    model: Any, X: Data, y: Floats, splits: list[Split], draws: int, cores: int
) -> Iterator[Floats]:
    """Each fold's predictions, for as long as they are sure to be those of the plain loop."""
    from concurrent.futures import ThreadPoolExecutor

    from sklearn import config_context, get_config

    settings, given = get_config(), model.get_params()
    unseeded = [name for name in given if name.endswith("random_state") and given[name] is None]
    streams = [_Stream.from_global() for _ in splits]
    for earlier_folds, stream in enumerate(streams):
        stream.draw(earlier_folds * draws)

    def fit(split: Split, stream: _Stream) -> tuple[Floats, Any, Any]:
        start = stream.get_state(legacy=False)
        seeded = fresh_copy(model).set_params(**dict.fromkeys(unseeded, stream))
        with config_context(**settings):
            return next(refit_loop(seeded, X, y, [split])), start, stream.get_state(legacy=False)

    turns = zip(splits, streams, strict=True)
    # One thread more than there are cores is better than a last fold that runs alone.
    threads = -(-len(splits) // max(len(splits) // cores, 1))
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        pool = ThreadPoolExecutor(threads)
        reached = untouched = _global_state()
        try:
            jobs = [pool.submit(copy_context().run, partial(fit, *turn)) for turn in turns]
            for job in jobs:
                if job.exception() or any(_FALSE_ALARM not in str(w.message) for w in heard):
                    return
                predictions, start, end = job.result()
                if not _same(start, reached) or not _same(untouched, _global_state()):
                    return
                reached = end
                yield predictions
        finally:
            pool.shutdown(cancel_futures=True)
            np.random.set_state(reached)  # noqa: NPY002


def _global_state() -> Any:
    return np.random.get_state(legacy=False)  # noqa: NPY002


def _same(state: Any, other: Any) -> bool:
    if isinstance(state, dict):
        return all(_same(state[key], other[key]) for key in state)
    return bool(np.array_equal(state, other))
