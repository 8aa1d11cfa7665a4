"""`refit_loop` for scikit-learn's forests and boosters, with a fold on each core.

The plain loop stays the authority. It takes over at the first error, warning or surprise in the
random numbers, so all of those come out as they would have.
"""

import copy
import multiprocessing
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from itertools import islice
from time import perf_counter
from typing import Any, Self

import numpy as np

from course_lib.stats.estimator import fresh_copy
from course_lib.stats.inputs import Data, Floats
from course_lib.stats.refit import refit_loop
from course_lib.stats.splits import Split

MOST_CORES = 8  # each holds a fitted model
WORTH_PROCESSES = 4.0  # seconds of fitting; starting them takes under half of that
# scikit-learn takes another thread's change of the warning filters for a misuse of joblib.
_FALSE_ALARM = "sklearn.utils.parallel.delayed"
_seconds_without_processes = 0.0


@dataclass(frozen=True)
class _Fold:
    predictions: Floats
    start: Any  # the state of the random numbers before the fit
    end: Any


_Job = Callable[[], _Fold | None]


class _Stream(np.random.RandomState):
    """Stands in for NumPy's global generator: like that, it is shared by every copy of a model."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self


def loop_on_threads(
    draws: int, model: Any, X: Data, y: Floats, splits: Iterable[Split]
) -> Iterator[Floats]:
    """For models that let go of the interpreter as they fit. A fit should take `draws` numbers."""
    return _loop(_on_threads, model, X, y, draws, iter(splits))


def loop_in_processes(
    draws: int, model: Any, X: Data, y: Floats, splits: Iterable[Split]
) -> Iterator[Floats]:
    """For the others, once joblib's processes are running or would repay their start."""
    global _seconds_without_processes
    waiting = iter(splits)
    running = sum(p.name.startswith("LokyProcess") for p in multiprocessing.active_children())
    while running != _cores() and _seconds_without_processes < WORTH_PROCESSES:
        started = perf_counter()
        if not (fitted := list(refit_loop(model, X, y, islice(waiting, 1)))):
            return
        _seconds_without_processes += perf_counter() - started
        yield from fitted
    yield from _loop(_in_processes, model, X, y, draws, waiting)


def _loop(
    run: Callable[[list[_Job]], list[_Fold | None]],
    model: Any,
    X: Data,
    y: Floats,
    draws: int,
    waiting: Iterator[Split],
) -> Iterator[Floats]:
    from sklearn import get_config

    left: list[Split] = []
    while not left and _cores() > 1 and len(left := list(islice(waiting, 8 * _cores()))) > 1:
        # A model without a seed must find the global generator where the folds before it left it.
        bits, reached = copy.deepcopy(np.random.get_bit_generator()), _global_state()  # type: ignore[attr-defined]
        fit = partial(_fit, model, X, y, get_config(), bits, reached)
        folds = run([partial(fit, place * draws, split) for place, split in enumerate(left)])
        for fold in folds if _same(reached, _global_state()) else ():
            if fold is None or not _same(fold.start, reached):
                break
            reached, left = fold.end, left[1:]
            np.random.set_state(reached)  # noqa: NPY002
            yield fold.predictions
        np.random.set_state(reached)  # noqa: NPY002
    yield from refit_loop(model, X, y, left)
    yield from refit_loop(model, X, y, waiting)


def _fit(
    model: Any, X: Data, y: Floats, settings: Any, bits: Any, state: Any, skip: int, split: Split
) -> _Fold | None:
    from sklearn import config_context

    stream, given = _Stream(copy.deepcopy(bits)), model.get_params()
    stream.set_state(state)
    stream.randint(2**32, size=skip, dtype=np.uint32)
    start = stream.get_state(legacy=False)
    unseeded = [name for name in given if name.endswith("random_state") and given[name] is None]
    seeded = fresh_copy(model).set_params(**dict.fromkeys(unseeded, stream))
    with suppress(Exception), config_context(**settings):
        return _Fold(next(refit_loop(seeded, X, y, [split])), start, stream.get_state(legacy=False))
    return None


def _on_threads(jobs: list[_Job]) -> list[_Fold | None]:
    # One thread more than there are cores is better than a last fold that runs alone.
    threads = -(-len(jobs) // max(len(jobs) // _cores(), 1))
    contexts = [copy_context() for _ in jobs]

    def run_all() -> list[_Fold | None]:
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(lambda context, job: context.run(job), contexts, jobs))

    return _if_no_warning(run_all) or []


def _in_processes(jobs: list[_Job]) -> list[_Fold | None]:
    from joblib import Parallel, delayed

    pool = Parallel(_cores(), backend="loky", batch_size=1)
    return _if_no_warning(lambda: pool(delayed(_if_no_warning)(job) for job in jobs)) or []


def _if_no_warning(work: Callable[[], Any]) -> Any:
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        done = work()
    return done if all(_FALSE_ALARM in str(each.message) for each in heard) else None


def _cores() -> int:
    from joblib import cpu_count

    return min(int(cpu_count()), MOST_CORES)


def _global_state() -> Any:
    return np.random.get_state(legacy=False)  # noqa: NPY002


def _same(state: Any, other: Any) -> bool:
    if isinstance(state, dict):
        return all(_same(state[key], other[key]) for key in state)
    return bool(np.array_equal(state, other))
