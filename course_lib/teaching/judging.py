"""Judging what an answer did against the reference and the known mistakes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial
from typing import Any

from course_lib.teaching.checks.diagnosis import Ask, Diagnosis, diagnose, misplaced_inputs
from course_lib.teaching.checks.differences import difference
from course_lib.teaching.exercise import TOLERANCE, Exercise, Mistake
from course_lib.teaching.plain import (
    NotPlain,
    is_finite,
    is_rounded,
    numbers_in,
    part,
    same,
    settled,
    shaped_like,
    to_plain,
    wrong_parts,
)
from course_lib.teaching.problems import Problem

# A value that is typed in may be rounded to three significant figures.
ROUNDING = 5e-3
# A function may not round, but that is a small fault.
ROUNDED_CREDIT = 0.9
# It may work in float32, whose errors go with a number's own size and with its neighbours'.
SINGLE_PRECISION = 1e-4
SINGLE_PRECISION_OF_LARGEST = 1e-6


class Outcome(StrEnum):
    NOT_ATTEMPTED = "not attempted"
    WRONG = "wrong"
    RIGHT = "right"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    credit: float  # the share of the points, from 0 to 1
    message: str  # shows no hidden input; safe in graded feedback unless there is a problem
    mistake: str | None = None  # a known mistake's name, or that of a general diagnosis
    section: str = ""
    detail: str = ""  # shows results that may stem from the probe's inputs: for lessons only
    problem: Problem | None = None  # why there was no result; it may quote the hidden inputs


def check(exercise: Exercise, answer: Any, seed: int | str = 0) -> Verdict:
    """Probe and judge in one process."""
    return check_in(exercise, {exercise.name: answer}, seed)


def check_in(exercise: Exercise, namespace: Mapping[str, Any], seed: int | str = 0) -> Verdict:
    """The same, for whatever a notebook holds under the exercise's name."""
    observation = exercise.trial(seed).run(namespace)
    return judge(exercise, observation, seed, ask=lambda trial: trial.run(namespace))


def judge(
    exercise: Exercise, observation: Any, seed: int | str = 0, ask: Ask | None = None
) -> Verdict:
    """The verdict on an observation, which may come from a process that is not trusted.

    `ask` runs a further trial in that process. It can improve the message, and never the credit.
    """
    if not isinstance(observation, dict):
        observation = {}
    if "result" in observation:
        verdict = _judge_result(exercise, observation, seed, ask)
    else:
        problem = Problem.read(observation.get("problem"))
        message = problem.in_words(exercise.name)
        never, reads = misplaced_inputs(exercise, observation)
        detail = _lines(never, reads) if problem.kind == "crash" else ""
        verdict = Verdict(Outcome.WRONG, 0.0, message, None, exercise.section, detail, problem)
    if observation.get("blank") and verdict.credit == 0:
        message = not_attempted(exercise.name)
        return Verdict(Outcome.NOT_ATTEMPTED, 0.0, message, section=exercise.section)
    return verdict


def not_attempted(name: str) -> str:
    return f"`{name}` is not filled in yet, or its cell has not been run."


def _judge_result(
    exercise: Exercise, observation: dict[str, Any], seed: int | str, ask: Ask | None
) -> Verdict:
    if isinstance(key := observation["result"], str) and key in exercise.findings:
        message = _lines(misplaced_inputs(exercise, observation)[0], exercise.findings[key])
        return Verdict(Outcome.WRONG, 0.0, message, key, exercise.section)
    whole_result_of = cache(exercise.trial(seed).trusted_result_of)
    model = whole_result_of(exercise.reference)
    try:
        got = settled(to_plain(observation["result"]), model)
        got = _essence(exercise, shaped_like(got, model if exercise.properties else None))
    except (NotPlain, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        message = f"`{exercise.name}` gave a result of another form than the task describes."
        message = _lines(message, exercise.clue_for(""))
        return Verdict(Outcome.WRONG, 0.0, message, section=exercise.section)

    @cache
    def result_of(implementation: Any) -> Any:
        return _essence(exercise, whole_result_of(implementation))

    expected = result_of(exercise.reference)
    wrong = wrong_parts(got, expected, *_leeway(exercise, expected))
    credit = 1 - len(wrong) / len(expected) if wrong else 0.0
    never, reads = misplaced_inputs(exercise, observation)

    def recognised(agree: Callable[[Any, Any], bool]) -> Verdict | None:
        if agree(got, expected):
            return Verdict(Outcome.RIGHT, 1.0, f"`{exercise.name}` is right.")
        for mistake in exercise.mistakes:
            if agree(got, result_of(mistake.implementation)):
                return _diagnosed(exercise, [mistake], max(mistake.credit, credit))
        return None

    # An exact match with a mistake outranks a match with the reference that needs leeway.
    verdict = recognised(partial(same, tolerance=exercise.tolerance))
    if not verdict and exercise.probe and is_rounded(got, expected):
        message = f"`{exercise.name}` is right, but rounded. Return the result unrounded."
        return Verdict(Outcome.WRONG, max(credit, ROUNDED_CREDIT), message)
    if not exercise.probe:  # So does a mistake's rounded value, unless it is the reference's too.
        verdict = verdict or recognised(partial(_agree_as_rounded, exercise))
    if verdict := verdict or recognised(partial(_agree, exercise)):
        # Such an answer can land on a known mistake's results without having made it.
        astray = verdict.outcome is Outcome.WRONG and never and reads
        return replace(verdict, message=_lines(never, reads)) if astray else verdict
    if not exercise.probe:
        return _wrong_value(exercise, got, wrong, credit, result_of)

    found = Diagnosis()
    if ask and not observation.get("blank"):
        found = diagnose(exercise, seed, ask, partial(_agree, exercise))
    message, detail = difference(exercise, got, expected, wrong, has_example=bool(found.case))
    name = None
    if never or (reads and not found.finding):
        name, message = "unused_argument" if never else "notebook_variable", _lines(never, reads)
    elif found.finding:
        name, message = found.finding.name, _lines(found.finding.words, reads)
    message = _lines(message, found.case)
    detail = found.gave or ("" if name else detail)
    return Verdict(Outcome.WRONG, credit, message, name, exercise.section, detail)


def _wrong_value(
    exercise: Exercise, got: Any, wrong: list[str], credit: float, result_of: Callable[[Any], Any]
) -> Verdict:
    """The parts of a value are separate questions, so one answer can hold several mistakes."""
    expected, made = result_of(exercise.reference), []
    for mistake in exercise.mistakes:
        mistaken = result_of(mistake.implementation)
        labels = wrong_parts(mistaken, expected, *_leeway(exercise, expected))
        spoilt = {label: part(mistaken, label) for label in labels}
        fits = labels and set(labels) <= set(wrong) and _agree(exercise, got, spoilt)
        if fits and not mistake.praises:
            made.append(mistake)
            wrong = [label for label in wrong if label not in spoilt]
    message, detail = difference(exercise, got, expected, wrong) if wrong or not made else ("", "")
    if made:
        return replace(_diagnosed(exercise, made, credit, message), detail=detail)
    return Verdict(Outcome.WRONG, credit, message, None, exercise.section, detail)


def _leeway(exercise: Exercise, expected: Any) -> tuple[float, float]:
    """The largest relative difference that is forgiven, and the largest absolute one."""
    if not exercise.probe:
        return max(exercise.tolerance, ROUNDING), 1e-9
    if exercise.tolerance < TOLERANCE:  # The author asks for double precision.
        return exercise.tolerance, 1e-9
    return max(exercise.tolerance, SINGLE_PRECISION), single_precision_floor(expected)


def single_precision_floor(expected: Any) -> float:
    largest = max(map(abs, filter(is_finite, numbers_in(expected))), default=0.0)
    return max(SINGLE_PRECISION_OF_LARGEST * largest, 1e-9)


def _agree(exercise: Exercise, got: Any, expected: Any) -> bool:
    return same(got, expected, *_leeway(exercise, expected))


def _agree_as_rounded(exercise: Exercise, got: Any, expected: Any) -> bool:
    labels = wrong_parts(got, expected, exercise.tolerance)
    pairs = [(part(got, label), expected[label]) for label in labels] or [(got, expected)]
    return _agree(exercise, got, expected) and all(is_rounded(*pair) for pair in pairs)


def _essence(exercise: Exercise, result: Any) -> Any:
    return to_plain(exercise.properties(result)) if exercise.properties else result


def _diagnosed(exercise: Exercise, made: list[Mistake], credit: float, rest: str = "") -> Verdict:
    message = _lines(*(mistake.message for mistake in made), rest)
    section = made[0].section or exercise.section
    return Verdict(Outcome.WRONG, credit, message, made[0].name, section)


def _lines(*sentences: str) -> str:
    return "\n".join(filter(None, sentences))
