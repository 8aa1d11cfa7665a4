"""An assignment's written questions, and the class's answers under codes instead of names."""

import hashlib
import hmac
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.results import StudentResult
from course_lib.workflow.notebook import handout
from course_lib.workflow.wording import task_label

# No digits, which a spreadsheet might take for a number or a date, and no vowels to spell words.
_LETTERS = "bcdfghjkmnpqrstz"
CODE = re.compile(rf"[{_LETTERS}]{{12}}-[{_LETTERS}]{{6}}")
_RUBRIC = re.compile(r"^[#*_ ]*Rubric(?:[.:*_]+|$)", re.IGNORECASE | re.MULTILINE)
_MODEL_ANSWER = re.compile(r"\A[#*_ ]*Model answer[.:*_]*", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    notebook: str
    name: str
    label: str  # The name, with the notebook's if the assignment has several.
    max_points: float
    text: str
    model_answer: str
    rubric: str


@dataclass(frozen=True)
class Answer:
    student: str
    question: Question
    text: str
    code: str

    @property
    def task(self) -> tuple[str, str]:
        return self.question.notebook, self.question.name


def slot_of(code: str) -> str:
    """The part that stands for the student and question. The rest changes with the answer."""
    return code.partition("-")[0]


def written_questions(course: CourseFolder, assignment: str) -> list[Question]:
    paths = sorted(course.source(assignment).glob("*.ipynb"))
    questions = []
    for path in paths:
        cells = _cells(path)
        for index, cell in enumerate(cells):
            if handout.is_written(cell) or handout.grading(cell).get("task"):
                name = str(handout.grade_id(cell))
                label = task_label(path.stem, name, len(paths) > 1)
                points = float(handout.grading(cell).get("points", 0))
                guidance = _guidance(cell, cells[:index])
                questions.append(Question(path.stem, name, label, points, *guidance))
    return questions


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
                answers.append(Answer(student.student, question, task.answer, code))
    return sorted(answers, key=lambda answer: answer.code)


def _letters(seed: int, parts: list[str]) -> str:
    digest = hmac.digest(str(seed).encode(), json.dumps(parts).encode(), hashlib.sha256)
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest)


def _cells(path: Path) -> list[handout.Cell]:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [cell | {"source": "".join(cell["source"])} for cell in cells]
    except (ValueError, KeyError, TypeError):
        raise CourseError(f"{path} is not a readable notebook.") from None


def _guidance(cell: handout.Cell, before: list[handout.Cell]) -> tuple[str, str, str]:
    """The question, model answer and rubric, as far as the notebook gives them."""
    rest, scheme = _take_region(cell["source"], "MARK SCHEME")
    rest, solution = _take_region(rest, "SOLUTION")
    if not handout.is_answer(cell):
        return rest, solution, scheme  # nbgrader's task cell is its own question.
    if not solution:
        rest, solution = "", rest
    prompts = (c for c in reversed(before) if c["cell_type"] == "markdown")
    prompt = next(prompts, None)
    asked = prompt["source"] if prompt and not handout.is_answer(prompt) else ""
    asked, earlier_scheme = _take_region(asked, "MARK SCHEME")
    model_answer, *rubric = _RUBRIC.split(solution, maxsplit=1)
    return (
        _paragraphs(asked, rest),
        _MODEL_ANSWER.sub("", model_answer).strip(),
        _paragraphs(*rubric, scheme, earlier_scheme),
    )


def _take_region(text: str, region: str) -> tuple[str, str]:
    """The text outside nbgrader's BEGIN and END lines, and the text between them."""
    pattern = rf"^[^\n]*BEGIN {region}[^\n]*\n(.*?)^[^\n]*END {region}[^\n]*"
    pieces = re.split(pattern, text, flags=re.DOTALL | re.MULTILINE)
    return _paragraphs(*pieces[::2]), _paragraphs(*pieces[1::2])


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))
