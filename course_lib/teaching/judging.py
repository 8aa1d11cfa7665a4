"""Judging what an answer did against the reference and the known mistakes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial
from typing import Any

from course_lib.teaching.checks.diagnosis import (
    Ask,
    Diagnosis,
    call_that_stops,
    diagnose,
    misplaced_inputs,
)
from course_lib.teaching.checks.differences import difference
from course_lib.teaching.exercise import TOLERANCE, Exercise, Mistake
from course_lib.teaching.plain import (
    NotPlain,
    brief,
    is_finite,
    is_rounded,
    looks_typed,
    numbers_in,
    part,
    same,
    settled,
    shaped_like,
    to_plain,
    wrong_parts,
)
from course_lib.teaching.probing import quiet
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
    sequel: str = ""  # the end of a problem's message, which quotes none of them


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
        verdict = _judge_problem(exercise, observation, ask)
    if observation.get("blank") and verdict.credit == 0:
        message = not_attempted(exercise.name)
        return Verdict(Outcome.NOT_ATTEMPTED, 0.0, message, section=exercise.section)
    return verdict


def not_attempted(name: str) -> str:
    return f"`{name}` is not filled in yet, or its cell has not been run."


def _judge_problem(exercise: Exercise, observation: dict[str, Any], ask: Ask | None) -> Verdict:
    problem, sequel = Problem.read(observation.get("problem")), ""
    if problem.kind in ("crash", "uncallable") and not observation.get("blank"):
        never, reads = misplaced_inputs(exercise, observation)
        if never and reads:  # That explains the crash better than its usual cause.
            problem = replace(problem, advice="")
        sequel = _lines(never, reads, call_that_stops(exercise, ask) if ask else "")
    message = _lines(problem.in_words(exercise.name), sequel)
    return Verdict(Outcome.WRONG, 0.0, message, None, exercise.section, "", problem, sequel)


def _judge_result(
    exercise: Exercise, observation: dict[str, Any], seed: int | str, ask: Ask | None
) -> Verdict:
    if isinstance(key := observation["result"], str) and key in exercise.findings:
        message = _lines(*misplaced_inputs(exercise, observation), exercise.findings[key])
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
            if exercise.exact and not _could_be(exercise, got, expected):
                return _near_miss(exercise, got, expected)
            return Verdict(Outcome.RIGHT, 1.0, f"`{exercise.name}` is right.")
        for mistake in exercise.mistakes:
            mistaken = result_of(mistake.implementation)
            if agree(got, mistaken) and _could_be(exercise, got, mistaken):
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
        clue = "" if found.has_cause else exercise.clue_for(wrong[0] if wrong else "")
        name, message = found.finding.name, _lines(found.finding.words, clue, reads)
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
        fits = labels and set(labels) <= set(wrong) and _could_be(exercise, got, spoilt)
        if fits and not mistake.praises:
            made.append(mistake)
            wrong = [label for label in wrong if label not in spoilt]
    message = ""
    if wrong or not made:
        message = difference(exercise, got, expected, wrong)[0]
        if not wrong or numbers_in([expected[label] for label in wrong]):
            message = _lines(message, _working(exercise))
    if made:
        return _diagnosed(exercise, made, credit, message)
    return Verdict(Outcome.WRONG, credit, message, None, exercise.section)


def _near_miss(exercise: Exercise, got: Any, expected: Any) -> Verdict:
    labels = _parts_astray(exercise, got, expected)
    about = f"For {' and '.join(f'“{label}”' for label in labels)}, " if labels else ""
    message = (
        f"{about}`{exercise.name}` is within 0.5% of the right value, but is not that value. "
        "Either a number was rounded on the way, or a step differs a little from the question."
    )
    message = _lines(message, *dict.fromkeys(map(exercise.clue_for, labels or [""])))
    message = _lines(message, _working(exercise))
    return Verdict(Outcome.WRONG, ROUNDED_CREDIT, message, "near_miss", exercise.section)


def _working(exercise: Exercise) -> str:
    if not exercise.working:
        return ""
    with quiet():
        steps = [f"{label} = {brief(to_plain(step))}" for label, step in exercise.working().items()]
    return f"To find the first step that differs, compare yours with these: {'; '.join(steps)}."


def _leeway(exercise: Exercise, expected: Any) -> tuple[float, float]:
    """The largest relative difference that is forgiven, and the largest absolute one."""
    if not exercise.probe:
        return max(exercise.tolerance, ROUNDING), 1e-9
    if exercise.tolerance < TOLERANCE:  # The author asks for double precision.
        return exercise.tolerance, 1e-9
    return _single_precision(exercise, expected)


def _single_precision(exercise: Exercise, expected: Any) -> tuple[float, float]:
    return max(exercise.tolerance, SINGLE_PRECISION), single_precision_floor(expected)


def single_precision_floor(expected: Any) -> float:
    largest = max(map(abs, filter(is_finite, numbers_in(expected))), default=0.0)
    return max(SINGLE_PRECISION_OF_LARGEST * largest, 1e-9)


def _agree(exercise: Exercise, got: Any, expected: Any) -> bool:
    return same(got, expected, *_leeway(exercise, expected))


def _could_be(exercise: Exercise, got: Any, expected: Any) -> bool:
    """A number that shows all its digits was not rounded, so being near another proves nothing."""
    if exercise.probe or not _agree(exercise, got, expected):
        return _agree(exercise, got, expected)
    if isinstance(expected, dict):
        return not _parts_astray(exercise, got, expected)
    return same(got, expected, *_single_precision(exercise, expected)) or looks_typed(got)


def _parts_astray(exercise: Exercise, got: Any, expected: Any) -> list[str]:
    labels = expected if isinstance(expected, dict) else ()
    return [label for label in labels if not _could_be(exercise, part(got, label), expected[label])]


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
