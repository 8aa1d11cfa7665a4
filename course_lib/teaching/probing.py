"""Running a learner's answer and reporting what it did, as plain data."""

import functools
import io
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import asdict, dataclass
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from course_lib.teaching.checks.bytecode import (
    has_blanks,
    notebook_variables,
    own_functions,
    unused_arguments,
)
from course_lib.teaching.plain import NotPlain, to_plain
from course_lib.teaching.problems import Problem, crash

Probe = Callable[[Any, np.random.Generator], Any]
# Either {"result": plain data} or {"problem": a Problem's fields}; "blank" marks unfinished work.
# For a function, "unused" has the positions of arguments, and "outside" the names of variables.
Observation = dict[str, Any]

_LIBRARIES = ("course_lib.stats.", "sklearn.")


class _Unacceptable(BaseException):
    """Ends a trial with a Problem. Not an Exception, so the answer's own `except` lets it by."""


@dataclass(frozen=True)
class Trial:
    """A probe with its inputs fixed, ready to run wherever the answer lives."""

    name: str
    probe: Probe | None
    seed: int
    forbids: tuple[str, ...] = ()

    def run(self, namespace: Mapping[str, Any]) -> Observation:
        answer = namespace.get(self.name)
        if answer is None or answer is ...:
            return {"blank": True}
        seen: Observation = {"blank": has_blanks(answer)}
        if isinstance(answer, FunctionType):
            seen |= {"unused": unused_arguments(answer), "outside": notebook_variables(answer)}
        try:
            with quiet(), _forbidding(self.forbids):
                return seen | {"result": self.result_of(answer, keep_labels=True)}
        except NotImplementedError:
            return {"blank": True}
        except _Unacceptable as reason:
            problem = reason.args[0]
        except NotPlain as found:
            problem = Problem("not plain", str(found))
        except (Exception, SystemExit) as error:
            problem = crash(error, own_functions(answer))
        return seen | {"problem": asdict(problem)}

    def result_of(self, answer: Any, keep_labels: bool = False) -> Any:
        if self.probe is None:
            return to_plain(answer, keep_labels)
        if not callable(answer):
            raise _Unacceptable(Problem("not a function"))
        if isinstance(answer, FunctionType):
            answer = _insisting_on_a_result(answer)
        return to_plain(self.probe(answer, np.random.default_rng(self.seed)), keep_labels)

    def trusted_result_of(self, implementation: Any) -> Any:
        with quiet():
            return self.result_of(implementation if self.probe else implementation())


def _insisting_on_a_result(function: FunctionType) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if result is None:
            raise _Unacceptable(Problem("no return"))
        return result

    return call


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def quiet() -> Iterator[None]:
    # nbgrader gives no points to a cell that writes to stderr, even a harmless warning.
    with redirect_stdout(_Discard()), redirect_stderr(_Discard()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


@contextmanager
def _forbidding(names: tuple[str, ...]) -> Iterator[None]:
    """Watch calls as they happen, which sees through any alias or helper function."""

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        called = frame.f_code.co_qualname
        owner = called.partition(".")[0]
        if owner in names and frame.f_globals.get("__name__", "").startswith(_LIBRARIES):
            raise _Unacceptable(Problem("uses library", owner))

    with tracing(watch) if names else nullcontext():
        yield


@contextmanager
def tracing(watch: Callable[[FrameType, str, Any], Any]) -> Iterator[None]:
    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(previous)
