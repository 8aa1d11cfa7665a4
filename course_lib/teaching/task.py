"""The check cell of an assignment: a visible check, and a hidden one that awards the points."""

import builtins
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

import numpy as np

import course_lib
from course_lib.data.variants import normalise_id, student_id_in
from course_lib.teaching.checks.agreement import ROUNDING, single_precision_floor
from course_lib.teaching.display.notices import show_notice, show_verdict
from course_lib.teaching.exercise import Exercise, derived_seed
from course_lib.teaching.judging import (
    Verdict,
    check_in,
    not_attempted,
)
from course_lib.teaching.plain import (
    brief,
    has_part,
    is_number,
    kind,
    part,
    same,
    settled,
    to_plain,
)
from course_lib.teaching.probing import Observation, Trial
from course_lib.teaching.problems import Problem

SEED_VARIABLE = "WILL_IT_PREDICT_SEED"


class NotAttempted(Exception):
    """Fails a check cell, as nbgrader needs, showing the message and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"Not attempted. {self}"]


class CheckFailed(Exception):
    """As NotAttempted, for an answer that fails its visible check."""

    def _render_traceback_(self) -> list[str]:
        return [f"Not yet. {self}"]


@dataclass
class Task:
    """One automatically graded answer, called `name` in the student's notebook.

    A function's visible check is that `example(answer)` equals `gives`. A value's is its `form`:
    `int`, `float`, `list`, a tuple of the allowed choices, or a dict of such forms.

    The example and the hidden check see `np` and `cl`, and none of the notebook's names, which
    the student can change.
    """

    name: str
    points: float
    example: Callable[[Any], Any] | None = None
    gives: Any = None
    form: Any = None
    _make_exercise: Callable[..., Exercise] | None = field(default=None, repr=False)

    def hidden(self, make_exercise: Callable[..., Exercise]) -> None:
        """Register the function that builds the hidden exercise for a student's ID.

        It may take a second argument: text made from the private seed, to draw hidden data with.
        """
        self._make_exercise = FunctionType(make_exercise.__code__, self.clean_names())

    @staticmethod
    def clean_names() -> dict[str, Any]:
        return {"__builtins__": builtins, "__name__": "hidden", "np": np, "cl": course_lib}

    def exercise(self, student_id: Any, seed: int | str = 0) -> Exercise:
        if self._make_exercise is None:
            raise LookupError(f"The task `{self.name}` has no hidden check.")
        arguments = (normalise_id(student_id), str(derived_seed(seed, f"{self.name}/hidden")))
        return self._make_exercise(*arguments[: self._make_exercise.__code__.co_argcount])

    def check(self) -> float | None:
        """Give the hidden check's points or, in a hand-out, run the visible check."""
        namespace = sys._getframe(1).f_globals
        if self._make_exercise is None:
            self.check_visibly(namespace)
            return None
        seed = os.environ.get(SEED_VARIABLE, "0")
        exercise = self.exercise(student_id_in(namespace), seed)
        verdict = check_in(exercise, namespace, seed)
        show_verdict(verdict)
        return self.points_for(verdict)

    def points_for(self, verdict: Verdict) -> float:
        return min(round(self.points * verdict.credit, 2), float(self.points))

    def check_visibly(self, namespace: Mapping[str, Any]) -> None:
        if self.example is None:
            self._check_form(namespace)
            passed = "has the right form. Whether it is right is checked when it is graded."
        else:
            self._check_example(namespace, self.example)
            passed = "passes this example. Grading tries it on other inputs."
        show_notice("Ready", f"`{self.name}` {passed}", "good")

    def _check_example(self, namespace: Mapping[str, Any], example: Callable[[Any], Any]) -> None:
        example = FunctionType(example.__code__, self.clean_names(), closure=example.__closure__)
        observation = Trial(self.name, lambda answer, rng: example(answer), 0).run(namespace)
        expected = to_plain(self.gives)
        floor = single_precision_floor(expected)
        got = settled(observation.get("result"), expected)
        if "result" in observation and same(got, expected, ROUNDING, floor):
            return
        self._require_result(observation)
        raise CheckFailed(
            f"On the example in this cell, `{self.name}` gives {brief(got)} "
            f"where {brief(expected)} is right."
        )

    def _check_form(self, namespace: Mapping[str, Any]) -> None:
        observation = Trial(self.name, None, 0).run(namespace)
        self._require_result(observation)
        if fault := _fault(settled(observation["result"], self.form), self.form, self.name):
            raise CheckFailed(fault)

    def _require_result(self, observation: Observation) -> None:
        if observation["blank"]:
            raise NotAttempted(not_attempted(self.name))
        if "problem" in observation:
            raise CheckFailed(Problem.read(observation["problem"]).in_words(self.name))


def _fault(value: Any, form: Any, name: str) -> str | None:
    """Why `value` does not have the form asked for, if it does not. Each rule is `same`'s."""
    if (
        form is not list
        and not isinstance(form, dict)
        and isinstance(value, list)
        and len(value) == 1
    ):
        return _fault(value[0], form, name)
    if isinstance(form, dict):
        if isinstance(value, dict) and all(has_part(value, key) for key in form):
            faults = (_fault(part(value, key), form[key], f"{name}[{key!r}]") for key in form)
            return next(filter(None, faults), None)
        if isinstance(value, dict):
            absent = next(key for key in form if not has_part(value, key))
            return f"`{name}[{absent!r}]` is missing."
        wanted = f"a dictionary with the keys {', '.join(map(repr, form))}"
    elif isinstance(form, tuple):
        if any(same(value, to_plain(choice), ROUNDING) for choice in form):
            return None
        wanted = f"one of {', '.join(map(repr, form))}"
    elif form is list:
        if isinstance(value, list):
            return None
        wanted = "a list or an array"
    else:
        is_usable = is_number(value) and np.isfinite(value)
        if is_usable and (form is float or same(value, round(value), 0)):
            return None
        wanted = "one number" if form is float else "a whole number"
    found = kind(value) if isinstance(value, list | dict | None) else brief(value)
    return f"`{name}` should be {wanted}, and it is {found}."
