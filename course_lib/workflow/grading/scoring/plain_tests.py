"""Points for an instructor's plain test cell, by nbgrader's rules, and words for the student."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass

from course_lib.workflow.assignment.model import Slot
from course_lib.workflow.grading.scoring.replies import CellEffects, Error


@dataclass(frozen=True)
class Score:
    points: float
    message: str = ""
    mistake: str | None = None
    section: str | None = None
    blank: bool = False
    oddity: str | None = None  # For the instructor.


def score_test(
    slot: Slot, run: CellEffects, own_lines: Collection[str], harmless_stderr: str = ""
) -> Score:
    """`own_lines` are the student's, which are the only ones quoted beside the visible test's."""
    if run.stop:
        return Score(0, f"The test {run.stop} while it ran your code.")
    if run.error:
        return Score(0, _test_failure(slot, run.error, own_lines))
    complained = run.complaint and not (
        harmless_stderr and re.search(harmless_stderr, run.complaint)
    )
    if complained or any(output["output_type"] == "error" for output in run.outputs):
        return Score(0, "The test reported a failure.")
    if run.number is None or run.number == slot.points:
        return Score(slot.points)
    if 0 <= run.number < slot.points:
        return Score(run.number, f"The test gave {'partial' if run.number else 'no'} credit.")
    points = 0 if math.isnan(run.number) else slot.points
    return Score(
        points,
        oddity=f"The test “{slot.name}” ended in {run.number:g}, which is not between 0 and its "
        f"{slot.points:g} points; it was given {points:g}.",
    )


def answer_failure(run: CellEffects, own_lines: Collection[str]) -> str:
    """Why an answer's own cell did not finish, or nothing if it did."""
    if run.stop:
        return f"Your answer's cell {run.stop}."
    if run.error:
        return f"Your answer's cell stopped with {cause_of(run.error, own_lines)}."
    return ""


def _test_failure(slot: Slot, error: Error, own_lines: Collection[str]) -> str:
    visible = {line.strip() for line in slot.handed_out.splitlines()}
    if error.lines and error.lines[0] in visible:
        test = f"The test {code_span(error.lines[0])}"
    else:
        test = "A hidden test" if slot.hides_something else "The test"
    inner = Error(error.name, error.message, error.lines[1:], None)
    if inner == Error("AssertionError", "", (), None):
        return f"{test} failed."
    return f"{test} failed with {cause_of(inner, own_lines)}."


def cause_of(error: Error, own_lines: Collection[str]) -> str:
    cause = code_span(f"{error.name}: {error.message}") if error.message else error.name
    own = [line for line in error.lines if line in own_lines]
    return f"{cause}, at your line {code_span(own[-1])}" if own else cause


def code_span(text: str) -> str:
    """Markdown that shows `text` as it is.

    >>> code_span("a `b`")
    '`` a `b` ``'
    """
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    text = " ".join(text.splitlines())
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"
