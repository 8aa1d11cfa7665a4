"""What can be said of a wrong result from the result alone, part by part."""

from functools import partial
from typing import Any

from course_lib.teaching.checks.agreement import agree
from course_lib.teaching.checks.calls import Call
from course_lib.teaching.checks.changes import simple_change
from course_lib.teaching.exercise import Exercise
from course_lib.teaching.plain import (
    brief,
    has_part,
    is_finite,
    is_rounded,
    kind,
    looks_typed,
    numbers_in,
    part,
    same,
)

MOST_PARTS_NAMED = 4


def difference(
    exercise: Exercise, got: Any, expected: Any, wrong: list[str], has_example: bool = False
) -> tuple[str, str]:
    """A message, and a detail for lessons. `wrong` has the labels of the parts to speak of."""
    subject = f"`{exercise.name}`"
    names_a_rule = exercise.properties or (wrong and isinstance(expected[wrong[0]], bool))
    if has_example and not names_a_rule:
        # The probe's labels and sizes belong to inputs that the learner cannot see.
        clue = exercise.clue_for(wrong[0] if wrong else "")
        return f"{subject} gives a wrong result. {clue}".strip(), ""
    if not wrong:
        return _of_one(exercise, subject, got, expected, exercise.clue_for(""))
    first, *others = wrong[:MOST_PARTS_NAMED]

    def of_part(label: str, clue: str) -> tuple[str, str]:
        if not has_part(got, label):
            return f"{subject} has no entry “{label}”. Keep the keys as they were given.", ""
        about = f"For “{label}”, {subject}"
        if not exercise.probe and _fits_no_part(part(got, label), expected):
            clue = f"No part has this answer. {clue}"
        return _of_one(exercise, about, part(got, label), expected[label], clue)

    if not exercise.probe:
        # A clue that serves several parts is given once, with the last of them.
        last = {exercise.clue_for(label): label for label in (first, *others)}
        clues = {label: clue for clue, label in last.items()}
        return "\n".join(of_part(label, clues.get(label, ""))[0] for label in (first, *others)), ""
    message, detail = of_part(first, exercise.clue_for(first))
    also = f" Also wrong: {', '.join(f'“{label}”' for label in others)}." if others else ""
    return message + also, detail


def _of_one(
    exercise: Exercise, subject: str, got: Any, expected: Any, clue: str
) -> tuple[str, str]:
    detail = ""
    if exercise.probe and isinstance(expected, bool) and isinstance(got, bool):
        message = f"{subject} does not pass."
    elif not exercise.probe and is_rounded(got, expected):
        # The clue is about the method, which may well be right.
        return f"{subject} is {brief(got)}, which is rounded too far. Give it unrounded.", ""
    elif not exercise.probe and (change := _change_of_value(got, expected)):
        message = f"{subject} {change}"
    elif exercise.properties and (exercise.probe or isinstance(expected, list)):
        # Properties are the checker's summary, which the learner would not know as their result.
        message = f"{subject} {'gives a wrong result' if exercise.probe else 'is not right'}."
    elif not exercise.probe and agree(exercise, got, expected):
        message = f"{subject} is within 0.5%, but not right: a step differs, or was rounded."
    elif kind(got) != kind(expected):
        message = f"{subject} gives {kind(got)}, and should give {kind(expected)}."
    elif not exercise.probe:
        message = f"{subject} is {brief(got)}, which is not right.{_places(got, expected)}"
    else:
        message = f"{subject} gives a wrong result."
        detail = f"It gave {brief(got)} where {brief(expected)} is right."
    return f"{message} {clue}".strip(), detail


def _fits_no_part(answer: Any, expected: dict[str, Any]) -> bool:
    """Where each part is a choice among words, whether these words are right for none."""
    choices = list(expected.values())
    are_words = all(isinstance(text, str) and len(text) > 1 for text in [answer, *choices])
    return are_words and len(choices) > 2 and not any(same(answer, text, 0) for text in choices)


def _change_of_value(got: Any, expected: Any) -> str:
    """A lone count or choice is half of, or one more than, many another by chance."""
    if not isinstance(expected, float | list) or not numbers_in(expected) or not is_finite(got):
        return ""
    if got in (0, 1) or expected in (0, 1):  # So are these.
        return ""
    # Tighter than the leeway for a right value, so that chance seldom passes for a relation.
    is_close = partial(same, tolerance=2e-3 if looks_typed(got) else 1e-6)
    change = simple_change([got], [Call({}, expected)], is_close)
    likely = ("one_too_high", "one_too_low", "fraction_lost")
    by_chance = change and not isinstance(expected, list) and change.name in likely
    return change.words if change and not by_chance else ""


def _places(got: Any, expected: Any) -> str:
    """Which entries of a short list are at fault, unless all are."""
    if not isinstance(expected, list) or len(expected) > 6:
        return ""
    pairs = enumerate(zip(got, expected, strict=True), start=1)
    places = [str(place) for place, pair in pairs if not same(*pair, tolerance=5e-3)]
    return f" Look again at entry {' and '.join(places)}." if len(places) < len(expected) else ""
