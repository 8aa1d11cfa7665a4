"""What the grader knows beyond nbgrader's gradebook, kept as JSON under records/ASSIGNMENT/.

A student's record is written last, so its presence means that the grade is complete.
"""

import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypedDict

from course_lib.workflow import stored
from course_lib.workflow.assignment.model import Assignment, Worksheet
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.results import Outcome, Status, TaskResult

VERSION = 1
# Fenced code is matched too, so that a comment in it is passed over.
_HEADING = re.compile(r"(?ms)^```.*?^```|^#{2,6} +(?P<title>[^\n]+?)(?: \([\d.]+ point[^)]*\))? *$")


@dataclass(frozen=True)
class Record:
    """The grader's own findings. Marks and comments are in the gradebook alone."""

    student: str
    status: Status
    assignment_fingerprint: str
    submission_digest: str
    tasks: tuple[TaskResult, ...] = ()
    variant: str | None = None
    repairs: tuple[str, ...] = ()
    attention: tuple[str, ...] = ()
    revised: tuple[str, ...] = ()  # As "notebook/task": answers that changed after their marking.
    limits_hit: str | None = None  # Other limits could give another grade…
    missing_modules: tuple[str, ...] = ()  # …and so could installing these.


class Question(TypedDict):
    title: str  # The last heading before the task, if it has one of its own.
    text: str  # The Markdown from there on.
    answered_in_code: bool
    commented_cells: list[str]  # In nbgrader a comment belongs to an answer, not to its test.


@dataclass(frozen=True)
class Outline:
    """The assignment as it was last graded, with nothing that students may not see."""

    fingerprint: str
    max_score: float
    tasks: dict[str, dict[str, Question]]  # By notebook, then by task.

    @classmethod
    def of(cls, assignment: Assignment) -> "Outline":
        tasks = {sheet.name: _questions(sheet) for sheet in assignment.worksheets}
        return cls(assignment.fingerprint, assignment.max_score, tasks)


def _questions(worksheet: Worksheet) -> dict[str, Question]:
    questions = {}
    text, commented = "", []
    for slot in worksheet.slots:
        if slot.kind == "markdown" and not slot.is_answer:
            text += f"\n\n{slot.handed_out}"
        if slot.is_answer or slot.by_hand:
            commented.append(str(slot.name))
        if slot.has_points:
            title, text = _from_last_heading(text)
            questions[str(slot.name)] = Question(
                title=title,
                text=text,
                answered_in_code=slot.kind == "code",
                commented_cells=commented,
            )
            text, commented = "", []
    if questions:  # Answers after the last task may have comments too.
        next(reversed(questions.values()))["commented_cells"] += commented
    return questions


def _from_last_heading(text: str) -> tuple[str, str]:
    """
    >>> _from_last_heading("## Part A\\n### Task 1 (2 points)\\nFit it.\\n```\\n## code\\n```")
    ('Task 1', 'Fit it.\\n```\\n## code\\n```')
    """
    headings = [found for found in _HEADING.finditer(text) if found["title"]]
    if not headings:
        return "", text.strip()
    return headings[-1]["title"], text[headings[-1].end() :].strip()


class Records:
    def __init__(self, course: CourseFolder, assignment: str) -> None:
        self._folder = course.records(assignment)

    def outline(self) -> Outline | None:
        saved = _read(self._folder / "outline.json")
        return Outline(**saved) if saved else None

    def save_outline(self, outline: Outline) -> None:
        stored.save(self._folder / "outline.json", VERSION, asdict(outline))

    def get(self, student: str) -> Record | None:
        if not (saved := _read(self._path(student))):
            return None
        saved["status"] = Status(saved["status"])
        saved["tasks"] = [
            TaskResult(**task | {"outcome": Outcome(task["outcome"])}) for task in saved["tasks"]
        ]
        fields: dict[str, Any] = {k: tuple(v) if type(v) is list else v for k, v in saved.items()}
        return Record(**fields)

    def save(self, record: Record) -> None:
        stored.save(self._path(record.student), VERSION, asdict(record))

    def _path(self, student: str) -> Path:
        return self._folder / "students" / f"{student}.json"


def _read(path: Path) -> dict[str, Any]:
    # A power cut can leave a new file empty. Grading makes it again.
    return stored.load(path, VERSION) if path.exists() and path.stat().st_size else {}
