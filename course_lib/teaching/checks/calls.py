"""Single calls of a function: recorded from a probe, and made again on other functions."""

import copy
import inspect
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from course_lib.teaching.plain import to_plain
from course_lib.teaching.probing import Trial, quiet, tracing

Function = Callable[..., Any]
Arguments = dict[str, Any]  # in order, under the reference's names for them
# New inputs, or a changed reference, can start a loop that never ends. Processor time, so
# that a busy machine gives the same diagnosis.
PATIENCE_SECONDS = 2.0


class OnePass(list[Any]):
    """The items of an argument that can be looped over only once."""


class _OutOfTime(BaseException):
    """Not an Exception, so the answer's own `except` lets it by."""


@dataclass(frozen=True)
class Call:
    arguments: Arguments
    expected: Any


@dataclass(frozen=True)
class Replay:
    """A probe that makes the given calls, for as long as patience lasts. It holds no result."""

    calls: Sequence[Arguments]

    def __call__(self, answer: Function, rng: np.random.Generator) -> list[Any]:
        results = []
        with patiently(answer):
            for arguments in self.calls:
                results.append(result_of(answer, arguments))
        return results


def record_calls(trial: Trial, reference: Function) -> list[Call]:
    """Each call that the trial's probe makes, with its right result."""
    made = []

    def recorder(*args: Any, **kwargs: Any) -> Any:
        given = inspect.signature(reference).bind(*args, **kwargs).arguments
        made.append({name: _kept(value) for name, value in given.items()})
        return reference(*_fresh(made[-1]))

    trial.trusted_result_of(recorder)
    with quiet():
        return [Call(arguments, result_of(reference, arguments)) for arguments in made]


def result_of(function: Function, arguments: Arguments) -> Any:
    """The plain result of a call on a copy of the arguments, or None if it fails."""
    with suppress(Exception):
        return to_plain(function(*_fresh(arguments)))
    return None


def steps_of(reference: Function, call: Call) -> dict[str, Any]:
    """The numbers that the reference names on its way, apart from those that it changes."""
    history: dict[str, list[Any]] = {}

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code is not reference.__code__:
            return None
        for name, value in frame.f_locals.items():
            if name not in call.arguments and isinstance(value, float | np.ndarray):
                history.setdefault(name, []).append(to_plain(value))
        return watch

    with quiet(), tracing(watch):
        result_of(reference, call.arguments)
    return {
        name: first
        for name, (first, *later) in history.items()
        if later == [first] * len(later) and first != call.expected and np.ndim(first) < 2
    }


@contextmanager
def patiently(function: Function) -> Iterator[None]:
    """Leave the block early if the function's own lines are still running when time is up."""
    own_names = getattr(inspect.unwrap(function), "__globals__", None)
    deadline = time.process_time() + PATIENCE_SECONDS

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_globals is not own_names:
            return None
        if time.process_time() > deadline:
            raise _OutOfTime
        return watch

    with tracing(watch), suppress(_OutOfTime):
        yield


def _kept(value: Any) -> Any:
    return OnePass(value) if isinstance(value, Iterator) else copy.deepcopy(value)


def _fresh(arguments: Arguments) -> list[Any]:
    copies = copy.deepcopy(list(arguments.values()))
    return [iter(value) if isinstance(value, OnePass) else value for value in copies]
