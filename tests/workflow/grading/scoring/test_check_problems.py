"""Each problem that a real trial reports is retold as helpfully, without the hidden input."""

import inspect
import sys

import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching.exercise import Exercise
from course_lib.workflow.grading.scoring.check_problems import retold

HIDDEN = 90210.5
EXERCISE = Exercise(
    name="f",
    reference=abs,
    probe=lambda answer, rng: answer(HIDDEN),
    mistakes=[],
    section="",
    forbids=["rmse", "mse"],
)


def looks_it_up(x):
    return {}[x]


def uses_a_caret(x):
    return x ^ 2


def misspells(x):
    return xx  # noqa: F821


def names_it(x):
    raise NameError(f"name 'x{x:.0f}' is not defined")


def told(answer):
    problem = EXERCISE.trial(0).run({"f": answer})["problem"]
    own_lines = {line.strip() for line in inspect.getsource(sys.modules[__name__]).splitlines()}
    return problem, retold(problem, EXERCISE, own_lines)


@pytest.mark.parametrize(
    "answer", [3, lambda x: print(x), lambda x: cl.mse([x], [x]), lambda x: np.ones(2).mean]
)
def test_the_checkers_fixed_sentences_are_kept(answer):
    problem, message = told(answer)
    assert message == problem


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (looks_it_up, "`f` stopped with KeyError, at your line `return {}[x]`."),
        (uses_a_caret, "a power is `**`"),
        (misspells, "NameError: name 'xx' is not defined"),
        (names_it, "stopped with NameError, at"),
        (lambda: 1, "could not call `f`, or could not use what it returned: it met TypeError."),
        (lambda x: type(str(x), (), {})(), "needs numbers or text"),
    ],
)
def test_an_error_is_named_without_its_message(answer, words):
    _, message = told(answer)
    assert words in message
    assert "9021" not in message
