"""Judging what an answer did against the reference and the known mistakes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

from course_lib.teaching.exercise import Exercise, Mistake
from course_lib.teaching.plain import (
    NotPlain,
    brief,
    is_rounded,
    kind,
    part,
    right_parts,
    same,
    to_plain,
)
from course_lib.teaching.problems import Problem

# A value that is typed in may be rounded to three significant figures.
ROUNDING = 5e-3
# A function may not round, but that is a small fault.
ROUNDED_CREDIT = 0.9


class Outcome(StrEnum):
    NOT_ATTEMPTED = "not attempted"
    WRONG = "wrong"
    RIGHT = "right"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    credit: float  # the share of the points, from 0 to 1
    message: str  # gives away no expected value; safe in graded feedback unless there is a problem
    mistake: str | None = None
    section: str = ""
    detail: str = ""  # shows what was expected: for lessons only
    problem: Problem | None = None  # why there was no result; it may quote the hidden inputs


def check(exercise: Exercise, answer: Any, seed: int | str = 0) -> Verdict:
    """Probe and judge in one process."""
    return judge(exercise, exercise.trial(seed).run({exercise.name: answer}), seed)


def judge(exercise: Exercise, observation: Any, seed: int | str = 0) -> Verdict:
    """The verdict on an observation, which may come from a process that is not trusted."""
    if not isinstance(observation, dict):
        observation = {}
    if "result" in observation:
        verdict = _judge_result(exercise, observation["result"], seed)
    else:
        problem = Problem.read(observation.get("problem"))
        message = problem.in_words(exercise.name)
        verdict = Verdict(Outcome.WRONG, 0.0, message, section=exercise.section, problem=problem)
    if observation.get("blank") and verdict.credit == 0:
        message = not_attempted(exercise.name)
        return Verdict(Outcome.NOT_ATTEMPTED, 0.0, message, section=exercise.section)
    return verdict


def not_attempted(name: str) -> str:
    return f"`{name}` is not filled in yet, or its cell has not been run."


def _judge_result(exercise: Exercise, result: Any, seed: int | str) -> Verdict:
    try:
        got = _essence(exercise, to_plain(result))
    except (NotPlain, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        message = f"`{exercise.name}` gave a result of another form than the task describes."
        return Verdict(Outcome.WRONG, 0.0, message, section=exercise.section)

    @cache
    def result_of(implementation: Any) -> Any:
        return _essence(exercise, exercise.trial(seed).trusted_result_of(implementation))

    expected = result_of(exercise.reference)
    # An exact match with a mistake outranks a match with the reference that needs rounding.
    for tolerance in sorted({exercise.tolerance, _loosest(exercise)}):
        if same(got, expected, tolerance):
            return Verdict(Outcome.RIGHT, 1.0, f"`{exercise.name}` is right.")
        for mistake in exercise.mistakes:
            if same(got, result_of(mistake.implementation), tolerance):
                credit = max(mistake.credit, _share(got, expected, _loosest(exercise)))
                return _diagnosed(exercise, [mistake], credit)
    return _unforeseen(exercise, got, result_of)


def _unforeseen(exercise: Exercise, got: Any, result_of: Callable[[Any], Any]) -> Verdict:
    """The verdict on a result that, taken whole, matches no known mistake."""
    expected, tolerance = result_of(exercise.reference), _loosest(exercise)
    credit = _share(got, expected, tolerance)
    if exercise.probe and is_rounded(got, expected):
        message = f"`{exercise.name}` is right, but rounded. Return the result unrounded."
        return Verdict(Outcome.WRONG, max(credit, ROUNDED_CREDIT), message)

    # The parts of a value are separate questions, so one answer can hold several mistakes.
    made, wrong = [], _wrong_parts(got, expected, tolerance)
    for mistake in () if exercise.probe else exercise.mistakes:
        mistaken = result_of(mistake.implementation)
        spoilt = {
            label: part(mistaken, label) for label in _wrong_parts(mistaken, expected, tolerance)
        }
        if spoilt and spoilt.keys() <= set(wrong) and same(got, spoilt, tolerance):
            made.append(mistake)
            wrong = [label for label in wrong if label not in spoilt]
    message, detail = _difference(exercise, got, expected, wrong)
    if made:
        return _diagnosed(exercise, made, credit, rest=message if wrong else "")
    return Verdict(Outcome.WRONG, credit, message, None, exercise.section, detail)


def _loosest(exercise: Exercise) -> float:
    return exercise.tolerance if exercise.probe else max(exercise.tolerance, ROUNDING)


def _essence(exercise: Exercise, result: Any) -> Any:
    return to_plain(exercise.properties(result)) if exercise.properties else result


def _wrong_parts(got: Any, expected: Any, tolerance: float) -> list[str]:
    if not (isinstance(got, dict) and isinstance(expected, dict)):
        return []
    return [label for label, right in right_parts(got, expected, tolerance).items() if not right]


def _share(got: Any, expected: Any, tolerance: float) -> float:
    wrong = _wrong_parts(got, expected, tolerance)
    return 1 - len(wrong) / len(expected) if wrong else 0.0


def _diagnosed(exercise: Exercise, made: list[Mistake], credit: float, rest: str = "") -> Verdict:
    message = "\n".join([*(mistake.message for mistake in made), rest]).strip()
    section = made[0].section or exercise.section
    return Verdict(Outcome.WRONG, credit, message, made[0].name, section)


def _difference(exercise: Exercise, got: Any, expected: Any, wrong: list[str]) -> tuple[str, str]:
    """All that can be said of an unforeseen answer: a message, and a detail for lessons."""
    subject, others = f"`{exercise.name}`", ""
    if wrong:
        got, expected = part(got, wrong[0]), expected[wrong[0]]
        subject = f"For “{wrong[0]}”, {subject}"
    if wrong[1:]:
        others = f" Also wrong: {', '.join(f'“{label}”' for label in wrong[1:4])}."

    if exercise.properties and isinstance(expected, bool):
        return f"{subject} does not pass.{others}", ""
    if kind(got) != kind(expected):
        return f"{subject} gives {kind(got)}, and should give {kind(expected)}.{others}", ""
    if not exercise.probe:
        return f"{subject} is {brief(got)}, which is not right.{others}", ""
    # Properties are the checker's summary, which the learner would not recognise as their result.
    detail = f"It gave {brief(got)} where {brief(expected)} is right."
    return f"{subject} gives a wrong result.{others}", "" if exercise.properties else detail
