"""Synthetic students, whose wrong answers are the assignments' known mistakes."""

import random

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.teaching.exercise import PUBLIC_SOLUTION
from course_lib.teaching.task import Task
from course_lib.workflow.assignment.check_cells import answer_source, task_in
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import write_atomically
from course_lib.workflow.notebook.cells import Notebook, is_answer, is_test
from course_lib.workflow.notebook.files import notebook_bytes, read_notebook
from course_lib.workflow.notebook.handout import make_handout
from course_lib.workflow.notebook.questions import solution_of
from course_lib.workflow.notebook.regions import without_markers
from course_lib.workflow.notebook.student_id import typed_ids

PREFIX = "synthetic-"
_SHARE_LEFT_BLANK = 0.2  # Of the answers that are not right.
_VAGUE_ANSWERS = (
    "The model with the lowest error is the best one.",
    "I think it is because of overfitting, but I am not sure why.",
    "It depends on the data.",
)


def add_sample_class(course: CourseFolder, size: int, assignments: list[str]) -> None:
    """In one course, the same name always hands in the same work."""
    for assignment in assignments:
        if any(not student.startswith(PREFIX) for student in course.students(assignment)):
            raise CourseError(
                f"{assignment} has real submissions. Try the sample class in a folder of its own."
            )
    students = [f"{PREFIX}{number:03}" for number in range(1, size + 1)]
    with course.lock():
        seed = course.seed()
        for assignment in assignments:
            for path in course.notebooks(assignment):
                source = read_notebook(path)
                checks, topic = _checks(source), f"{assignment}/{path.name}"
                handout = make_handout(source)
                for student in students:
                    work = _work(student, topic, source, handout, checks, seed)
                    file = course.submitted(student, assignment) / path.name
                    write_atomically(file, notebook_bytes(work))


def _checks(source: Notebook) -> dict[int, list[Task]]:
    """The course's checks of each answer, by the answer's position."""
    checks: dict[int, list[Task]] = {}
    for position, cell in enumerate(source["cells"]):
        if is_answer(cell):
            checks[position] = []
        elif checks and is_test(cell) and (task := task_in(cell["source"])):
            checks[max(checks)].append(task)
    return checks


def _work(
    student: str,
    topic: str,
    source: Notebook,
    handout: Notebook,
    checks: dict[int, list[Task]],
    seed: int,
) -> Notebook:
    ability = random.Random(student).betavariate(5, 2)
    chance = random.Random(f"{student}/{topic}")
    work = {**handout, "cells": [dict(cell) for cell in handout["cells"]]}
    for position, (cell, solved) in enumerate(zip(work["cells"], source["cells"], strict=True)):
        if not is_answer(cell):
            if typed_ids({"cells": [cell]}):
                cell["source"] = cell["source"].replace(f'"{PLACEHOLDER_ID}"', f'"{student}"', 1)
        elif chance.random() < ability:
            code = without_markers(solved["source"]).strip()
            cell["source"] = code if cell["cell_type"] == "code" else solution_of(solved)[0]
        elif chance.random() > _SHARE_LEFT_BLANK:
            if cell["cell_type"] != "code":
                cell["source"] = chance.choice(_VAGUE_ANSWERS)
            elif tasks := checks[position]:
                cell["source"] = _mistake(tasks, student, seed, chance)
    return work


def _mistake(tasks: list[Task], student: str, seed: int, chance: random.Random) -> str:
    answers = []
    for task in tasks:
        exercise = task.exercise(student, seed)
        slips = (mistake for mistake in exercise.mistakes if mistake.name != PUBLIC_SOLUTION)
        mistakes = [mistake.implementation for mistake in slips] or [exercise.reference]
        # As in a real class, some mistakes are commoner than others.
        weights = [1 / rank for rank in range(1, len(mistakes) + 1)]
        answers.append(answer_source(exercise, chance.choices(mistakes, weights)[0]))
    return "\n\n\n".join(answers)
