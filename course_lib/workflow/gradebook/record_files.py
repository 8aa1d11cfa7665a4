"""What the grader knows beyond nbgrader's gradebook, kept as JSON under records/ASSIGNMENT/.

A student's record is written last, so its presence means that the grade is complete.
"""

import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from course_lib.workflow import versioned_json
from course_lib.workflow.assignment.model import Assignment
from course_lib.workflow.course.folder import OUTLINE_FILE, CourseFolder
from course_lib.workflow.gradebook.results import SubmissionStatus, TaskOutcome, TaskResult
from course_lib.workflow.notebook.questions import questions_in

VERSION = 1
_OUTLINED = ("title", "text", "answered_in_code", "commented_cells")  # Of a Question.


@dataclass(frozen=True)
class Record:
    """The grader's own findings. Marks and comments are in the gradebook alone."""

    student: str
    status: SubmissionStatus
    assignment_fingerprint: str
    submission_digest: str
    tasks: tuple[TaskResult, ...] = ()
    variant: str | None = None
    repairs: tuple[str, ...] = ()
    attention: tuple[str, ...] = ()
    revised: tuple[str, ...] = ()  # As "notebook/task": answers that changed after their marking.
    limits_hit: dict[str, float] | None = None  # Other limits could give another grade…
    missing_modules: tuple[str, ...] = ()  # …and so could installing these.
    handout: str | None = None  # The key of the version that was answered.
    earlier_tasks: tuple[TaskResult, ...] = ()  # Without a score: what the marks were given for.


@dataclass(frozen=True)
class Outline:
    """The assignment as it was last graded, with nothing that students may not see."""

    fingerprint: str
    max_score: float
    tasks: dict[str, dict[str, dict[str, Any]]]  # By notebook, then by task: its _OUTLINED.

    @classmethod
    def of(cls, assignment: Assignment) -> "Outline":
        handouts = {sheet.name: sheet.handout for sheet in assignment.worksheets}
        tasks: dict[str, dict[str, dict[str, Any]]] = {name: {} for name in handouts}
        for question in questions_in(handouts):
            tasks[question.notebook][question.name] = {
                key: getattr(question, key) for key in _OUTLINED
            }
        return cls(assignment.fingerprint, assignment.max_score, tasks)

    def commented_cells(self, notebook: str, task: str) -> list[str]:
        return list(self.tasks.get(notebook, {}).get(task, {}).get("commented_cells", ()))


class RecordStore:
    def __init__(self, course: CourseFolder, assignment: str) -> None:
        self._folder = course.records(assignment)

    def outline(self) -> Outline | None:
        saved = _read(self._folder / OUTLINE_FILE)
        return Outline(**saved) if saved else None

    def save_outline(self, outline: Outline) -> None:
        versioned_json.save(self._folder / OUTLINE_FILE, VERSION, asdict(outline))

    def get(self, student: str) -> Record | None:
        if not (saved := _read(self._path(student))):
            return None
        if isinstance(limits := saved.get("limits_hit"), str):  # Once "Limits(seconds=30.0, …)".
            saved["limits_hit"] = {k: float(v) for k, v in re.findall(r"(\w+)=([^,)]+)", limits)}
        saved["status"] = SubmissionStatus(saved["status"])
        for key in saved.keys() & {"tasks", "earlier_tasks"}:
            saved[key] = [
                TaskResult(**t | {"outcome": TaskOutcome(t["outcome"])}) for t in saved[key]
            ]
        fields: dict[str, Any] = {k: tuple(v) if type(v) is list else v for k, v in saved.items()}
        return Record(**fields)

    def save(self, record: Record) -> None:
        versioned_json.save(self._path(record.student), VERSION, asdict(record))

    def _path(self, student: str) -> Path:
        return self._folder / "students" / f"{student}.json"


def _read(path: Path) -> dict[str, Any]:
    # A power cut can leave a new file empty. Grading makes it again.
    return versioned_json.load(path, VERSION) if path.exists() and path.stat().st_size else {}
