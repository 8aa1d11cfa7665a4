"""How close a result must be to count as another: the reference's, or a known mistake's."""

from typing import Any

from course_lib.teaching.exercise import TOLERANCE, Exercise
from course_lib.teaching.plain import (
    is_finite,
    is_rounded,
    looks_typed,
    numbers_in,
    part,
    same,
    wrong_parts,
)

# A value that is typed in may be rounded to three significant figures.
ROUNDING = 5e-3
# One that shows all its digits may differ by the order of its arithmetic.
UNROUNDED = 1e-5
# A function may work in float32, whose errors go with a number's own size and its neighbours'.
SINGLE_PRECISION = 1e-4
SINGLE_PRECISION_OF_LARGEST = 1e-6


def leeway(exercise: Exercise, expected: Any) -> tuple[float, float]:
    """The largest relative difference that is forgiven, and the largest absolute one."""
    if not exercise.probe:
        return max(exercise.tolerance, ROUNDING), 1e-9
    if exercise.tolerance < TOLERANCE:  # The author asks for double precision.
        return exercise.tolerance, 1e-9
    return max(exercise.tolerance, SINGLE_PRECISION), single_precision_floor(expected)


def single_precision_floor(expected: Any) -> float:
    largest = max(map(abs, filter(is_finite, numbers_in(expected))), default=0.0)
    return max(SINGLE_PRECISION_OF_LARGEST * largest, 1e-9)


def agree(exercise: Exercise, got: Any, expected: Any) -> bool:
    return same(got, expected, *leeway(exercise, expected))


def agree_as_rounded(exercise: Exercise, got: Any, expected: Any) -> bool:
    labels = wrong_parts(got, expected, exercise.tolerance)
    pairs = [(part(got, label), expected[label]) for label in labels] or [(got, expected)]
    return agree(exercise, got, expected) and all(is_rounded(*pair) for pair in pairs)


def could_be(exercise: Exercise, got: Any, expected: Any) -> bool:
    """A value that shows all its digits was not rounded, so being near another proves nothing."""
    if not agree(exercise, got, expected):
        return False
    if isinstance(expected, dict):
        return bool(exercise.probe) or not parts_astray(exercise, got, expected)
    close = max(exercise.tolerance, UNROUNDED), single_precision_floor(expected)
    return bool(exercise.probe) or same(got, expected, *close) or looks_typed(got)


def parts_astray(exercise: Exercise, got: Any, expected: Any) -> list[str]:
    labels = expected if isinstance(expected, dict) and isinstance(got, dict) else ()
    return [label for label in labels if not could_be(exercise, part(got, label), expected[label])]
