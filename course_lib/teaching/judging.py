"""Judging what an answer did against the reference and the known mistakes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial
from typing import Any

from course_lib.teaching.checks.agreement import (
    agree,
    agree_as_rounded,
    could_be,
    leeway,
    parts_astray,
)
from course_lib.teaching.checks.diagnosis import (
    Ask,
    Diagnosis,
    call_that_stops,
    diagnose,
    misplaced_inputs,
)
from course_lib.teaching.checks.differences import difference
from course_lib.teaching.exercise import PUBLIC_SOLUTION, Exercise, Mistake
from course_lib.teaching.plain import (
    NotPlain,
    brief,
    is_rounded,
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

# A function may not round, nor an exact value be merely near, but those are small faults.
ROUNDED_CREDIT = 0.9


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
        if verdict.mistake == PUBLIC_SOLUTION:  # Leaving out what the form adds gives that too.
            unnamed = _judge_result(replace(exercise, mistakes=()), observation, seed, ask)
            verdict = replace(verdict, message=_lines(verdict.message, unnamed.message))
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
    wrong = wrong_parts(got, expected, *leeway(exercise, expected))
    credit = 1 - len(wrong) / len(expected) if wrong else 0.0
    never, reads = misplaced_inputs(exercise, observation)

    def recognised(match: Callable[[Any, Any], bool]) -> Verdict | None:
        if match(got, expected) and (not exercise.exact or could_be(exercise, got, expected)):
            return Verdict(Outcome.RIGHT, 1.0, f"`{exercise.name}` is right.")
        for mistake in exercise.mistakes:
            mistaken = result_of(mistake.implementation)
            if match(got, mistaken) and could_be(exercise, got, mistaken):
                return _diagnosed(exercise, [mistake], max(mistake.credit, credit))
        return None

    # An exact match with a mistake outranks a match with the reference that needs leeway.
    verdict = recognised(partial(same, tolerance=exercise.tolerance))
    if not verdict and exercise.probe and is_rounded(got, expected):
        message = f"`{exercise.name}` is right, but rounded. Return the result unrounded."
        return Verdict(Outcome.WRONG, max(credit, ROUNDED_CREDIT), message)
    if not exercise.probe:  # So does a mistake's rounded value, unless it is the reference's too.
        verdict = verdict or recognised(partial(agree_as_rounded, exercise))
    if verdict := verdict or recognised(partial(agree, exercise)):
        # Such an answer can land on a known mistake's results without having made it.
        astray = verdict.outcome is Outcome.WRONG and never and reads
        return replace(verdict, message=_lines(never, reads)) if astray else verdict
    if not exercise.probe:
        return _wrong_value(exercise, got, wrong, credit, result_of)

    found = Diagnosis()
    if ask and not observation.get("blank"):
        found = diagnose(exercise, seed, ask, partial(agree, exercise))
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
    is_near = agree(exercise, got, expected)  # and yet not right, for an exact value
    if exercise.exact:
        wrong = parts_astray(exercise, got, expected)
    for mistake in exercise.mistakes:
        mistaken = result_of(mistake.implementation)
        labels = wrong_parts(mistaken, expected, *leeway(exercise, expected))
        spoilt = {label: part(mistaken, label) for label in labels}
        fits = labels and set(labels) <= set(wrong) and could_be(exercise, got, spoilt)
        if fits and not mistake.praises:
            made.append(mistake)
            wrong = [label for label in wrong if label not in spoilt]
    message = ""
    if wrong or not made:
        message = difference(exercise, got, expected, wrong)[0]
        if not wrong or numbers_in([expected[label] for label in wrong]):
            message = _lines(message, _working(exercise))
    if is_near:
        return Verdict(Outcome.WRONG, ROUNDED_CREDIT, message, "near_miss", exercise.section)
    if made:
        return _diagnosed(exercise, made, credit, message)
    return Verdict(Outcome.WRONG, credit, message, None, exercise.section)


def _working(exercise: Exercise) -> str:
    if not exercise.working:
        return ""
    with quiet():
        steps = [f"{label} = {brief(to_plain(step))}" for label, step in exercise.working().items()]
    return f"To find the first step that differs, compare yours with these: {'; '.join(steps)}."


def _essence(exercise: Exercise, result: Any) -> Any:
    return to_plain(exercise.properties(result)) if exercise.properties else result


def _diagnosed(exercise: Exercise, made: list[Mistake], credit: float, rest: str = "") -> Verdict:
    message = _lines(*(mistake.message for mistake in made), rest)
    section = made[0].section or exercise.section
    return Verdict(Outcome.WRONG, credit, message, made[0].name, section)


def _lines(*sentences: str) -> str:
    return "\n".join(filter(None, sentences))
