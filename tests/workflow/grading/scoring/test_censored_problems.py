"""Each problem that a real trial reports is retold as helpfully, without the hidden input."""

import inspect
import sys

import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching.exercise import Exercise
from course_lib.teaching.judging import check
from course_lib.teaching.problems import WORDING, Problem
from course_lib.workflow.grading.scoring.course_checks import censored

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
    verdict = check(EXERCISE, answer)
    own_lines = {line.strip() for line in inspect.getsource(sys.modules[__name__]).splitlines()}
    return verdict.message, censored(verdict.problem, EXERCISE, own_lines).in_words("f")


@pytest.mark.parametrize(
    "answer", [3, lambda x: print(x), lambda x: cl.mse([x], [x]), lambda x: np.ones(2).mean]
)
def test_the_checkers_fixed_sentences_are_kept(answer):
    problem, message = told(answer)
    assert message == problem


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (looks_it_up, "`f` stopped at `return {}[x]` with KeyError"),
        (uses_a_caret, "a power is `**`"),
        (misspells, "NameError: name 'xx' is not defined"),
        (names_it, "with NameError"),
        (lambda: 1, "Python said: TypeError"),
        (lambda x: type(str(x), (), {})(), "needs numbers or text"),
    ],
)
def test_an_error_is_named_without_its_message(answer, words):
    _, message = told(answer)
    assert words in message
    assert "9021" not in message


@pytest.mark.parametrize("kind", [*WORDING, str(HIDDEN)])
def test_no_field_of_a_forged_problem_carries_the_input(kind):
    forged = dict.fromkeys(vars(Problem("")), str(HIDDEN)) | {"kind": kind}
    assert "9021" not in censored(Problem.read(forged), EXERCISE, {"return x"}).in_words("f")


def with_a_note(x):
    error = ValueError(f"too few rows\nfor {x}")
    error.add_note("This was in fold 1")
    raise error


def test_an_error_with_a_note_is_whole_in_a_lesson_and_named_in_feedback():
    in_a_lesson, in_feedback = told(with_a_note)
    assert in_a_lesson.endswith(f"with ValueError: too few rows\nfor {HIDDEN}\nThis was in fold 1")
    assert in_feedback == "`f` stopped at `raise error` with ValueError"
