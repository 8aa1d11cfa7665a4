"""The class's answers to the written questions, under codes instead of names."""

import hashlib
import hmac
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.results import StudentResult
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.questions import Question, questions_in

# No digits, which a spreadsheet might take for a number or a date, and no vowels to spell words.
_LETTERS = "bcdfghjkmnpqrstz"
CODE = re.compile(rf"[{_LETTERS}]{{12}}-[{_LETTERS}]{{6}}")


@dataclass(frozen=True)
class Answer:
    student: str
    question: Question
    text: str
    code: str
    asked: str = ""  # The question, if this student saw an earlier wording.

    @property
    def task(self) -> tuple[str, str]:
        return self.question.notebook, self.question.name


def slot_of(code: str) -> str:
    """The part that stands for the student and question. The rest changes with the answer."""
    return code.partition("-")[0]


def written_questions(course: CourseFolder, assignment: str) -> list[Question]:
    sources = {path.stem: read_notebook(path) for path in course.notebooks(assignment)}
    return [question for question in questions_in(sources) if question.by_hand]


def written_answers(
    assignment: str, results: Iterable[StudentResult], questions: list[Question], seed: int
) -> list[Answer]:
    """In the order of their codes, which is another shuffle for each question."""
    by_cell = {(question.notebook, question.name): question for question in questions}
    answers = []
    for student in results:
        for task in student.tasks:
            if question := by_cell.get((task.notebook, task.name)):
                slot = [assignment, task.notebook, task.name, student.student]
                code = f"{_letters(seed, slot)[:12]}-{_letters(seed, [*slot, task.answer])[:6]}"
                answers.append(Answer(student.student, question, task.answer, code, task.asked))
    return sorted(answers, key=lambda answer: answer.code)


def _letters(seed: int, parts: list[str]) -> str:
    digest = hmac.digest(str(seed).encode(), json.dumps(parts).encode(), hashlib.sha256)
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest)
