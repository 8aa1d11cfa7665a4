"""Trying an assignment's `Task` checks and their known mistakes, before any student meets them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.teaching.exercise import Exercise, Mistake
from course_lib.teaching.judging import Verdict, judge
from course_lib.teaching.task import Task
from course_lib.workflow import materials
from course_lib.workflow.assignment.check_cells import is_task_cell, task_in
from course_lib.workflow.assignment.model import Assignment, Slot
from course_lib.workflow.errors import CourseError
from course_lib.workflow.notebook.cells import Notebook
from course_lib.workflow.notebook.files import read_notebook

_STUDENTS = (PLACEHOLDER_ID, "rehearsal-1", "rehearsal-2")  # Each has other data.
_HEADING = re.compile(r"^#+ +(.+?) *$", re.MULTILINE)
_ELSEWHERE = re.compile(r"(?!lesson).*(\d|://)", re.IGNORECASE)  # Such as "Textbook, page 12".


@dataclass(frozen=True)
class TriedMistake:
    """What a student who makes the mistake gets."""

    task: str
    name: str
    points: float
    max_points: float
    message: str
    taken_for: str | None  # Another mistake, or "the right answer", if it is never told apart.


class _Fault(Exception):
    """Its message completes "The check “name” …"."""


def rehearse(assignment: Assignment) -> list[TriedMistake]:
    """Refuse checks that are broken, naming each."""
    slots = [s for s in assignment.slots() if s.is_test and is_task_cell(s.cell["source"])]
    sections = _sections(assignment) if slots else set()
    tried, faults = [], []
    for slot in slots:
        try:
            task, exercises = _read(slot, assignment.seed)
            found = list(_faults(slot, task, exercises, sections))
            tried += _try_mistakes(slot, task, exercises, assignment.seed)
        except _Fault as fault:
            found = [str(fault)]
        faults += [f"The check “{slot.name}” {each}" for each in found]
    if faults:
        raise CourseError("\n  ".join([f"{assignment.name} cannot be released:", *faults]))
    return tried


def _read(slot: Slot, seed: int) -> tuple[Task, list[Exercise]]:
    try:
        task = task_in(slot.cell["source"])
        assert task
        exercises = [task.exercise(student, seed) for student in _STUDENTS]
        exercises[0].trial(seed).trusted_result_of(exercises[0].reference)
    except Exception as error:
        raise _Fault(f"fails to run: {error!r}") from error
    return task, exercises


def _faults(slot: Slot, task: Task, exercises: list[Exercise], sections: set[str]) -> Iterator[str]:
    if task.points != slot.points:
        yield f"says points={task.points}, but its cell is worth {slot.points:g}. Make them equal."
    named = {each.section for each in exercises}
    named |= {mistake.section for each in exercises for mistake in each.mistakes}
    for section in sorted(named - sections - {""}):
        if not _ELSEWHERE.match(section):
            near = "".join(f" Is it “{s}”?" for s in get_close_matches(section, sections, n=1))
            yield f"sends students to “{section}”, a section that does not exist.{near}"


def _try_mistakes(
    slot: Slot, task: Task, exercises: list[Exercise], seed: int
) -> list[TriedMistake]:
    # All are run before any is judged, since judging one runs the others.
    results = [
        (exercise, mistake, _result_of(exercise, mistake, seed))
        for exercise in exercises
        for mistake in exercise.mistakes
    ]
    verdicts: dict[str, Verdict] = {}
    for exercise, mistake, result in results:
        if mistake.name not in verdicts or verdicts[mistake.name].mistake != mistake.name:
            verdicts[mistake.name] = judge(exercise, {"result": result}, seed)
    return [
        TriedMistake(
            task=str(slot.name),
            name=name,
            points=task.points_for(verdict),
            max_points=slot.points,
            message=verdict.message,
            taken_for=None if verdict.mistake == name else verdict.mistake or "the right answer",
        )
        for name, verdict in verdicts.items()
    ]


def _result_of(exercise: Exercise, mistake: Mistake, seed: int) -> object:
    try:
        result = exercise.trial(seed).trusted_result_of(mistake.implementation)
        if exercise.properties:
            exercise.properties(result)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # A trial ends in one that is no Exception if None is returned.
        raise _Fault(f"has a known mistake, `{mistake.name}`, that raises {error!r}.") from error
    return result


def _sections(assignment: Assignment) -> set[str]:
    sections = {heading for sheet in assignment.worksheets for heading in _headings(sheet.handout)}
    for path in materials.lesson_notebooks():
        lesson, headings = f"Lesson {path.name[:2]}", _headings(read_notebook(path))
        sections |= {lesson, *headings, *(f"{lesson}: {heading}" for heading in headings)}
    return sections


def _headings(notebook: Notebook) -> list[str]:
    prose = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    return _HEADING.findall("\n".join(prose))
