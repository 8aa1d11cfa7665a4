"""What markers enter in the gradebook, read and written as formgrader does."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from course_lib.workflow.assignment.handouts import TaskKey
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.connection import open_gradebook

AnswerKey = tuple[str, str, str]  # Student, notebook and cell.


@dataclass(frozen=True, slots=True)
class ManualScore:
    points: float | None
    extra_credit: float
    needs_review: bool


@dataclass
class Marks:
    """What people have entered for one submission, and its dates."""

    scores: dict[TaskKey, ManualScore] = field(default_factory=dict)
    comments: dict[TaskKey, str] = field(default_factory=dict)
    handed_in: datetime | None = None
    due: datetime | None = None  # The class's.
    extension: timedelta = timedelta(0)
    penalties: dict[str, float] = field(default_factory=dict)  # By notebook, as last entered.
    addresses: dict[str, str] = field(default_factory=dict)  # Each notebook's, in formgrader.


def read_marks(
    course: CourseFolder, assignment: str, cells: Collection[str] = ()
) -> dict[str, Marks]:
    """By student, for each submission that the gradebook has. `cells` are given even if blank."""
    from nbgrader.api import (
        Assignment,
        BaseCell,
        Comment,
        Grade,
        SubmittedAssignment,
        SubmittedNotebook,
    )

    marks: dict[str, Marks] = {}
    with open_gradebook(course) as gradebook:
        notebooks = _notebooks(gradebook.db, assignment)
        columns = SubmittedNotebook.id, SubmittedNotebook.late_submission_penalty
        dates = SubmittedAssignment.timestamp, Assignment.duedate, SubmittedAssignment.extension
        for student, notebook, key, penalty, *when in notebooks.add_columns(*columns, *dates):
            own = marks.setdefault(student, Marks())
            own.handed_in, own.due, own.extension = when[0], when[1], when[2] or timedelta(0)
            if penalty:
                own.penalties[notebook] = penalty
            own.addresses[notebook] = f"formgrader/submissions/{key}"
        asked_for = BaseCell.name.in_(cells)
        scores = _entries(
            notebooks, Grade, Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade
        )
        entered = Grade.manual_score.is_not(None) | Grade.extra_credit.is_not(None)
        for student, notebook, cell, points, extra, review in scores.filter(entered | asked_for):
            marks[student].scores[notebook, cell] = ManualScore(points, extra or 0.0, review)
        comments = _entries(notebooks, Comment, Comment.manual_comment)
        entered = Comment.manual_comment != ""
        for student, notebook, cell, comment in comments.filter(entered | asked_for):
            marks[student].comments[notebook, cell] = comment or ""
    return marks


def enter_marks(
    course: CourseFolder,
    assignment: str,
    changes: Mapping[AnswerKey, Mapping[str, float | str | None]],
) -> None:
    """Set or clear each answer's "mark", "comment" or both, all in one transaction."""
    from nbgrader.api import BaseCell, Comment, Grade

    with open_gradebook(course) as gradebook:
        notebooks = _notebooks(gradebook.db, assignment)
        changed = BaseCell.name.in_({cell for _, _, cell in changes})
        # One query for the class; `Gradebook.find_grade` makes one an answer.
        grades, comments = (
            {
                tuple(key): row
                for *key, row in _entries(notebooks, table).add_entity(table).filter(changed)
            }
            for table in (Grade, Comment)
        )
        for key, change in changes.items():
            if "mark" in change:
                grade = grades[key]
                grade.manual_score = change["mark"]
                grade.needs_manual_grade = change["mark"] is None and grade.auto_score is None
            if "comment" in change:
                comments[key].manual_comment = change["comment"]
        gradebook.db.commit()


def enter_penalties(
    course: CourseFolder,
    assignment: str,
    changes: Mapping[str, tuple[datetime | None, Mapping[str, float]]],
) -> None:
    """Set students' dates and penalties by notebook, for formgrader and `nbgrader export`."""
    with open_gradebook(course) as gradebook:
        for student, (handed_in, penalties) in changes.items():
            submission = gradebook.find_submission(assignment, student)
            submission.timestamp = handed_in
            for notebook in submission.notebooks:
                notebook.late_submission_penalty = penalties.get(notebook.name)
        gradebook.db.commit()


def gradebook_identity(course: CourseFolder, assignment: str) -> str:
    """Text that differs once the gradebook has been lost and made again."""
    with open_gradebook(course) as gradebook:
        return str(gradebook.find_assignment(assignment).id)


def _notebooks(db: Any, assignment: str) -> Any:
    """A query for the student and the name of each submitted notebook."""
    from nbgrader.api import Assignment, Notebook, SubmittedAssignment, SubmittedNotebook

    return (
        db.query(SubmittedAssignment.student_id, Notebook.name)
        .select_from(Assignment)
        .filter(Assignment.name == assignment)
        .join(SubmittedAssignment)
        .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(Notebook, Notebook.id == SubmittedNotebook.notebook_id)
    )


def _entries(notebooks: Any, table: Any, *columns: Any) -> Any:
    """Widen that query to each of the notebooks' grades or comments: its cell, then `columns`."""
    from nbgrader.api import BaseCell, SubmittedNotebook

    entries = notebooks.join(table, table.notebook_id == SubmittedNotebook.id)
    return entries.join(BaseCell, BaseCell.id == table.cell_id).add_columns(BaseCell.name, *columns)
