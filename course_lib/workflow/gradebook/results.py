"""What grading found, as the commands, the feedback pages and the class report see it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path


class SubmissionStatus(StrEnum):
    """Whether a submission has a score and, if it has none, why."""

    GRADED = "graded"
    EARLIER_WORK_KEPT = "earlier_work_kept"  # The resubmission is unreadable; the old score stands.
    NO_NOTEBOOK = "no_notebook"
    EMPTY_FILE = "empty_file"
    TRUNCATED = "truncated"
    NOT_A_NOTEBOOK = "not_a_notebook"
    WRONG_NOTEBOOK = "wrong_notebook"
    TOO_LARGE = "too_large"
    NOT_GRADED = "not_graded"  # The run was stopped before it reached this version of the work.


class TaskOutcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"  # Includes partial credit, errors and running out of time.
    NOT_ATTEMPTED = "not attempted"
    WRITTEN = "written"  # For a person to mark.


@dataclass(frozen=True)
class Adjustment:
    """The instructor's decision, by `course adjust` or as an override in formgrader."""

    before: float | None  # The points without it.
    reason: str = ""


@dataclass(frozen=True)
class Lateness:
    """When work came in, against nbgrader's due date. Times are in UTC."""

    handed_in: datetime
    due: datetime  # With the extension.
    extension: timedelta

    @property
    def late_by(self) -> timedelta:
        return max(self.handed_in - self.due, timedelta(0))


@dataclass(frozen=True)
class TaskResult:
    """One cell that carries points; `notebook` and `name` are its keys in nbgrader's gradebook."""

    notebook: str  # Without ".ipynb".
    name: str  # nbgrader's grade_id.
    max_points: float
    points: float | None  # A marker's points override the grader's. None awaits marking.
    outcome: TaskOutcome
    message: str = ""  # Markdown, safe to show to the student.
    mistake: str | None = None  # The name of the known mistake that the answer matched.
    section: str | None = None  # The lesson section to reread.
    comment: str = ""  # The marker's.
    by_hand: bool = False  # A written answer or an nbgrader task cell, attempted or not.
    answer: str = ""  # What the student wrote: the marked answer, or the code that was tested.
    asked: str = ""  # The question as the student saw it, if it has changed since.
    held: str = ""  # Why the points are None until the instructor decides, as a clause.
    adjustment: Adjustment | None = None


@dataclass(frozen=True)
class StudentResult:
    student: str
    status: SubmissionStatus
    max_score: float
    tasks: tuple[TaskResult, ...] = ()  # In notebook order; empty where there is no score.
    late_penalty: float = 0.0  # From nbgrader's late-submission plug-in.
    variant: str | None = None  # The normalised STUDENT_ID, where the assignment asks for one.
    repairs: tuple[str, ...] = ()  # What intake put right, a sentence each.
    attention: tuple[str, ...] = ()  # Why the instructor should look, a sentence each.
    feedback: Path | None = None  # The one self-contained page, written for every status.
    lateness: Lateness | None = None  # Where there is a due date and a timestamp.txt.

    @property
    def score(self) -> float | None:
        """The points so far (see `awaits_marking`), or None for work that could not be graded."""
        if self.status not in (SubmissionStatus.GRADED, SubmissionStatus.EARLIER_WORK_KEPT):
            return None
        return max(0.0, sum(task.points or 0.0 for task in self.tasks) - self.late_penalty)

    @property
    def awaits_marking(self) -> bool:
        return any(task.points is None for task in self.tasks)

    @property
    def held_back(self) -> list[str]:
        return [f"“{task.name}” is held back: {task.held}." for task in self.tasks if task.held]


@dataclass(frozen=True)
class AssignmentResults:
    assignment: str
    max_score: float
    students: tuple[StudentResult, ...]  # Sorted by ID.
