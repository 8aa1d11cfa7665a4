"""Single calls of a function: recorded from a probe, and made again on other functions."""

import copy
import inspect
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from course_lib.teaching.plain import to_plain
from course_lib.teaching.probing import Trial, quiet, tracing

Function = Callable[..., Any]
Arguments = dict[str, Any]  # in order, under the reference's names for them
# New inputs, or a changed reference, can start a loop that never ends. Processor time, so
# that a busy machine gives the same diagnosis.
PATIENCE_SECONDS = 2.0
MOST_ROUNDS = 4


class OnePass(list[Any]):
    """The items of an argument that can be looped over only once."""


class _OutOfTime(BaseException):
    """Not an Exception, so the answer's own `except` lets it by."""


@dataclass(frozen=True)
class Call:
    arguments: Arguments
    expected: Any
    code: str = ""  # the arguments as a learner would type them, if they can be shown


@dataclass(frozen=True)
class Replay:
    """A probe that makes the given calls, for as long as patience lasts. It holds no result."""

    calls: Sequence[Arguments]

    def __call__(self, answer: Function, rng: np.random.Generator) -> list[Any]:
        results = []
        if isinstance(answer, FunctionType):  # The trial's wrapper would end it at the first None.
            answer = answer.__wrapped__  # type: ignore[attr-defined]
        with patiently(answer):
            for arguments in self.calls:
                results.append(result_of(answer, arguments))
        return results


def record_calls(trial: Trial, reference: Function) -> list[Call]:
    """Each call that the trial's probe makes, with its right result."""
    made = []

    def recorder(*args: Any, **kwargs: Any) -> Any:
        made.append(arguments_of(reference, *args, **kwargs))
        return reference(*_fresh(made[-1]))

    trial.trusted_result_of(recorder)
    with quiet():
        return [Call(arguments, result_of(reference, arguments)) for arguments in made]


def arguments_of(reference: Function, /, *args: Any, **kwargs: Any) -> Arguments:
    """A copy of what a call passes.

    >>> arguments_of(lambda x, *rest: 0, 1, 2, 3)
    {'x': 1, 'rest[0]': 2, 'rest[1]': 3}
    """
    signature = inspect.signature(reference)
    arguments: Arguments = {}
    for name, value in signature.bind(*args, **kwargs).arguments.items():
        if signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL:
            arguments |= {f"{name}[{place}]": _kept(item) for place, item in enumerate(value)}
        else:
            arguments[name] = _kept(value)
    return arguments


def result_of(function: Function, arguments: Arguments) -> Any:
    """The plain result of a call on a copy of the arguments, or None if it fails."""
    with suppress(Exception):
        return to_plain(function(*_fresh(arguments)))
    return None


def seconds_for(function: Function, call: Call) -> float:
    started = time.process_time()
    result_of(function, call.arguments)
    return time.process_time() - started


def steps_of(reference: Function, call: Call) -> dict[str, list[Any]]:
    """The numbers that the reference names on its way: in a loop, those of each round."""
    history: dict[str, list[Any]] = {}
    latest: dict[str, Any] = {}
    given: list[Any] = []

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code is not reference.__code__:
            return None
        if event == "call":  # An argument's pieces are no steps, whatever they are then called.
            pieces = leaves(tuple(map(frame.f_locals.get, call.arguments)))
            given.extend(piece for piece in pieces if isinstance(piece, np.ndarray))
        for name, value in frame.f_locals.items():
            is_given = name in call.arguments or any(value is piece for piece in given)
            if not (is_given or name.startswith("_")) and _is_numbers(value):
                rounds = history.setdefault(name, [])
                if latest.get(name) is value:  # It is being filled in, so only the end matters.
                    rounds.pop()
                rounds.append(to_plain(value))
                latest[name] = value
        return watch

    with quiet(), tracing(watch):
        result_of(reference, call.arguments)
    known = [call.expected, *call.expected] if isinstance(call.expected, list) else [call.expected]
    return {
        name: rounds
        for name, rounds in history.items()
        if len(rounds) <= MOST_ROUNDS and (len(rounds) > 1 or rounds[0] not in known)
        if len(rounds) == 1 or type(latest[name]) is not int  # That would only count the rounds.
    }


def is_branch(value: Any) -> bool:
    """A list of numbers counts as one leaf, like an array."""
    if isinstance(value, list):
        return not all(isinstance(item, int | float) for item in value)
    return isinstance(value, tuple)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict) or is_branch(value):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def _is_numbers(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and all(isinstance(item, float) for item in value)
    return isinstance(value, int | float | np.integer | np.ndarray) and np.ndim(value) < 2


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
