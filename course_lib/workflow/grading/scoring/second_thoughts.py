"""Noticing an answer that was written again below its test, where the test cannot see it."""

from collections.abc import Iterable

from course_lib.workflow.grading.intake.reading import defined_names
from course_lib.workflow.grading.intake.rebuilding import RebuiltCell


def redefined_below(answers: Iterable[RebuiltCell], below: Iterable[RebuiltCell]) -> list[str]:
    """The answers' names that the student defines again, before another task has a use for them."""
    names = {name for cell in answers if cell.slot for name in defined_names(cell.slot.solution)}
    again: set[str] = set()
    for cell in below:
        if cell.kind == "code":
            names -= defined_names(cell.slot.solution) if cell.slot else set()
            again |= names & defined_names(cell.source)
    return sorted(again)
