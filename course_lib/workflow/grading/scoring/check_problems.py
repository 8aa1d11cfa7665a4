"""What a student is told when their answer gave a course check no result.

The sentence that says so is made in their process, where an error's message can hold the hidden
inputs and the rest can be forged. So only wording that is known here reaches the feedback.
"""

import re
from collections.abc import Collection
from itertools import product

from course_lib.teaching.crashes import ADVICE, UNCALLABLE
from course_lib.teaching.exercise import Exercise
from course_lib.teaching.plain import UNCALLED
from course_lib.teaching.probing import NO_RETURN, NOT_A_FUNCTION, NOT_PLAIN, USES_LIBRARY
from course_lib.workflow.grading.scoring.plain_tests import cause_of
from course_lib.workflow.grading.scoring.replies import Error

_CRASH = re.compile(
    r"(?: stopped(?: at `(?P<line>.*?)`)? with |Python said: )(?P<name>\w+):? ?(?P<message>.*)"
)
_MISSING_MODULE = re.compile(r"No module named '(\w+)")
_FIXED_SENTENCES = (NOT_A_FUNCTION, NO_RETURN, USES_LIBRARY, NOT_PLAIN)


def error_in(problem: str) -> Error | None:
    """The exception that `problem` reports, uncensored.

    >>> error_in("`f` stopped at `y[7]` with KeyError: 7")
    Error(name='KeyError', message='7', lines=('y[7]',), missing_module=None)
    """
    if not (crash := _CRASH.search(problem)):
        return None
    module = _MISSING_MODULE.match(crash["message"])
    lines = (crash["line"],) if crash["line"] else ()
    return Error(crash["name"], crash["message"], lines, module[1] if module else None)


def retold(problem: str, exercise: Exercise, own_lines: Collection[str]) -> str:
    name = exercise.name
    sentences = product(_FIXED_SENTENCES, exercise.forbids or [""])
    known = (each.format(name=name, forbidden=word, found=UNCALLED) for each, word in sentences)
    if problem in known:
        return problem
    if problem.startswith(NOT_PLAIN.partition("`")[0]):
        return NOT_PLAIN.format(name=name, found="something else")
    if not (error := error_in(problem)):
        return f"`{name}` gave no result."
    cause = cause_of(error.censored(own_lines), own_lines)
    if problem.startswith(UNCALLABLE):
        return (
            f"{UNCALLABLE} `{name}`, or could not use what it returned: it met {cause}. "
            "Compare its arguments and its result with the task."
        )
    advice = next((text for text in ADVICE.values() if problem.startswith(text)), "")
    return f"{advice}\n`{name}` stopped with {cause}.".strip()
