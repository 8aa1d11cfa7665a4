"""Synthetic students, whose wrong answers are the assignments' known mistakes."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.teaching.task import Task
from course_lib.workflow.assignment.check_cells import answer_source, task_in
from course_lib.workflow.assignment.model import notebook_bytes
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import write_atomically
from course_lib.workflow.learner.workspace import read_source
from course_lib.workflow.notebook.handout import Cell, Notebook, is_answer, is_test, make_handout

PREFIX = "synthetic-"
_SHARE_LEFT_BLANK = 0.2  # Of the answers that are not right.
_MARKER_LINE = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_VAGUE_ANSWERS = (
    "The model with the lowest error is the best one.",
    "I think it is because of overfitting, but I am not sure why.",
    "It depends on the data.",
)


@dataclass(frozen=True)
class _Question:
    position: int
    solution: Cell
    tasks: list[Task]  # The course's checks of this answer.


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
            for path in sorted(course.source(assignment).glob("*.ipynb")):
                source = read_source(path)
                handout, questions = make_handout(source), list(_questions(source))
                for student in students:
                    work = _work(student, f"{assignment}/{path.name}", handout, questions, seed)
                    file = course.submitted(student, assignment) / path.name
                    write_atomically(file, notebook_bytes(work))


def _questions(source: Notebook) -> Iterator[_Question]:
    for position, cell in enumerate(source["cells"]):
        if is_answer(cell):
            following = takewhile(lambda c: not is_answer(c), source["cells"][position + 1 :])
            tasks = (task_in(each["source"]) for each in following if is_test(each))
            yield _Question(position, cell, [task for task in tasks if task])


def _work(
    student: str, topic: str, handout: Notebook, questions: list[_Question], seed: int
) -> Notebook:
    ability = random.Random(student).betavariate(5, 2)
    chance = random.Random(f"{student}/{topic}")
    cells = [dict(cell) for cell in handout["cells"]]
    for cell in cells:
        if cell["cell_type"] == "code" and "STUDENT_ID =" in cell["source"]:
            cell["source"] = cell["source"].replace(f'"{PLACEHOLDER_ID}"', f'"{student}"', 1)
    for question in questions:
        if chance.random() < ability:
            cells[question.position]["source"] = _right_answer(question.solution)
        elif chance.random() > _SHARE_LEFT_BLANK and (
            wrong := _mistake(question, student, seed, chance)
        ):
            cells[question.position]["source"] = wrong
    return {**handout, "cells": cells}


def _right_answer(solution: Cell) -> str:
    text = _MARKER_LINE.sub("", solution["source"]).strip()
    if solution["cell_type"] == "code":
        return text
    return text.partition("**Rubric")[0].replace("**Model answer.**", "").strip()


def _mistake(question: _Question, student: str, seed: int, chance: random.Random) -> str:
    if question.solution["cell_type"] != "code":
        return chance.choice(_VAGUE_ANSWERS)
    answers = []
    for task in question.tasks:
        exercise = task.exercise(student, seed)
        mistakes = [mistake.implementation for mistake in exercise.mistakes] or [exercise.reference]
        # As in a real class, some mistakes are commoner than others.
        weights = [1 / rank for rank in range(1, len(mistakes) + 1)]
        answers.append(answer_source(exercise, chance.choices(mistakes, weights)[0]))
    return "\n\n\n".join(answers)
